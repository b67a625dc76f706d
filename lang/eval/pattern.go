package eval

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// NewPattern returns a compiled regular expression.
func (m *Machine) NewPattern(source, flags string, span model.Span) *Value {
	object := m.NewObject(value.Pattern, span)
	object.Data = m.Patterns.Get(source, flags)
	return object.Value()
}
