package eval

import (
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Locals returns a value made of all the function's variables, each of which counts as used.
func (m *Machine) Locals() *Value {
	var all []*Value
	for i := range m.frame.slots {
		all = append(all, value.MarkUsed(m.frame.slots[i].V))
	}
	return value.Derive(value.Anything, 0, all...)
}
