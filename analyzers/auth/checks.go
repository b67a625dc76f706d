package auth

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// A check is a test that the engine has reached, with what its structure shows.
type check struct {
	*model.Check
	// test and arms are the words in its test, and in how its arms end.
	test, arms words
}

// words are those of the fields, constants and library names in some code. The
// author's names for variables and functions are never among them.
type words []string

func (w words) has(section string) bool { return vocabulary()[section].HasAny(w) }

func wordsOf(code ...*model.Expr) (all words) {
	for _, e := range code {
		shows(e, func(part *model.Expr) bool {
			const longest = 200 // bytes of a constant
			if part.Name != "" {
				all = append(schema.AppendWords(all, part.Name[:min(len(part.Name), longest)]), "") // two names make no pair of words
			}
			return false
		})
	}
	return all
}

// shows reports whether a part of some code matches, or a part of what a variable or an own function in it stands for.
// What a library was given to make such a value is left out: a test of a reply is not about the request.
func shows(code *model.Expr, match func(*model.Expr) bool) bool {
	for term := range code.Terms(true) {
		if term.Contains(func(part *model.Expr) bool {
			value := part.Value()
			if value == part || value.Is(model.OpCall) && !strings.HasPrefix(value.Name, "?.") {
				return match(part) || value != part && match(value)
			}
			return match(part) || !value.Is(model.OpFunction) && value.Contains(match)
		}) {
			return true
		}
	}
	return false
}

// withHelpers adds the last statements of the program's own functions that some statements call, since refusals are often shared.
func withHelpers(statements []*model.Expr) []*model.Expr {
	all := slices.Clone(statements)
	for _, call := range statements {
		if call.Is(model.OpReturn) {
			call = call.Operand(0)
		}
		if helper := call.Operand(0).Value(); call.Is(model.OpCall) && helper.Is(model.OpFunction) {
			all = append(all, helper.Operands...)
		}
	}
	return all
}

func isOp(op model.Op) func(*model.Expr) bool { return func(e *model.Expr) bool { return e.Op == op } }

// isEntry returns a test for a keyword argument or a key that has one of the names, and is not null.
func isEntry(names ...string) func(*model.Expr) bool {
	return func(e *model.Expr) bool {
		return e.Is(model.OpEntry) && slices.Contains(names, e.Name) && !e.Operand(0).Value().Is(model.OpNull)
	}
}

// asksIfPresent reports whether a term of a test only asks if a value is there.
func asksIfPresent(test, term *model.Expr) bool {
	switch term.Op {
	case model.OpEqual:
		return slices.ContainsFunc(term.Operands, func(side *model.Expr) bool {
			return side.Is(model.OpNull) || side.Is(model.OpString) && side.Name == ""
		})
	case model.OpCall:
		// A call that was made earlier fetched the value, unless it is known to give a verdict.
		isInTest := test.Contains(func(e *model.Expr) bool { return e == term })
		return vocabulary()["accessor"][term.Method()] || !isInTest && !vocabulary()["predicate"][term.Method()]
	}
	return term.Op != model.OpLess && term.Op != model.OpIn && term.Op != model.OpTypeTest
}

// isPresenceTest reports whether a whole test only asks if values are there.
func isPresenceTest(test *model.Expr) bool {
	for term := range test.Terms(true) {
		if !asksIfPresent(test, term) {
			return false
		}
	}
	return true
}

// throws reports whether an arm raises an error.
func (c *check) throws() bool {
	return slices.ContainsFunc(c.Arms, func(arm *model.Expr) bool { return arm.Is(model.OpThrow) })
}

// refuses reports whether an arm raises an error, returns one or says no.
func (c *check) refuses() bool { return c.throws() || c.arms.has("refusing") }

// A checkKey is the same for the checks that several handlers make alike.
type checkKey struct {
	span    model.Span
	decided bool
	flows   int
	// request names the last part of the request that is tested.
	request string
}

func keyOf(c *model.Check) checkKey {
	key := checkKey{span: c.Span, decided: c.Decided, flows: len(c.Flows)}
	for _, flow := range c.Flows {
		if flow.Origin.Kind == model.FromRequest {
			key.request = flow.Origin.Name
		}
	}
	return key
}

// readChecks gives each unit its checks, and the server each kind of them once. Handlers share most of theirs.
func (s *server) readChecks() {
	read, known := map[model.Span]*check{}, map[checkKey]bool{}
	for _, u := range s.units {
		for _, reached := range u.Checks {
			if read[reached.Span] == nil {
				read[reached.Span] = &check{test: wordsOf(reached.Test), arms: wordsOf(withHelpers(reached.Arms)...)}
			}
			c := &check{reached, read[reached.Span].test, read[reached.Span].arms}
			u.checks = append(u.checks, c)
			if key := keyOf(reached); !known[key] {
				known[key], s.checks = true, append(s.checks, c)
			}
		}
	}
}

// firstCheck returns the first test in any unit that fits, or nowhere.
func (s *server) firstCheck(fits func(*check) bool) (at model.Span) {
	if i := slices.IndexFunc(s.checks, func(c *check) bool { return s.owns(c.Span) && fits(c) }); i >= 0 {
		return s.checks[i].Span
	}
	return at
}
