package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func (m *Machine) bindParameters(fn *function, code *ir.Code, this *Value, args value.Args) {
	switch {
	case m.Traits().ExplicitReceiver:
		if this != nil {
			args.List = append([]*Value{this}, args.List...)
		}
		if fn.frame.isClass {
			m.frame.this = args.At(0)
		}
	case !fn.code.Arrow:
		m.frame.this = this
	}
	if code.Arguments != nil {
		m.assign(code.Arguments, m.NewList(m.Span(fn.code.Pos), slices.Clone(args.List)...))
	}
	if code.Self != nil {
		self := m.NewObject(value.Function, m.Span(fn.code.Pos))
		self.Data = fn
		m.assign(code.Self, self.Value())
	}
	for i := range code.Params {
		param := &code.Params[i]
		v := m.argumentFor(code.Params, i, args)
		switch {
		case param.Default != nil && v == nil:
			v = m.eval(param.Default)
			v = m.models.Default(nil, v).Or(v)
		case param.Default != nil && m.Traits().HasUndefined:
			v = m.orDefault(v, param.Default)
		case v == nil && !m.Traits().HasUndefined:
			v = value.Any
		case v == nil:
			v = value.Undefined
		}
		if param.Type != nil && param.Kind < ir.RestList {
			v = m.typed(v, param.Type)
		}
		m.assign(param.Target, v)
	}
}

// argumentFor returns what a call gives for one parameter, or nil.
func (m *Machine) argumentFor(params []ir.Param, i int, args value.Args) *Value {
	param := &params[i]
	span := m.Span(param.Pos)
	switch param.Kind {
	case ir.RestList:
		rest := m.NewList(span, slices.Clone(args.List[min(i, len(args.List)):])...)
		if args.More != nil {
			rest.Obj.Loosen()
			rest.Obj.Items = append(rest.Obj.Items, args.More)
		}
		return rest
	case ir.RestDict:
		rest := m.NewObject(value.Dict, span)
		for _, keyword := range args.Keywords {
			if !slices.ContainsFunc(params, func(p ir.Param) bool { return p.Name == keyword.Name && p.Kind < ir.RestList }) {
				m.SetField(rest, keyword.Name, value.OfString(keyword.Name, keyword.Span), keyword.Value, false)
			}
		}
		if args.MoreKeywords != nil {
			m.CopyFields(rest, args.MoreKeywords)
		}
		return rest.Value()
	case ir.Positional:
		if i < len(args.List) {
			return args.List[i]
		}
	case ir.KeywordOnly:
	}
	if v := args.Keyword(param.Name); v != nil {
		return v.Filter(func(choice *Value) bool { return choice != value.Missing })
	}
	if more := args.MoreKeywords; more != nil && (param.Default == nil || m.offers(more, param.Name)) {
		return m.Index(more, value.OfString(param.Name, span), span)
	}
	if param.Default != nil && args.More != nil && !args.More.HasArgument() && !m.Traits().HasUndefined {
		return m.WithFallback(args.More, m.eval(param.Default))
	}
	return args.More
}
