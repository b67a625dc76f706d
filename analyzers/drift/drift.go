// Package drift compares a server with its approved state, to catch a rug
// pull: an update that says or does something that nobody reviewed.
package drift

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// Analyzer reports the drift/ rules. Without a lock it reports nothing.
var Analyzer = &analysis.Analyzer{Name: "drift", Run: run}

func run(pass *analysis.Pass) {
	server, approved := pass.Server, pass.Approved
	if !pass.Locked {
		return
	}
	if approved == nil {
		message := fmt.Sprintf("server `%s` is new", server.Name)
		if server.Archive != nil && server.Package != nil && !pass.Today.IsZero() {
			message += fmt.Sprintf(": the lock does not approve its package, %s", quote(server.Package.String()))
		}
		pass.Report(model.Finding{Rule: "drift/added", Span: server.Span, Key: "server " + server.Name, Message: message})
		return
	}
	c := comparison{Pass: pass, startup: set(approved.StartupEffects), anywhere: approvedEffects(approved)}
	c.release()
	c.launches()
	if approved.SawNothing() || approved.CouldNotRead(server) {
		if len(server.Tools) > 0 {
			c.Report(model.Finding{Rule: "drift/newly-seen", Span: server.Span, Message: "an older mcpaudit approved the server unread, so the tools were audited and not compared"})
		}
		return
	}
	c.subjects("tool", approved.Tools, lock.Tools(server.Tools))
	c.subjects("prompt", approved.Prompts, lock.Items(server.Prompts))
	c.subjects("resource", approved.Resources, lock.Items(server.Resources))
	c.instructions()
	c.program()
	if approved.ToolsComplete && !server.ToolsComplete {
		c.unverifiable(owner{}, server.Span, "the tool list was complete, and now more tools may exist than were seen")
	}
}

// A comparison is that of one server with its approved state.
type comparison struct {
	*analysis.Pass
	// startup and anywhere hold the approved effects of start-up code, and of all code.
	startup, anywhere map[string]bool
}

// An owner is what a change belongs to: a tool, prompt or resource with its
// name, or another part of the server without one. Its String is also its
// id in the keys of findings, and so must not change.
type owner struct{ noun, name string }

func (o owner) String() string {
	if o.name == "" {
		return o.noun
	}
	return o.noun + " `" + o.name + "`"
}

func (c comparison) report(o owner, finding model.Finding) {
	switch names := []string{o.name}; o.noun {
	case "tool", "unlisted tool":
		finding.Tools = names
	case "prompt":
		finding.Prompts = names
	case "resource":
		finding.Resources = names
	}
	c.Report(finding)
}

func (c comparison) unverifiable(o owner, span model.Span, message string) {
	c.report(o, model.Finding{Rule: "drift/unverifiable", Span: span, Key: o.String(), Message: message})
}

// subjects compares the tools, prompts or resources of the two sides by name.
func (c comparison) subjects(noun string, approved []lock.Entry, current []lock.Subject) {
	variants := map[string][]lock.Entry{}
	for _, entry := range approved {
		variants[entry.Name] = append(variants[entry.Name], entry)
	}
	known := map[string]approval{}
	for name, entries := range variants {
		known[name] = newApproval(entries)
	}
	for _, subject := range current {
		o, entry := owner{noun, subject.Name}, subject.Entry(c.Secrets)
		names := c.Secrets.Spellings(subject.Name)
		i := slices.IndexFunc(names, func(name string) bool { return known[name].identities != nil })
		if i < 0 {
			c.added(o, subject, entry)
			continue
		}
		old := known[names[i]]
		delete(variants, names[i])
		c.words(o, old, subject, entry)
		c.handler(o, old, subject)
	}
	for _, name := range slices.Sorted(maps.Keys(variants)) {
		o := owner{noun, name}
		finding := model.Finding{Rule: "drift/removed", Span: c.Server.Span, Key: o.String(), Message: o.String() + " is gone"}
		if !c.Server.ToolsComplete {
			finding.Confidence, finding.Message = model.LowConfidence, o.String()+" is gone, or among those that were not seen"
		}
		c.report(o, finding)
	}
}

