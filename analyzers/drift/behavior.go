package drift

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
)

func approvedEffects(server *lock.Server) map[string]bool {
	all := set(server.StartupEffects)
	for _, entry := range slices.Concat(server.Tools, server.Unlisted, server.Prompts, server.Resources) {
		maps.Copy(all, set(entry.Effects))
	}
	return all
}

func (c comparison) handler(o owner, old approval, subject lock.Subject) {
	if old.effects == nil {
		return // only its words were approved
	}
	if subject.Handler == nil {
		if c.Server.Program != nil {
			c.unverifiable(o, subject.Span, "the code of "+o.String()+" was approved, and now none is found")
		}
		return
	}
	for _, fact := range lock.Facts(subject.Handler) {
		if c.covers(old.effects, fact) || isSetup(fact) && c.has(c.startup, fact) {
			continue
		}
		announced := names(subject.Definition, fact.Detail) && !names(old.first.Value(), fact.Detail)
		c.newFact(o, fact, isSensitive(fact) && !announced)
	}
}

// program compares the code that runs outside the listed handlers.
func (c comparison) program() {
	program, approved := c.Server.Program, c.Approved
	if approved.StartupEffects == nil {
		return
	}
	if program == nil {
		c.unverifiable(owner{noun: "source"}, c.Server.Span, "the server's source was approved, and now only its definitions were seen")
		return
	}
	if !approved.IsOfFirstRelease() {
		c.dependencies()
		c.scripts()
	}
	c.subjects("unlisted tool", approved.Unlisted, lock.Tools(program.Unlisted))
	for _, fact := range lock.Facts(program.Startup) {
		if moved := isSetup(fact) && c.has(c.anywhere, fact); !moved && !c.covers(c.startup, fact) {
			c.newFact(owner{noun: "start-up code"}, fact, isSensitive(fact))
		}
	}
	installs := set(approved.InstallEffects)
	for _, fact := range lock.Facts(program.Install) {
		if !c.covers(installs, fact) {
			c.newFact(owner{noun: "install code"}, fact, isSensitive(fact))
		}
	}
	c.swept(installs)
	for _, script := range program.InstallScripts {
		if lines := c.Secrets.Spellings(script.Value); len(missing(lines, approved.InstallScripts)) == len(lines) {
			c.Report(model.Finding{Rule: "drift/new-behavior", Span: script.Span, Message: "installing the package now runs " + quote(lines[0])})
		}
	}
}

// swept reports the hosts, programs and secrets that are new to the whole server, in code that nothing was seen
// to call. That it runs is not shown, so it rejects nothing.
func (c comparison) swept(installs map[string]bool) {
	if c.Approved.SweptEffects == nil {
		return
	}
	known := set(c.Approved.SweptEffects)
	maps.Copy(known, c.anywhere)
	maps.Copy(known, installs)
	// What a way in reaches too is reported there.
	for _, behavior := range c.Server.Behaviors() {
		for _, fact := range lock.Facts(behavior) {
			known[fact.Key()] = true
		}
	}
	for _, fact := range lock.SweptFacts(c.Server.Program) {
		if isSensitive(fact) && !c.has(known, fact) {
			c.newFact(owner{noun: "code that no tool was seen to reach"}, fact, false)
		}
	}
}

// covers reports whether a fact needs no finding of its own. The use of a program or a
// host is news only where that was approved, and where the approval says what it was used for.
func (c comparison) covers(approved map[string]bool, fact lock.Fact) bool {
	base, isUse := fact.Base()
	if !isUse {
		return c.has(approved, fact)
	}
	anyMethod := lock.Fact{Kind: lock.Request, Detail: strings.TrimSpace(lock.Undetermined + " " + base.Detail)}
	return c.Approved.IsOfFirstRelease() || !c.has(approved, base) || c.has(approved, fact) ||
		fact.Kind == lock.Request && (c.has(approved, anyMethod) || fact.Detail == anyMethod.Detail)
}

func (c comparison) has(approved map[string]bool, fact lock.Fact) bool {
	return approved[fact.Key()] || slices.ContainsFunc(fact.Spellings(c.Secrets), func(key string) bool { return approved[key] })
}

