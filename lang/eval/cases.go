package eval

import (
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A tool with an action argument often checks the other arguments under one test
// of the action, and uses them under a second. What the first arm proved is kept for the second.

// A checkedCase is what was proved where an argument equals a constant.
type checkedCase struct {
	condition *condition
	facts     *value.Facts
}

// isCase reports whether a condition is that one argument equals one constant.
func (c *condition) isCase() bool {
	return len(c.matches) == 1 && c.matches[0].Kind == value.Literal && len(c.test.Taints) == 1 && c.test.Taints[0].Source.IsArgument()
}

// remember keeps what the arm under a condition has proved.
func (m *Machine) remember(c *condition, a arm) {
	const maxCases = 16
	if c.isCase() && a.exit == running && len(m.run.cases) < maxCases && a.facts.HasNewCheck(m.facts) {
		m.run.cases = append(m.run.cases, checkedCase{c, a.facts.Since(m.facts).Proved()})
	}
}

// recall adds what was proved under the same condition, on the way to this one.
func (m *Machine) recall(c *condition) {
	for _, known := range m.run.cases {
		earlier := known.condition
		if !c.isCase() || earlier.test.Taints[0].Source != c.test.Taints[0].Source || earlier.matches[0].Text.Value != c.matches[0].Text.Value {
			continue
		}
		outer := c.outer
		for outer.level() > earlier.outer.level() {
			outer = outer.outer
		}
		if outer == earlier.outer {
			m.facts = m.facts.And(known.facts)
		}
	}
}
