package params

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A sinkKind is the rule and the words for one class of sink.
type sinkKind struct {
	class model.Class
	rule  string
	// spliced and whole say what happens to an argument that is a part of the value, or all of it.
	spliced, whole string
}

var sinkKinds = [...]sinkKind{
	{model.ClassShell, "params/command-injection", "is spliced into a shell command", "is run as a command, which the tool does not say"},
	{model.ClassURL, "params/ssrf", "is spliced into the host of a request", "chooses the host of a request"},
	{model.ClassSQL, "params/sql-injection", "is spliced into a query", "is run as a query, which the tool does not say"},
	{model.ClassCode, "params/code-injection", "is spliced into source code that is then run", "is run as code, which the tool does not say"},
	{model.ClassTemplate, "params/template-injection", "is spliced into the source of a template", "is compiled as a template"},
	{model.ClassDeserialize, "params/unsafe-deserialization", "goes into data that is deserialised with its code", "is deserialised by a loader that can run code"},
	{model.ClassArchive, "params/archive-extraction", "chooses an archive whose entries are extracted unchecked", "chooses an archive whose entries are extracted unchecked"},
	{model.ClassModule, "params/module-injection", "is spliced into the name of a module to load", "chooses a module to load"},
	{model.ClassFilter, "params/filter-injection", "is spliced into a search filter", "is used as a whole search filter"},
	{model.ClassEntities, "params/xml-entities", "goes into XML whose external entities are resolved", "is parsed as XML whose external entities are resolved"},
	{model.ClassOperator, "params/operator-injection", "can be an operator where the filter expects a value", "can be an operator where the filter expects a value"},
}

func kindOf(class model.Class) (sinkKind, bool) {
	i := slices.IndexFunc(sinkKinds[:], func(kind sinkKind) bool { return kind.class == class })
	if i < 0 {
		return sinkKind{}, false
	}
	return sinkKinds[i], true
}

// failures says why each weak guard is not enough.
var failures = [...]string{
	model.OptionalRoot:       "with none, this check is skipped",
	model.PrefixOnly:         "the prefix test has no separator, so one for /data also admits /data-private",
	model.NotCanonical:       `the path is tested before ".." in it is resolved`,
	model.ExtensionOnly:      "only the extension is tested, which says nothing of the folder",
	model.DotsOnly:           `".." is refused, but an absolute path is not`,
	model.DotsResolved:       `".." is looked for after resolving has removed it`,
	model.QuotedTwice:        "the value is quoted and then put inside further quotation marks, which undoes that",
	model.Denylist:           "the check refuses some characters or words and lets others through",
	model.PartialEscape:      "the escaping leaves other characters that are special here",
	model.LoosePattern:       "the pattern is unanchored or admits characters that are special here",
	model.PartOnly:           "only a part of the value is tested",
	model.HostText:           "the host is tested as text, so a name that resolves to a private address passes",
	model.SchemeOnly:         "only the scheme is tested",
	model.RedirectsUnchecked: "the address is tested once, and redirects are then followed unchecked",
	model.OffByDefault:       "the check is off until the operator switches it on",
	model.Bypassed:           "some path goes on without the check, or after it has failed",
}

// urlFailures take the place of failures for a URL.
var urlFailures = map[model.Weakness]string{
	model.PrefixOnly: "the prefix test has no slash, so one for example.com also admits example.com.example.org",
	model.Denylist:   "the check refuses some addresses or characters and lets others through",
}

// fixes maps a language and a rule to its advice.
var fixes = sync.OnceValue(func() map[[2]string]string {
	advice := map[[2]string]string{}
	for _, row := range table.Rows("params/fixes.txt") {
		advice[[2]string{row.Section, row.Words[0]}] = strings.Join(row.Words[1:], " ")
	}
	return advice
})

