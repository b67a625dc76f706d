package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A witness shows the ledger the state of a machine.
type witness struct{ *Machine }

func (w witness) Here() model.Call {
	m := w.Machine
	return model.Call{
		Deferred: m.run.deferred, Conditions: m.exportConditions(), Loops: m.exportLoops(), Via: m.via(), Wrapper: m.inWrapper(),
		Catches: m.exportCatches(), Recovering: m.catching > m.run.catchingBefore,
	}
}

func (w witness) Via() []model.Span { return w.via() }

func (w witness) AllArguments() *model.Origin { return w.argumentOrigin("[]", model.Span{}) }

func (witness) DeclaredFields(class *Value) (names []string) {
	for _, member := range declaredMembers(class) {
		names = append(names, member.Name)
	}
	return names
}

func (m *Machine) stackDepth() int {
	depth := 0
	for stack := m.call.stack; stack != nil; stack = stack.Prev {
		depth++
	}
	return depth
}

// via returns the calls in progress, outermost first.
func (m *Machine) via() []model.Span {
	spans := make([]model.Span, m.stackDepth())
	for i, stack := len(spans)-1, m.call.stack; stack != nil; i, stack = i-1, stack.Prev {
		spans[i] = stack.Span
	}
	return spans
}

func (m *Machine) exportConditions() []*model.Condition {
	const maxConditions = 64
	all := make([]*model.Condition, 0, min(m.conditions.level(), maxConditions))
	for c := m.conditions; c != nil && len(all) < maxConditions; c = c.outer {
		if c.exported == nil {
			c.exported = &model.Condition{Span: c.span, Holds: c.holds, Rejects: c.rejects, Flows: m.Ledger.Flows(c.test.Taints)}
			if usual := c.test.Usual; usual != nil && value.IsSetting(c.test) {
				usuallyHolds, _ := m.Truth(usual)
				c.exported.Usual, c.exported.OptIn = usuallyHolds == c.holds, usuallyHolds != c.holds
			}
			for _, match := range c.matches {
				c.exported.Matches = append(c.exported.Matches, match.Render())
			}
		}
		all = append(all, c.exported)
	}
	slices.Reverse(all)
	return all
}

func (m *Machine) exportLoops() []*model.Loop {
	var all []*model.Loop
	for l := m.loops; l != nil; l = l.outer {
		all = append(all, m.exportLoop(l))
	}
	slices.Reverse(all)
	return all
}

func (m *Machine) exportLoop(l *loop) *model.Loop {
	if l.exported == nil {
		l.exported = &model.Loop{Span: l.span}
		if l.bound != nil {
			l.exported.Bound = m.Ledger.Flows(l.bound.Taints)
		}
	}
	return l.exported
}

// exportCatches returns the handlers around the code being run, innermost first.
func (m *Machine) exportCatches() []model.Catch {
	var all []model.Catch
	for _, enclosing := range slices.Backward(m.catches[m.run.catchesBefore:]) {
		for i := range enclosing.try.Catches {
			handler := &enclosing.try.Catches[i]
			span := func(pos ir.Pos) model.Span {
				return model.Span{File: enclosing.file, Start: int(pos.Start), End: int(pos.End)}
			}
			catch := model.Catch{Span: span(handler.Pos), Rethrows: rethrows(handler.Body, handler.Target)}
			if handler.Type != nil {
				catch.Type = span(handler.Type.Range()).Source()
			}
			all = append(all, catch)
		}
	}
	return all
}
