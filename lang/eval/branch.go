package eval

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A change is a cell and a value of it: the old one on the trail, the new one in an arm.
type change struct {
	cell *value.Cell
	v    *Value
	// local marks a variable of the function being run, and field a cell that may be missing.
	local, field bool
}

// A condition is a test that the path has passed.
type condition struct {
	outer   *condition
	depth   int
	born    int32
	span    model.Span
	test    *Value
	holds   bool
	rejects bool
	matches []*Value
	// exported is its form in the model, once an effect has needed it.
	exported *model.Condition
}

func (c *condition) level() int {
	if c == nil {
		return 0
	}
	return c.depth
}

// An arm is how one alternative ended.
type arm struct {
	path
	exit    exit
	changes []change
	result  *Value
}

func (m *Machine) write(c change) {
	m.touch(c.cell)
	if c.cell.Born < m.epoch {
		m.trail = append(m.trail, change{c.cell, c.cell.V, c.local, c.field})
	}
	c.cell.V = c.v
}

// meet returns what is known where two paths join.
func (p path) meet(other path) path {
	a, b := p.conditions, other.conditions
	var mine, theirs *condition
	for a != b {
		if a.level() >= b.level() {
			mine, a = a, a.outer
		} else {
			theirs, b = b, b.outer
		}
	}
	switch {
	case p.facts == other.facts || mine == nil || theirs == nil || mine.test != theirs.test:
	case isOperators(mine.test):
		return path{p.facts.MeetOptional(other.facts), a}
	case len(mine.test.Taints) == 1 && mine.test.Taints[0].Source.Origin != nil && mine.test.Taints[0].Source.IsArgument():
		chooser := mine.test.Taints[0].Source
		return path{p.facts.ChosenBy(chooser).Meet(other.facts.ChosenBy(chooser)), a}
	}
	return path{p.facts.Meet(other.facts), a}
}

// isOperators reports whether a test's outcome is up to the operator, and its default is not known.
func isOperators(test *Value) bool {
	return test.Usual == nil && !slices.ContainsFunc(test.Taints, func(t *value.Taint) bool {
		return t.Source.IsArgument() || t.Source.Origin.Kind == model.FromError
	})
}

// attempt runs body, and then undoes what it did to the cells and the path.
func (m *Machine) attempt(body func() *Value) arm {
	before, epoch, mark := m.path, m.epoch, len(m.trail)
	m.clock++
	m.epoch = m.clock
	result := body()
	ended := arm{m.path, m.exit, m.undo(mark), result}
	m.path, m.epoch = before, epoch
	if m.exit != aborted {
		m.exit = running
	}
	return ended
}

// undo rolls the trail back to a mark, and returns the last value of each cell.
func (m *Machine) undo(mark int) []change {
	if len(m.trail) == mark {
		return nil
	}
	m.clock++
	changes := make([]change, 0, len(m.trail)-mark)
	for _, old := range slices.Backward(m.trail[mark:]) {
		if old.cell.Merged != m.clock {
			old.cell.Merged = m.clock
			changes = append(changes, change{old.cell, old.cell.V, old.local, old.field})
		}
		old.cell.V = old.v
	}
	m.steps += len(changes)
	m.trail = m.trail[:mark]
	return changes
}

// assume narrows the path to one outcome of a test.
func (m *Machine) assume(test *Value, holds bool, span model.Span) *condition {
	outcome := m.outcome(test, holds)
	m.facts = m.facts.And(outcome.Facts)
	m.conditions = &condition{
		outer: m.conditions, depth: m.conditions.level() + 1, born: m.clock,
		span: span, test: test, holds: holds, matches: outcome.Matches,
	}
	return m.conditions
}

// Branch runs the arm that a test selects, or both and merges them. The arms may return nil.
func (m *Machine) Branch(test *Value, span model.Span, then, otherwise func() *Value) *Value {
	canHold, canFail := m.Truth(test)
	if m.exit != running {
		return nil
	}
	if canHold != canFail && !m.isForced() {
		m.facts = m.facts.And(m.outcome(test, canHold).Facts)
		if canHold {
			return then()
		}
		return otherwise()
	}
	var held, failed *condition
	started := m.clock
	var assumed *value.Facts
	a := m.attempt(func() *Value {
		held = m.assume(test, true, span)
		assumed = m.facts
		m.recall(held)
		return then()
	})
	if a.facts != assumed {
		m.remember(held, a)
	}
	b := m.attempt(func() *Value { failed = m.assume(test, false, span); return otherwise() })
	held.reject(a.exit == running && b.exit >= returned)
	failed.reject(b.exit == running && a.exit >= returned)
	if a.result != nil && b.result != nil && m.run.handler && a.facts != b.facts {
		return m.mergeResults(a, b, started)
	}
	return m.merge(a, b)
}

