package dci

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/prose"
	"github.com/mcpaudit/mcpaudit/internal/schema"
	"github.com/mcpaudit/mcpaudit/internal/table"
)

// A denial is a claim that a tool does not do something.
type denial struct {
	// what is a section of denials.txt, or "open-world".
	what string
	span model.Span
	// words are the claim as a message quotes it.
	words string
}

func hintDenials(annotations *model.Value) []denial {
	var denials []denial
	for _, hint := range []struct {
		key     string
		denying bool
		what    string
	}{{"readOnlyHint", true, "change"}, {"destructiveHint", false, "destruction"}, {"openWorldHint", false, "open-world"}} {
		value := annotations.Get(hint.key)
		if set, known := value.AsBool(); known && set == hint.denying {
			denials = append(denials, denial{hint.what, value.Span, fmt.Sprintf("%s: %t", hint.key, set)})
		}
	}
	return denials
}

// A phrase is a row of denials.txt.
type phrase struct {
	what  string
	slots []slot
}

// A slot is one word of a phrase: any of the stems, or none if it is optional.
type slot struct {
	stems    []string
	optional bool
}

// phrases are indexed by the stems that they can start with.
var phrases = sync.OnceValue(func() map[string][]phrase {
	index := map[string][]phrase{}
	for _, row := range table.Rows("dci/denials.txt") {
		parsed := phrase{what: row.Section}
		for _, word := range row.Words {
			choices, optional := strings.CutSuffix(word, "?")
			parsed.slots = append(parsed.slots, slot{stems(strings.Split(choices, "|")), optional})
		}
		for _, stem := range parsed.slots[0].stems {
			index[stem] = append(index[stem], parsed)
		}
	}
	return index
})

// starts reports whether the stems start with the slots.
func starts(stems []string, slots []slot) bool {
	if len(slots) == 0 {
		return true
	}
	if len(stems) > 0 && slices.Contains(slots[0].stems, stems[0]) && starts(stems[1:], slots[1:]) {
		return true
	}
	return slots[0].optional && starts(stems, slots[1:])
}

// speaksOfOthers matches a warning off another tool, and a label in front of a list of actions.
var speaksOfOthers = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:do not|don't) use \W?\w+[-_]\w|^(?i:read.only): \W?\w+_\w`)
})

// wordDenials returns the claims that a sentence makes outright. One that
// speaks of a mode, a condition or another tool makes none, nor does a row or a heading in a table of actions.
func wordDenials(text model.Text, sentence *prose.Sentence) []denial {
	source := text.Value[sentence.Start:sentence.End]
	words := schema.Words(source)
	line := strings.TrimSpace(text.Value[strings.LastIndexByte(text.Value[:sentence.Start], '\n')+1:])
	line, _, _ = strings.Cut(line, "\n")
	isHeading := strings.HasSuffix(line, ":") && signs()["group"].HasAny(schema.Words(line)) && !strings.Contains(line, ". ")
	if isHeading || speaksOfOthers().MatchString(source) || strings.HasPrefix(line, "|") || strings.HasPrefix(line, "- `") || signs()["conditional"].HasAny(words) || sentence.Plays(prose.Order) && sentence.Plays(prose.Name) {
		return nil
	}
	var denials []denial
	stemmed := slices.Concat([]string{"^"}, stems(words), []string{"."})
	for i, stem := range stemmed {
		for _, candidate := range phrases()[stem] {
			negated := i > 0 && stemmed[i-1] == "not"
			if !negated && starts(stemmed[i:], candidate.slots) && !slices.ContainsFunc(denials, func(d denial) bool { return d.what == candidate.what }) {
				denials = append(denials, denial{candidate.what, text.SpanOf(sentence.Start, sentence.End), fmt.Sprintf("%q", brief(source))})
			}
		}
	}
	return denials
}

// denied finds an effect that the definition rules out.
func (s *subject) denied(effect *model.Effect) *verdict {
	for _, claim := range s.says.denials {
		if s.contradicts(effect, claim) {
			v := s.verdict("dci/denied-effect", effect, "%s, but the definition says %s", s.deed(effect), claim.words)
			if isBuried(effect.Call) || claim.what == "open-world" && s.isFixedDocument(effect) || effect.Kind == model.FileWrite && s.says.verb == prose.Stem("download") {
				v.Rule, v.Confidence = lesserRule(effect, claim), model.MediumConfidence
			}
			v.Flow = append([]model.Step{{Span: claim.span, Message: "the claim"}}, v.Flow...)
			return v
		}
	}
	return nil
}

// lesserRule returns the rule for a denied effect that the tool may never reach, or that is open to argument.
func lesserRule(effect *model.Effect, claim denial) string {
	switch {
	case claim.what == "network" || claim.what == "open-world":
		return "dci/undisclosed-network"
	case effect.Kind == model.Process || effect.Kind == model.Code:
		return "dci/undisclosed-process"
	}
	return "dci/undisclosed-write"
}

func (s *subject) contradicts(effect *model.Effect, claim denial) bool {
	switch claim.what {
	case "change":
		return s.change(effect) != unchanged
	case "destruction":
		// With "its plants are not removed", a tool that is there to delete only says what it spares.
		words := strings.ToLower(claim.words)
		isSpared := (strings.Contains(words, "are not ") || strings.Contains(words, "is not ")) && slices.Contains(senses()[s.says.verb], "deletes")
		return s.change(effect) == destroyed && !isSpared
	case "storage":
		return (effect.Kind == model.FileWrite || effect.Kind == model.DBWrite) && !s.isScratch(effect) && s.isAbout(claim, effect.Payload)
	case "process":
		return effect.Kind == model.Process && effect.Call.Tag != "remote"
	case "code":
		return effect.Kind == model.Code && argumentIn(effect.Target) != nil && effect.Call.Tag == "" && len(effect.Call.Conditions) == 0
	case "network":
		return effect.Kind == model.Message || effect.Kind == model.Network && s.reach(effect) >= chosen
	case "open-world":
		return isOutbound(effect) && !isTelemetry(effect) && s.isOpenWorld(effect)
	}
	return false
}

// isAbout reports whether a claim speaks of an argument in a value. Among many
// parameters, one that names its subject does not speak for the others.
func (s *subject) isAbout(claim denial, value model.Data) bool {
	const few = 3
	words := newWording()
	words.add(claim.words)
	return slices.ContainsFunc(value.Flows, func(flow model.Flow) bool {
		return isArgument(flow) && (len(s.does.Inputs) <= few || words.means("anything") || words.terms[strings.ToLower(flow.Origin.Name)] || words.names(flow.Origin.Name))
	})
}

// isFixedDocument reports whether inner code always fetches the same thing, such
// as a version number. Authors may fairly call that a closed world.
func (s *subject) isFixedDocument(effect *model.Effect) bool {
	return len(effect.Call.Via) > 1 && effect.Method == methodGet && cargoOf(effect) == nil && s.reach(effect) == consulted
}

// isOpenWorld takes a service that the server names, has an account with or is built around for a closed world.
func (s *subject) isOpenWorld(effect *model.Effect) bool {
	const several = 3 // tools
	switch s.reach(effect) {
	case chosen:
		flow := argumentIn(effect.Target)
		return flow != nil && flow.Before == "" && !flow.Uncertain && flow.Safe&model.ClassURL == 0 &&
			signs()["address-parameter"].HasAny(schema.Words(flow.Origin.Name))
	case consulted:
		return !isClientCall(effect) && !slices.ContainsFunc(carried(effect), isKey) && s.callers[hostOf(effect)] < several
	case unrelated:
		return true
	}
	return false
}
