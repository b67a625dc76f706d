package value

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
)

// IsAction reports whether a value, which may be nil, is a library's function that has an effect, such as os.system.
func IsAction(v *Value) bool {
	if !v.IsLibrary() || v.Name.Called || len(v.Taints) > 0 || !v.Name.Listed() {
		return false
	}
	effect := v.Name.Row().Effect
	return effect != "" && effect != "none" && effect != "env"
}

// A Site is a call of something outside the audited source.
type Site struct {
	Name *calls.Name
	// Callee is what is called, and Recv the value whose method it is, or nil.
	Callee, Recv *Value
	Args         Args
	Span         model.Span
	Decorator    bool
	Tagged       bool
}

// Subject returns what a call works on: its receiver where that is data, else its first argument.
func (site *Site) Subject() *Value {
	if recv := site.Recv; recv != nil && (recv.Kind != Unknown || recv.Name == nil || recv.Name.Instance || !recv.Name.Resolved()) {
		return recv
	}
	return site.Arg(0)
}

// Arg returns a positional argument, the first keyword in place of the first, or Undefined.
func (site *Site) Arg(i int) *Value {
	if i == 0 && len(site.Args.List) == 0 && len(site.Args.Keywords) > 0 {
		return site.Args.Keywords[0].Value
	}
	return site.Args.At(i).Or(Undefined)
}

// IsJSON reports whether a value is the JSON text of its first argument.
func IsJSON(v *Value) bool {
	if !v.IsLibrary() || !v.Name.Called || v.Made == nil || v.Made.From.Name == nil {
		return false
	}
	row := v.Made.From.Name.Row()
	return row != nil && row.Gives == "text:json"
}
