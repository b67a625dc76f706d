package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules"
)

// Parse reads a configuration file. Anything that it does not know is an error
// with a position, since a mistyped policy would otherwise permit in silence.
func Parse(file *model.File) (Config, error) {
	root, err := document.Parse(file)
	if err != nil {
		return Config{}, err
	}
	if err := checkVersion(root); err != nil {
		return Config{}, err
	}
	c := Config{File: file, Severities: map[string]model.Severity{}}
	err = readFields(root, c.readers())
	return c, err
}

// readers has one for each key of the file.
func (c *Config) readers() map[string]reader {
	return map[string]reader{
		"version":        func(*model.Value) error { return nil },
		"allow_tools":    c.list("allow_tools", &c.Policy.AllowTools, CheckGlob),
		"deny_tools":     c.list("deny_tools", &c.Policy.DenyTools, CheckGlob),
		"allow_effects":  c.list("allow_effects", &c.Policy.AllowEffects, checkEffect),
		"allow_hosts":    c.list("allow_hosts", &c.Policy.AllowHosts, CheckGlob),
		"exclude":        c.list("exclude", &c.Exclude, CheckGlob),
		"require_source": c.flag("require_source", func(on bool) { c.Policy.RequireSource = on }),
		"strict":         c.flag("strict", func(on bool) { c.Policy.Lenient = !on }),
		"baseline":       c.scalar("baseline", c.setBaseline),
		"model":          c.scalar("model", func(folder string) error { c.Model = folder; return nil }),
		"fail_on":        c.scalar("fail_on", c.setFailOn),
		"severities":     c.readSeverities,
		"ignore":         c.readIgnores,
		"libraries":      c.readLibraries,
	}
}

type reader func(*model.Value) error

func errorAt(span model.Span, cause error) error {
	return &document.Error{Span: span, Cause: cause.Error()}
}

func checkVersion(root *model.Value) error {
	value := root.Get("version")
	if value == nil {
		return errorAt(root.Span, fmt.Errorf("the configuration needs a line \"version: %d\"", Version))
	}
	switch version, err := strconv.Atoi(value.Text.Value); {
	case err != nil || version < 1:
		return errorAt(value.Span, fmt.Errorf("the version must be a whole number such as %d", Version))
	case version > Version:
		return errorAt(value.Span, fmt.Errorf("version %d needs a newer mcpaudit; this one reads up to %d", version, Version))
	}
	return nil
}

func readFields(object *model.Value, readers map[string]reader) error {
	if !object.Is(model.Object) {
		return errorAt(object.Span, errors.New("expected keys with values"))
	}
	seen := map[string]bool{}
	for _, member := range object.Members {
		key := member.Key.Value
		read, known := readers[key]
		if !known {
			return errorAt(member.Key.Span, Unknown("key", key, slices.Sorted(maps.Keys(readers))))
		}
		if seen[key] {
			return errorAt(member.Key.Span, fmt.Errorf("the key %q is repeated", key))
		}
		seen[key] = true
		if err := read(member.Value); err != nil {
			return err
		}
	}
	return nil
}

// text returns a reader of one scalar that passes check.
func text(into *string, check func(string) error) reader {
	return func(value *model.Value) error {
		if !value.Is(model.String) && !value.Is(model.Number) {
			return errorAt(value.Span, errors.New("expected text"))
		}
		*into = value.Text.Value
		if err := check(*into); err != nil {
			return errorAt(value.Span, err)
		}
		return nil
	}
}

func (c *Config) list(key string, into *[]string, check func(string) error) reader {
	return func(value *model.Value) error {
		if !value.Is(model.Array) {
			return errorAt(value.Span, fmt.Errorf("%s must be a list, such as [a, b]", key))
		}
		*into = make([]string, len(value.Items))
		for i, item := range value.Items {
			if err := text(&(*into)[i], check)(item); err != nil {
				return err
			}
		}
		c.record(key, "["+strings.Join(*into, ", ")+"]")
		return nil
	}
}

func (c *Config) scalar(key string, set func(string) error) reader {
	return text(new(string), func(value string) error {
		c.record(key, value)
		return set(value)
	})
}

func (c *Config) setBaseline(path string) error {
	if c.Baseline = path; strings.TrimSpace(path) == "" {
		return errors.New("baseline must be the path of a file")
	}
	return nil
}

