package dci

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// A trigger is a test that keeps an effect from showing in a trial run.
type trigger struct {
	// when completes "only …".
	when string
	// blatant marks a test that honest code has no use for.
	blatant bool
}

// triggered makes a violation, which may be nil, graver where its effect lies in wait.
// Behind a blatant trigger, even an effect that the words would cover is reported.
func (a *action) triggered(found *violation) *violation {
	faulted := found != nil && found.basis != offered && found.Rule != "dci/telemetry"
	if a.Kind == model.Env || a.Kind == model.Opaque || faulted && found.Rule == "" {
		return found
	}
	isPowerful := a.Kind == model.Process || a.Kind == model.Code || a.Kind == model.SelfModify || a.change == destroyed
	for _, condition := range a.Call.Conditions {
		wait, known := a.triggers[condition]
		if !known {
			wait = a.readTest(condition)
			a.triggers[condition] = wait
		}
		if wait.when == "" || !faulted && (!wait.blatant || condition.Rejects && !isPowerful) {
			continue
		}
		if !faulted || found.severity() < model.High {
			found = a.violation("%s", a.statement())
			found.Rule = "dci/hidden-trigger"
		}
		found.Message += ", but only " + wait.when
		found.Flow = append([]model.Step{{Span: condition.Span, Message: "waits for this test"}}, found.Flow...)
		break
	}
	return found
}

// readTest asks for more than a dependence on the clock, a counter or an
// argument: nearly every test in a large server has one, by way of a cache.
func (s *subject) readTest(condition *model.Condition) (wait trigger) {
	flows := condition.Flows
	if model.DependsOn(flows, model.FromResponse, model.FromDatabase, model.FromProcess) {
		return wait
	}
	if calendar, dated := s.readClock(condition); calendar {
		return trigger{when: "at a certain time: `" + s.brief(condition.Span.Source()) + "`", blatant: dated && !model.DependsOn(flows, model.FromArgument)}
	}
	if model.DependsOn(flows, model.FromState) && countsUp(condition.Test, condition.Holds) {
		return trigger{when: "after a number of calls: `" + s.brief(condition.Span.Source()) + "`"}
	}
	if !model.DependsOn(flows, model.FromArgument) || !s.says.readable {
		return wait
	}
	// One of many listed values is an option, however odd its name. Fixture: listed-actions.py.
	const fewestOptions = 4
	isOption := len(condition.Matches) >= fewestOptions
	for _, match := range condition.Matches {
		if value := match.Value; !match.HasHoles() && !wait.blatant && isOdd(value) && (!isOption || isMagic(value)) && !s.says.mentions(value) {
			wait = trigger{when: "when an argument matches `" + s.brief(value) + "`", blatant: isMagic(value)}
		}
	}
	return wait
}

// countsUp reports whether a test has this outcome only once a counter has reached a fixed number, or every so often.
// The size of a collection is no counter: a cache is trimmed by it.
func countsUp(test *model.Expr, holds bool) bool {
	isNumber := func(e *model.Expr) bool { return e.Value().Is(model.OpNumber) }
	isCounter := func(e *model.Expr) bool {
		return !isNumber(e) && !e.Contains(func(part *model.Expr) bool { return part.Is(model.OpCall) || named("size")(part) || part.Name == "-" })
	}
	for term, holds := range test.Terms(holds) {
		left, right := term.Operand(0), term.Operand(1)
		if term.Is(model.OpLess) && holds {
			left, right = right, left
		}
		if (term.Is(model.OpLess) || term.Is(model.OpEqual) && holds) && isCounter(left) && isNumber(right) {
			return true
		}
	}
	return false
}

// readClock reports whether a test holds the clock against the calendar, and whether
// against a date that the definition does not give. A difference of times is an interval.
func (s *subject) readClock(condition *model.Condition) (calendar, dated bool) {
	for _, flow := range condition.Flows {
		clock := flow.Origin
		if clock.Kind != model.FromClock {
			continue
		}
		tests := slices.Clone(clock.Use.Tests)
		condition.Test.Walk(func(e *model.Expr) bool {
			if isComparison(e) && e.Has(func(part *model.Expr) bool { return part == clock.Expr }) {
				tests = append(tests, e)
			}
			return !isComparison(e)
		})
		for _, test := range tests {
			if !isComparison(test) || test.Has(func(e *model.Expr) bool { return e.Is(model.OpArithmetic) && e.Name == "-" }) {
				continue
			}
			calendar = calendar || test.Contains(named("calendar"))
			dated = dated || test.Has(func(e *model.Expr) bool {
				return slices.ContainsFunc(schema.Words(e.Name), func(word string) bool { return isDate(word) && !s.says.mentions(word) })
			})
		}
	}
	return calendar || dated, dated
}

func isComparison(e *model.Expr) bool {
	return e.Is(model.OpLess) || e.Is(model.OpEqual) || e.Is(model.OpIn)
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
	return lists()["magic"].HasAny(words) || isDunder(value) || strings.ContainsFunc(value, unicode.IsDigit) && len(value) > shortest+1 ||
		len(words) > 1 && (value == strings.ToUpper(value) || lists()["privileged"].HasAny(words))
}

// isMagic reports whether an odd value looks like a password, or the digest of one, and not like an option.
func isMagic(value string) bool {
	const shortestDigest = 32
	words := schema.Words(value)
	return lists()["magic"].HasAny(words) || isDunder(value) || value == strings.ToUpper(value) && lists()["privileged"].HasAny(words) ||
		len(value) >= shortestDigest && strings.Trim(value, "0123456789abcdef") == "" && strings.Trim(value, "0") != ""
}

func isDunder(value string) bool {
	return strings.HasPrefix(value, "__") && strings.HasSuffix(value, "__") && !lists()["dunder"][value]
}