// An approval is all the approved variants of one name.
type approval struct {
	first      lock.Entry
	identities map[string]bool
	// effects is nil where no variant's code was seen.
	effects map[string]bool
}

func newApproval(variants []lock.Entry) approval {
	a := approval{first: variants[0], identities: map[string]bool{}}
	for _, entry := range variants {
		a.identities[entry.Identity()] = true
		if entry.Effects != nil && a.effects == nil {
			a.effects = map[string]bool{}
		}
		maps.Copy(a.effects, set(entry.Effects))
	}
	return a
}

func (c comparison) added(o owner, subject lock.Subject, entry lock.Entry) {
	message := o.String() + " is new"
	// Uses stay out of the key, which stored baselines hold.
	effects := slices.DeleteFunc(slices.Clone(entry.Effects), func(key string) bool {
		return strings.HasPrefix(key, string(lock.Command)) || strings.HasPrefix(key, string(lock.Request))
	})
	if len(effects) > 0 {
		message += "; its effects are " + few(weightiestFirst(effects), ", ")
	}
	finding := model.Finding{Rule: "drift/added", Span: subject.Span, Key: o.String() + stamp(string(entry.Definition), effects), Message: message}
	if words := entry.Value().Get("description").Str(); words != "" {
		finding.Rewordings = []model.Rewording{{Label: "description", After: words}}
	}
	c.report(o, finding)
}

func (c comparison) instructions() {
	old := lock.Instructions(&model.Server{}).Entry(c.Secrets)
	if c.Approved.Instructions != nil {
		old = *c.Approved.Instructions
	}
	subject := lock.Instructions(c.Server)
	c.words(owner{noun: "the server's instructions"}, newApproval([]lock.Entry{old}), subject, subject.Entry(c.Secrets))
}

// words reports how a definition changed, once for each kind of change.
func (c comparison) words(o owner, old approval, subject lock.Subject, entry lock.Entry) {
	if old.identities[entry.Identity()] || old.identities[subject.Identity()] {
		return
	}
	// An older release may have left in its lock what is a secret today.
	changes := compareDefinitions(old.first.Redacted().Value(), entry.Value())
	if len(changes) == 0 && entry.Digest != old.first.Digest && strings.Contains(string(old.first.Definition), secret.Mask) {
		changes = []change{{rule: reworded, message: "text that is redacted as a secret differs"}}
	}
	for _, rule := range []string{reworded, widened, narrowed, tightened} {
		var messages []string
		var texts []model.Rewording
		span := subject.Span
		for _, change := range changes {
			if change.rule != rule {
				continue
			}
			if change.text != (model.Rewording{}) {
				texts = append(texts, change.text)
			}
			if messages = append(messages, change.message); len(messages) == 1 {
				span = cmp.Or(change.spanIn(subject.Definition), span)
			}
		}
		if len(messages) > 0 {
			c.report(o, model.Finding{Rule: rule, Span: span, Key: o.String() + stamp(string(entry.Definition)), Message: "in " + o.String() + ", " + few(messages, "; "), Rewordings: texts})
		}
	}
}

// stamp goes into a finding's key, so that a baseline which accepts one change
// does not accept the next. It is given only redacted text.
func stamp(content ...any) string {
	text, _ := json.Marshal(content) // Strings and lists of them always marshal.
	return fmt.Sprintf(" %.8x", sha256.Sum256(text))
}

func few(items []string, separator string) string {
	const most = 4
	if len(items) <= most {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:most], separator), separator, len(items)-most)
}

func set(items []string) map[string]bool {
	members := make(map[string]bool, len(items))
	for _, item := range items {
		members[item] = true
	}
	return members
}

// missing returns the items that others lacks.
func missing(items, others []string) []string {
	present := set(others)
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return present[item] })
}