func (c *condition) reject(rejects bool) {
	c.rejects = rejects
	if c.exported != nil {
		c.exported.Rejects = rejects
	}
}

// Nothing is an arm that does nothing.
func Nothing() *Value { return nil }

// Optionally runs code that may or may not run, with no test to say which.
func (m *Machine) Optionally(body func() *Value) *Value {
	if m.exit != running {
		return nil
	}
	return m.merge(m.attempt(body), arm{path: m.path})
}

// eachOf runs body for each choice of v, as alternatives.
func (m *Machine) eachOf(v *Value, body func(choice *Value) *Value) *Value {
	if v.Kind != value.Union {
		return body(v)
	}
	arms := make([]arm, 0, len(v.Parts))
	for _, choice := range v.Parts {
		arms = append(arms, m.attempt(func() *Value { return value.WithProvenance(choice, body(choice)) }))
	}
	return m.merge(arms...)
}

// merge goes on from the ends of several arms, and returns their joined result.
func (m *Machine) merge(arms ...arm) *Value {
	if m.exit == aborted {
		return nil
	}
	before := m.path
	results := make([]*Value, 0, 4)
	live := 0
	m.exit = thrown
	for i := range arms {
		a := &arms[i]
		m.exit = min(m.exit, a.exit)
		if a.exit != running {
			continue
		}
		if live++; live == 1 {
			m.path = a.path
		} else {
			m.path = m.meet(a.path)
		}
		if a.result != nil {
			results = append(results, m.seal(a.result, a.path, before))
		}
	}
	m.mergeCells(arms, before, live)
	return value.JoinAll(results)
}

// mergeCells gives each cell the join of its values in the arms that go on.
// What an arm wrote before it left may still be seen, by the caller, a handler
// of exceptions or the code after a loop, so that is joined in too.
func (m *Machine) mergeCells(arms []arm, before path, live int) {
	m.clock++
	var merged []change
	for i := range arms {
		for _, c := range arms[i].changes {
			if c.cell.Merged != m.clock {
				c.cell.Merged = m.clock
				merged = append(merged, c)
			}
		}
	}
	if len(merged) == 0 {
		return
	}
	written := make([]*Value, len(merged))
	// Merged is borrowed to hold each cell's index, as a negative number.
	for i := range merged {
		merged[i].cell.Merged, merged[i].v = -int32(i)-1, nil
	}
	for i := range arms {
		a := &arms[i]
		clear(written)
		for _, c := range a.changes {
			written[-c.cell.Merged-1] = c.v
		}
		for j := range merged {
			merged[j].v = value.Join(merged[j].v, m.contribution(a, merged[j], written[j], before, live))
		}
	}
	for _, c := range merged {
		if c.v != nil && len(c.v.Parts) > fewChoices && m.IsShared(c.cell) {
			c.v = withoutTwins(c.v, c.cell.V)
		}
		if c.v != nil && c.v != c.cell.V {
			m.write(c)
		}
	}
}

const fewChoices = 6

// withoutTwins leaves out of a join each new instance that was made where an old one in it
// was. A singleton that is made on first use would otherwise be made again by every use.
func withoutTwins(joined, old *Value) *Value {
	return joined.Filter(func(choice *Value) bool {
		isTwin := func(known *Value) bool {
			return known.Is(value.Record) && known.Obj.Span == choice.Obj.Span && slices.Contains(joined.Parts, known)
		}
		return !choice.Is(value.Record) || slices.Contains(old.Choices(), choice) || !slices.ContainsFunc(old.Choices(), isTwin) || value.HoldsArgument(choice)
	})
}

// contribution is what one arm adds to a cell, or nil.
func (m *Machine) contribution(a *arm, c change, written *Value, before path, live int) *Value {
	switch {
	case a.exit == running && written == nil && c.cell.V == nil && c.field:
		return value.Missing
	case a.exit == running && live == 1:
		return written.Or(c.cell.V)
	case a.exit == running:
		return m.seal(written.Or(c.cell.V), a.path, before)
	case c.local && c.cell.V != nil && (a.exit == returned || a.exit == thrown && m.tries == 0):
		return nil
	case written == nil && live == 0:
		return c.cell.V
	}
	return m.seal(written, a.path, before)
}

// IsOnWindows reports whether the path is that for Windows, whose shell expands no command between double quotes.
func (m *Machine) IsOnWindows() bool {
	for c := m.conditions; c.level() > m.call.entered.conditions.level(); c = c.outer {
		test := strings.ToLower(c.span.Source())
		if slices.ContainsFunc([]string{"win32", "windows", `"nt"`, "'nt'"}, func(mark string) bool { return strings.Contains(test, mark) }) {
			return c.holds != (strings.Contains(test, "!") || strings.HasPrefix(test, "not "))
		}
	}
	return false
}