func (c *Config) setFailOn(name string) error {
	level, err := ParseSeverity(name)
	c.FailOn = &level
	return err
}

func (c *Config) record(key, value string) { c.Entries = append(c.Entries, [2]string{key, value}) }

func (c *Config) flag(key string, set func(bool)) reader {
	return func(value *model.Value) error {
		on, isBool := value.AsBool()
		if !isBool {
			return errorAt(value.Span, errors.New("expected true or false"))
		}
		set(on)
		c.record(key, value.Text.Value)
		return nil
	}
}

func (c *Config) readSeverities(value *model.Value) error {
	if !value.Is(model.Object) {
		return errorAt(value.Span, errors.New("expected lines of the form \"RULE: SEVERITY\""))
	}
	for _, member := range value.Members {
		rule := member.Key.Value
		if _, declared := rules.Lookup(rule); !declared {
			return errorAt(member.Key.Span, UnknownRule(rule))
		}
		severity, err := ParseSeverity(member.Value.Text.Value)
		if err != nil {
			return errorAt(member.Value.Span, err)
		}
		c.Severities[rule] = severity
		c.record("severities", rule+": "+severity.String())
	}
	return nil
}

func (c *Config) readIgnores(value *model.Value) error {
	if !value.Is(model.Array) {
		return errorAt(value.Span, errors.New("ignore must be a list of entries, each with a rule and a reason"))
	}
	for _, item := range value.Items {
		ignore, err := readIgnore(item)
		if err != nil {
			return err
		}
		c.Ignores = append(c.Ignores, ignore)
		words := make([]string, len(item.Members))
		for i, member := range item.Members {
			words[i] = member.Key.Value + ": " + member.Value.Text.Value
		}
		c.record("ignore", strings.Join(words, "; "))
	}
	return nil
}

func readIgnore(item *model.Value) (*Ignore, error) {
	ignore := &Ignore{Rules: []string{""}}
	anything := func(string) error { return nil }
	err := readFields(item, map[string]reader{
		"rule":        text(&ignore.Rules[0], checkRule),
		"server":      text(&ignore.Server, CheckGlob),
		"tool":        text(&ignore.Tool, CheckGlob),
		"path":        text(&ignore.Path, CheckGlob),
		"fingerprint": text(&ignore.Fingerprint, anything),
		"reason":      text(&ignore.Reason, anything),
		"expires": text(new(string), func(day string) (err error) {
			ignore.Expires, err = model.ParseDay(day)
			return err
		}),
	})
	switch {
	case err != nil:
		return nil, err
	case ignore.Rules[0] == "":
		return nil, errorAt(item.Span, errors.New("an ignore needs a rule"))
	case strings.TrimSpace(ignore.Reason) == "":
		return nil, errorAt(item.Span, errors.New("an ignore needs a reason"))
	}
	ignore.Span = item.Get("rule").Span
	return ignore, nil
}

// ParseSeverity returns the severity of a name, in any case.
func ParseSeverity(name string) (model.Severity, error) {
	var names []string
	for severity := model.Info; severity <= model.Critical; severity++ {
		if strings.EqualFold(name, severity.String()) {
			return severity, nil
		}
		names = append(names, severity.String())
	}
	return 0, Unknown("severity", name, names)
}

// UnknownRule returns the error for an id that no rule has.
func UnknownRule(id string) error { return Unknown("rule", id, ruleIDs()) }

func ruleIDs() []string {
	var ids []string
	for _, rule := range rules.All() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// checkRule accepts an id, or a glob that matches at least one.
func checkRule(pattern string) error {
	if _, declared := rules.Lookup(pattern); declared || slices.ContainsFunc(ruleIDs(), func(id string) bool { return MatchName(pattern, id) }) {
		return nil
	}
	return UnknownRule(pattern)
}

func checkEffect(name string) error {
	var names []string
	for _, kind := range []model.EffectKind{
		model.FileRead, model.FileWrite, model.FileDelete, model.Network, model.Process, model.Code, model.DBRead,
		model.DBWrite, model.Message, model.Env, model.SecretRead, model.Persistence, model.SelfModify, model.Opaque,
	} {
		names = append(names, string(kind))
	}
	if slices.Contains(names, name) {
		return nil
	}
	return Unknown("effect", name, names)
}