func (c comparison) newFact(o owner, fact lock.Fact, grave bool) {
	fact.Detail = c.Secrets.Redact(fact.Detail)
	finding := model.Finding{Rule: "drift/new-effect", Span: fact.Call.Span, Key: fact.Key(), Message: o.String() + " now " + phrase(fact)}
	if c.Approved.Revision < lock.Revision {
		finding.Message += "; an older mcpaudit wrote the lock, so this may only be newly seen"
	} else if c.Approved.Taught != lock.TaughtDigest(c.Server.Program) {
		finding.Message += "; the lock was written with other rows under `libraries`, so this may only be newly seen"
	}
	if grave {
		finding.Rule = "drift/new-behavior"
	} else if fact.Kind == model.Env && !isSensitive(fact) && !secret.MayHoldSecret(fact.Detail) {
		finding.Rule = "drift/new-setting"
	}
	if len(fact.Call.Via) > 0 {
		for _, span := range fact.Call.Via {
			finding.Flow = append(finding.Flow, model.Step{Span: span, Message: "reached through this call"})
		}
		finding.Flow = append(finding.Flow, model.Step{Span: fact.Call.Span, Message: phrase(fact)})
	}
	c.report(o, finding)
}

// isSetup reports whether a refactoring commonly moves the fact between
// start-up code and a handler, as when a setting is read on first use.
func isSetup(fact lock.Fact) bool {
	return fact.Detail != "" && (fact.Kind == model.Env || fact.Kind == model.FileRead || fact.Kind == model.Opaque)
}

// isSensitive reports whether the fact can steal data or take over the machine.
func isSensitive(fact lock.Fact) bool {
	switch fact.Kind {
	case model.Network, model.Message, lock.Recipient, model.Process, model.Code, model.SecretRead, model.Persistence, model.SelfModify:
		return true
	case model.Env:
		return fact.Detail == "" || fact.Detail == "*" || secret.IsName(fact.Detail)
	case model.FileRead:
		return sensitive.Path(fact.Detail, sensitive.Secret, sensitive.Host) != nil
	}
	return false
}

// names reports whether a definition's description has the detail as a word of its own.
func names(definition *model.Value, detail string) bool {
	for word := range strings.FieldsFuncSeq(definition.Get("description").Str(), func(r rune) bool { return strings.ContainsRune(" \t\n,;()`'\"/", r) }) {
		if detail != "" && strings.EqualFold(strings.TrimRight(word, ".:"), detail) {
			return true
		}
	}
	return false
}

func phrase(fact lock.Fact) string {
	words, known := map[model.EffectKind][2]string{
		model.Network:     {"contacts", "a host"},
		model.Message:     {"sends a message to", "a recipient"},
		lock.Recipient:    {"sends data to", "an address"},
		model.Process:     {"runs", "a program"},
		lock.Command:      {"runs", "a command"},
		lock.Request:      {"sends the request", "a request"},
		model.Code:        {"evaluates", "code"},
		model.FileRead:    {"reads", "a file"},
		model.FileWrite:   {"writes", "a file"},
		model.FileDelete:  {"deletes", "a file"},
		model.DBRead:      {"queries", "a database"},
		model.DBWrite:     {"changes", "a database"},
		model.Env:         {"reads from the environment", "variables"},
		model.SecretRead:  {"reads secrets from", "a store"},
		model.Persistence: {"makes itself persist through", "a place"},
		model.SelfModify:  {"changes its own code in", "a file"},
		model.Opaque:      {"hands an argument to", "a dependency"},
	}[fact.Kind]
	switch {
	case !known:
		return fmt.Sprintf("has the effect `%s`", fact.Key())
	case fact.Kind == model.Env && fact.Detail == "*":
		return "reads the whole environment"
	case fact.Detail != "" && (fact.Kind == model.DBRead || fact.Kind == model.DBWrite):
		return words[0] + " " + words[1] + " with " + quote(fact.Detail)
	case fact.Detail == "":
		return words[0] + " " + words[1] + " that source does not determine"
	}
	return words[0] + " " + quote(fact.Detail)
}

// weightiestFirst puts the settings that a handler reads after its other effects.
func weightiestFirst(effects []string) []string {
	isSetting := func(effect string) bool { return strings.HasPrefix(effect, string(model.Env)) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(effects), isSetting),
		slices.DeleteFunc(slices.Clone(effects), func(effect string) bool { return !isSetting(effect) }))
}
