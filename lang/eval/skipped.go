package eval

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// A Skipped is an arm that discovery did not take, because its test seemed to be decided, or a loop that seemed to have no items.
type Skipped struct {
	Span  model.Span
	body  []ir.Node
	frame *frame
}

// noteSkipped keeps the arm that a decided test leaves out.
func (m *Machine) noteSkipped(node ir.Node, test *Value, then, otherwise []ir.Node) {
	canHold, canFail := m.Truth(test)
	body := then
	if canHold {
		body = otherwise
	}
	if _, literal := node.(*ir.Bool); !literal && canHold != canFail && len(body) > 0 {
		m.skip(body[0], ir.Pos{Start: body[0].Range().Start, End: body[len(body)-1].Range().End}, body)
	}
}

// noteSkippedLoop keeps a loop whose collection seemed empty, to be run over an unknown one.
func (m *Machine) noteSkippedLoop(s *ir.ForEach) {
	if !m.skipped[s] {
		unknown := *s
		unknown.X = &ir.Unknown{Pos: s.X.Range()}
		m.skip(s, s.Pos, []ir.Node{&unknown})
	}
}

func (m *Machine) skip(key ir.Node, pos ir.Pos, body []ir.Node) {
	if !m.Ledger.Quiet && !m.skipped[key] {
		m.skipped[key] = true
		m.Skipped = append(m.Skipped, Skipped{m.Span(pos), body, m.frame})
	}
}

// noteSkippedOperand does the same for "test and operand" and "test or operand",
// which is how a minifier writes an if statement.
func (m *Machine) noteSkippedOperand(e *ir.Binary, test *Value) {
	switch e.Y.(type) {
	case *ir.Call, *ir.Seq:
		if operand := []ir.Node{e.Y}; e.Op == ir.And {
			m.noteSkipped(e.X, test, operand, nil)
		} else {
			m.noteSkipped(e.X, test, nil, operand)
		}
	}
}

// Force runs an arm that was skipped, with the variables that it would have had.
func (m *Machine) Force(arm Skipped, phase Phase) {
	m.Do(arm.frame.module, arm.Span, phase, func() {
		m.frame = arm.frame
		m.Optionally(func() *Value { return m.exec(arm.body) })
	})
}
