package eval

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// notePatch keeps a function that is put on the prototype of a built-in type.
// Those of a bundle are its libraries' polyfills, which do what the built-in method does.
func (m *Machine) notePatch(target *Value, name string, v *Value, span model.Span) {
	if target.Name.Imported || target.Name.Last != m.Traits().Prototype || !HasCode(v) || span.File == nil || IsBundle(span.File) {
		return
	}
	if m.patches == nil {
		m.patches = map[string]*Value{}
	}
	m.patches[name] = v
}

// runPatch calls the patch that a method of this name may be. Which built-in type a value has is seldom known.
func (m *Machine) runPatch(recv *Value, name string, args value.Args, span model.Span) {
	patch := m.patches[name]
	if patch == nil || IsActive(patch) || recv.IsLibrary() && !recv.Name.Instance || recv.Kind == value.Ref && recv.Obj.Kind != value.List {
		return
	}
	m.Optionally(func() *Value { return m.CallFunction(patch.Obj, recv, args, span) })
}