func (e entry) finding(h hit) model.Finding {
	finding := e.owners
	finding.Rule, finding.Span = h.rule, h.sink.Call.Span
	finding.Exposures = e.exposures(h)
	origin := h.flow.Origin
	name := "`" + nameOf(h.flow) + "`"
	finding.Message = "argument " + name + " " + h.what
	finding.Flow = trace(h, name)
	if guard, ok := mostTelling(h.flow, h.sink.Class); ok && h.covers == 0 && !h.isLesser() {
		reason := failures[guard.Weakness]
		if own := urlFailures[guard.Weakness]; own != "" && h.sink.Class == model.ClassURL {
			reason = own
		}
		if h.rule == "params/optional-root" {
			guard, _ = guardOf(h.flow, model.ClassPath, model.OptionalRoot)
			reason, finding.Span = failures[model.OptionalRoot], guard.Span
		}
		finding.Message += ": " + reason
		finding.Flow = slices.Insert(finding.Flow, len(finding.Flow)-1, model.Step{Span: guard.Span, Message: reason})
	}
	if h.receiver != "" {
		finding.Message += ", to judge by what is handed to " + h.receiver
	}
	if e.hook != "" {
		finding.Message = strings.Replace(finding.Message, ", which the tool does not say", "", 1) + "; the client sends it to the handler for `" + e.hook + "`"
	}
	stored := origin.Owner != "" && !slices.Contains(slices.Concat(finding.Tools, finding.Prompts, finding.Resources), origin.Owner)
	if stored {
		finding.Message += " (it is kept from a call of " + origin.Owner + ")"
	}
	if finding.Doubts = e.doubts(h); stored {
		finding.Doubts |= model.KeptValue
	}
	if stored || h.flow.Uncertain || h.sink.Guessed {
		finding.Confidence = model.MediumConfidence
	}
	finding.Cause, finding.AtLeast = causeOf(h), h.atLeast
	if h.atLeast != model.Info {
		finding.Key = "changes" // A helper that also serves lookups has a finding for each.
	}
	finding.Fix = fixes()[[2]string{e.behavior.Language, h.rule}]
	return finding
}

// exposures lists every argument that reaches a hit's sink unguarded.
func (e entry) exposures(h hit) []model.Exposure {
	var effects []model.EffectKind
	for _, effect := range e.behavior.Effects {
		if effect.Call.Span == h.sink.Call.Span {
			effects = append(effects, effect.Kind)
		}
	}
	slices.Sort(effects)
	effects = slices.Compact(effects)
	text := strings.Join(h.sink.Value.Spellings(), "\n")
	var all []model.Exposure
	for _, flow := range append(exposed(h.sink.Value, h.sink.Class), h.flow) {
		exposure := model.Exposure{Argument: nameOf(flow), Text: text, Effects: effects}
		for _, guard := range flow.Guards {
			if guard.Classes&h.sink.Class != 0 && !slices.Contains(exposure.Guards, guard.Weakness) {
				exposure.Guards = append(exposure.Guards, guard.Weakness)
			}
		}
		slices.Sort(exposure.Guards)
		all = append(all, exposure)
	}
	return all
}

// mostTelling returns the guard to explain. One that would be enough but for a switch or a redirect says most.
func mostTelling(flow model.Flow, class model.Class) (model.Guard, bool) {
	if guard, ok := guardOf(flow, class, model.RedirectsUnchecked, model.OffByDefault); ok {
		return guard, true
	}
	guard, ok := guardOf(flow, class)
	if bypassed, also := guardOf(flow, class, model.Bypassed); also && (guard.Weakness == model.Denylist || guard.Weakness == model.ExtensionOnly) {
		return bypassed, true
	}
	return guard, ok
}

func nameOf(flow model.Flow) string {
	if flow.Field == "" {
		return flow.Origin.Name
	}
	return flow.Origin.Name + "." + flow.Field
}

// trace leads from the argument, through the calls and the splice, to the sink.
func trace(h hit, name string) []model.Step {
	steps := []model.Step{{Span: h.flow.Origin.Span, Message: name + " comes from the caller"}}
	sink := h.sink.Call
	add := func(span model.Span, message string) {
		if !slices.ContainsFunc(steps, func(step model.Step) bool { return step.Span == span }) && span != sink.Span {
			steps = append(steps, model.Step{Span: span, Message: "it " + message})
		}
	}
	for _, step := range h.flow.Steps {
		add(step.Span, step.Message)
	}
	for _, call := range sink.Via {
		add(call, "goes into this call")
	}
	return append(steps, model.Step{Span: sink.Span, Message: "it reaches " + sink.Name})
}
