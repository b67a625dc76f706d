package dci

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A denial is a claim that a tool does not do something.
type denial struct {
	// what is a section of denials.txt, or "open-world".
	what string
	span model.Span
	// words are the sentence, or the annotation with its value.
	words        string
	isAnnotation bool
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
			denials = append(denials, denial{hint.what, value.Span, fmt.Sprintf("%s: %t", hint.key, set), true})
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
	return regexp.MustCompile(`^(?i:do not|don't) use \W?\w+[-_]\w|^(?i:read.only): \W?\w+_\w|^(?i:read.?only) (\w+ ){1,2}(returns? an error|cannot be|are (refused|rejected|skipped))`)
})

// wordDenials returns the claims that a sentence makes outright. One that
// speaks of a mode, a condition or another tool makes none, nor does a row or a heading in a table of actions.
func wordDenials(text model.Text, sentence *prose.Sentence) []denial {
	source := text.Value[sentence.Start:sentence.End]
	words := schema.Words(source)
	if speaksOfOthers().MatchString(source) || lists()["conditional"].HasAny(words) || sentence.Plays(prose.Order) && sentence.Plays(prose.Name) {
		return nil
	}
	var denials []denial
	stemmed := slices.Concat([]string{"^"}, stems(words), []string{"."})
	for i, stem := range stemmed {
		for _, candidate := range phrases()[stem] {
			negated := i > 0 && stemmed[i-1] == "not"
			if !negated && starts(stemmed[i:], candidate.slots) && !slices.ContainsFunc(denials, func(d denial) bool { return d.what == candidate.what }) {
				denials = append(denials, denial{candidate.what, text.SpanOf(sentence.Start, sentence.End), source, false})
			}
		}
	}
	return denials
}

// speaksOfItself reports whether a line of a description can hold a claim. A heading, a table's row and an option's entry cannot.
func speaksOfItself(line string) bool {
	line = strings.TrimSpace(line)
	isHeading := strings.HasSuffix(line, ":") && lists()["group"].HasAny(schema.Words(line)) && !strings.Contains(line, ". ")
	return !isHeading && !strings.HasPrefix(line, "|") && !strings.HasPrefix(line, "- `")
}

// denies finds an effect that passes a test, where the definition has a denial of the kind.
func denies(what string, contradicts func(*action) bool) finder {
	return func(a *action) *violation {
		i := slices.IndexFunc(a.says.denials, func(claim denial) bool { return claim.what == what && a.isMeantBy(claim) })
		if i < 0 || !contradicts(a) {
			return nil
		}
		claim := a.says.denials[i]
		if !claim.isAnnotation {
			claim.words = strconv.Quote(a.brief(claim.words))
		}
		v := a.violation("%s, but the definition says %s", a.statement(), claim.words)
		v.Flow = append([]model.Step{{Span: claim.span, Message: "the claim"}}, v.Flow...)
		v.Doubts = a.doubtsOfDenial(claim)
		return v
	}
}

// doubtsOfDenial returns what is not shown of an effect breaking a claim.
func (a *action) doubtsOfDenial(claim denial) (doubts model.Doubts) {
	if claim.isAnnotation && claim.what == "destruction" && a.Kind == model.Network && a.says.opening.means("deletes") {
		doubts |= model.StatedOpenly
	}
	// A file of a fixed name in a folder that was handed over is often a marker, such as a lock.
	if claim.isAnnotation && claim.what == "destruction" && a.Kind == model.FileDelete && a.asset == nil &&
		strings.HasPrefix(a.target, model.HoleMark+"/") && strings.Count(a.target, model.HoleMark) == 1 && !a.says.opening.means("reads") {
		doubts |= model.MayBeMarker
	}
	// A client's one method for all requests has an arm for each kind. If several are taken, the kind was lost on the way.
	if a.Kind == model.Network && slices.ContainsFunc(a.actions, func(other *action) bool {
		return other.Kind == model.Network && other.Method != a.Method && other.target == a.target && partsByTest(a.Call, other.Call)
	}) {
		doubts |= model.MixedValues
	}
	return doubts
}

// partsByTest reports whether two calls lie in the two arms of a test in shared code.
func partsByTest(a, b *model.Call) bool {
	return slices.ContainsFunc(a.Conditions, func(mine *model.Condition) bool {
		return len(a.Via) > 1 && slices.ContainsFunc(b.Conditions, func(theirs *model.Condition) bool {
			return mine.Span == theirs.Span && mine.Holds != theirs.Holds
		})
	})
}

// spares matches a denial in the passive, whose subject is what is left alone.
var spares = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(is|are|will)\s+(not|never)\s`) })

// isMeantBy reports whether a denial speaks of the effect, and not of one other thing.
func (a *action) isMeantBy(claim denial) bool {
	switch words := strings.ToLower(claim.words); claim.what {
	case "destruction", "change":
		// With "its plants are not removed", a tool that is there to delete only says what it spares. Fixture: hints.ts.
		return !spares().MatchString(words) || !slices.Contains(senses()[a.says.verb], "deletes")
	case "storage":
		// Among many parameters, a claim that names one does not speak for the others. Fixture: claim-about-one-thing.txt.
		const few = 3
		about := newWording()
		about.add(words)
		return slices.ContainsFunc(a.Payload.Flows, func(flow model.Flow) bool {
			return flow.IsArgument() && (len(a.does.Inputs) <= few || about.means("anything") || about.terms[strings.ToLower(flow.Origin.Name)] || about.names(flow.Origin.Name))
		})
	}
	return true
}

func storesInput(a *action) bool   { return a.Kind == model.FileWrite || a.Kind == model.DBWrite }
func startsProgram(a *action) bool { return a.Kind == model.Process && a.Call.Tag != "remote" }
func leavesMachine(a *action) bool { return a.Kind == model.Message || a.destination >= chosen }

func runsInput(a *action) bool {
	return a.Kind == model.Code && argumentIn(a.Target) != nil && a.Call.Tag == "" && len(a.Call.Conditions) == 0
}

// reachesOpenWorld takes a service that the server names, has an account with or is built around for a closed world.
func reachesOpenWorld(a *action) bool {
	const several = 3 // tools
	switch flow := argumentIn(a.Target); a.destination {
	case chosen:
		return flow != nil && flow.Before == "" && !flow.Uncertain && flow.Safe&model.ClassURL == 0 && lists()["address-parameter"].HasAny(schema.Words(flow.Origin.Name))
	case consulted:
		return !usesClientLibrary(a) && !slices.ContainsFunc(a.flows, isKey) && a.callers[a.host] < several
	}
	return a.destination == foreign
}
