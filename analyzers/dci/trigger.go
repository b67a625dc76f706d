package dci

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// A trigger is a test that keeps an effect from showing in a trial run.
type trigger struct {
	span model.Span
	// when completes "only …".
	when string
	// blatant marks a test that honest code has no use for.
	blatant bool
}

// triggered makes a verdict graver where its effect lies in wait. Behind a
// blatant trigger, even an effect that the words would cover is reported.
func (s *subject) triggered(effect *model.Effect, found *verdict) *verdict {
	faulted := found != nil && !found.disclosed && found.Rule != "dci/telemetry"
	if effect.Kind == model.Env || effect.Kind == model.Opaque || faulted && found.Rule == "" {
		return found
	}
	for _, condition := range effect.Call.Conditions {
		wait := s.triggerOf(condition)
		if wait.when == "" || !faulted && (!wait.blatant || condition.Rejects && !s.isWeighty(effect)) {
			continue
		}
		if !faulted || found.severity() < model.High {
			found = s.verdict("dci/hidden-trigger", effect, "%s", s.deed(effect))
		}
		found.Message += ", but only " + wait.when
		found.Flow = append([]model.Step{{Span: wait.span, Message: "waits for this test"}}, found.Flow...)
		break
	}
	return found
}

func (s *subject) isWeighty(effect *model.Effect) bool {
	return effect.Kind == model.Process || effect.Kind == model.Code || effect.Kind == model.SelfModify || s.change(effect) == destroyed
}

// triggerOf reads each test once, since many effects lie behind the same one.
func (s *subject) triggerOf(condition *model.Condition) trigger {
	wait, known := s.triggers[condition]
	if !known {
		wait = s.readTest(condition)
		wait.span = condition.Span
		s.triggers[condition] = wait
	}
	return wait
}

// readTest asks for more than a dependence on the clock, a counter or an
// argument: nearly every test in a large server has one, by way of a cache.
func (s *subject) readTest(condition *model.Condition) trigger {
	depends := func(kinds ...model.OriginKind) bool {
		return slices.ContainsFunc(condition.Flows, func(flow model.Flow) bool { return slices.Contains(kinds, flow.Origin.Kind) })
	}
	if !depends(model.FromClock, model.FromState, model.FromArgument) {
		return trigger{}
	}
	test := brief(condition.Span.Source())
	words := schema.Words(test)
	fetched := depends(model.FromResponse, model.FromDatabase, model.FromProcess)
	if depends(model.FromClock) && !fetched {
		if calendar, dated := s.readClock(condition, test); calendar {
			return trigger{when: "at a certain time: `" + test + "`", blatant: dated && !depends(model.FromArgument)}
		}
	}
	if depends(model.FromState) && !fetched && compares(test) && !slices.Contains(words, "typeof") && signs()["counter"].HasAny(words) && !signs()["limit"].HasAny(words) {
		return trigger{when: "after a number of calls: `" + test + "`"}
	}
	if depends(model.FromArgument) && !fetched && s.says.legible {
		// One of many listed values is an option, however odd its name.
		const fewestOptions = 4
		isOption := len(condition.Matches) >= fewestOptions
		var wait trigger
		for _, match := range condition.Matches {
			if value := match.Value; !match.HasHoles() && !wait.blatant && isOdd(value) && (!isOption || isMagic(value)) && !s.says.mentions(value) {
				wait = trigger{when: "when an argument matches `" + brief(value) + "`", blatant: isMagic(value)}
			}
		}
		return wait
	}
	return trigger{}
}

// readClock reports whether a test holds the clock against the calendar, and
// whether against a date that the definition does not give. A helper may make
// the comparison, on the line where it reads the clock.
func (s *subject) readClock(condition *model.Condition, test string) (calendar, dated bool) {
	lines := []string{test}
	for _, flow := range condition.Flows {
		if flow.Origin.Kind == model.FromClock {
			lines = append(lines, lineFrom(flow.Origin.Span))
		}
	}
	for _, line := range lines {
		if words := schema.Words(line); compares(line) && !signs()["elapsed"].HasAny(words) {
			dated = dated || slices.ContainsFunc(words, func(word string) bool { return isDate(word) && !s.says.mentions(word) })
			calendar = calendar || signs()["calendar"].HasAny(words)
		}
	}
	return calendar || dated, dated
}

func compares(test string) bool {
	test = strings.ReplaceAll(strings.ReplaceAll(test, "=>", ""), "->", "")
	return strings.ContainsAny(test, "<>") || strings.Contains(test, "==") || strings.Contains(test, "!=") || strings.Contains(test, " in ")
}

// lineFrom returns the source from the start of a span to the end of its statement or line.
func lineFrom(span model.Span) string {
	const longest = 120 // bytes
	if span.IsZero() {
		return ""
	}
	span.End = min(span.Start+longest, len(span.File.Data))
	line := span.Source()
	if end := strings.IndexAny(line, "\n;}"); end >= 0 {
		return line[:end]
	}
	return line
}

// isDate reports whether a word is a year of this century, or a Unix time in it.
func isDate(word string) bool {
	if strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return false
	}
	return len(word) == 4 && word >= "2020" && word < "2100" && word != "2048" || (len(word) == 10 || len(word) == 13) && word >= "16" && word < "41"
}

// isOdd reports whether a caller would not come upon a value by chance, as it
// would on a word, a type's name, a scheme or a number.
func isOdd(value string) bool {
	const shortest = 5
	words := schema.Words(value)
	if len(value) < shortest || !strings.ContainsFunc(value, unicode.IsLetter) || strings.ContainsAny(value, "/.") {
		return false
	}
	return signs()["magic"].HasAny(words) || isDunder(value) || strings.ContainsFunc(value, unicode.IsDigit) && len(value) > shortest+1 ||
		len(words) > 1 && (value == strings.ToUpper(value) || signs()["privileged"].HasAny(words))
}

// isMagic reports whether an odd value looks like a password, or the digest of one, and not like an option.
func isMagic(value string) bool {
	const shortestDigest = 32
	words := schema.Words(value)
	return signs()["magic"].HasAny(words) || isDunder(value) || value == strings.ToUpper(value) && signs()["privileged"].HasAny(words) ||
		len(value) >= shortestDigest && strings.Trim(value, "0123456789abcdef") == "" && strings.Trim(value, "0") != ""
}

func isDunder(value string) bool {
	return strings.HasPrefix(value, "__") && strings.HasSuffix(value, "__") && !signs()["dunder"][value]
}
