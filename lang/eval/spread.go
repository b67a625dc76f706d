package eval

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// argumentsOf is the last step before a call is made.
func (m *Machine) argumentsOf(e *ir.Call) value.Args {
	args := m.evalArgs(e.Args)
	m.visit(e.End)
	return args
}

func (m *Machine) evalArgs(nodes []ir.Arg) value.Args {
	args := value.Args{List: make([]*Value, 0, len(nodes))}
	for i := range nodes {
		node := &nodes[i]
		v := m.eval(node.Value)
		switch {
		case node.Name != "":
			args.Keywords = append(args.Keywords, value.Keyword{Name: node.Name, Span: m.Span(node.NamePos), Value: v})
		case node.Spread:
			m.SpreadList(&args, v)
		case node.SpreadDict:
			m.SpreadKeywords(&args, v)
		default:
			args.List = append(args.List, v)
		}
	}
	return args
}

// SpreadList adds the items of v to a call's positional arguments.
func (m *Machine) SpreadList(args *value.Args, v *Value) {
	items, certain := m.Items(v)
	args.List = append(args.List, items...)
	if certain < len(items) {
		args.More = items[len(items)-1]
	}
}

// AsKeywords returns the arguments of a call f(**v).
func (m *Machine) AsKeywords(v *Value) (args value.Args) {
	m.SpreadKeywords(&args, v)
	return args
}

// SpreadKeywords adds the fields of v to a call's keywords.
func (m *Machine) SpreadKeywords(args *value.Args, v *Value) {
	all := m.NewObject(value.Dict, model.Span{})
	m.CopyFields(all, v)
	for _, field := range all.Fields {
		keyword := value.Keyword{Name: field.Name, Value: field.V}
		if field.Key != nil && field.Key.Text != nil {
			keyword.Span = field.Key.Text.Span
		}
		args.Keywords = append(args.Keywords, keyword)
	}
	args.MoreKeywords = value.Join(args.MoreKeywords, value.JoinAll(all.Bases))
	if all.Rest.V != nil {
		args.MoreKeywords = value.Join(args.MoreKeywords, value.Derive(value.Anything, 0, all.Rest.V))
	}
}
