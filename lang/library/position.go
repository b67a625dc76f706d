package library

import (
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// valuesAt returns the values in some positions of a call.
func valuesAt(m *eval.Machine, site *value.Site, positions calls.Positions) []*Value {
	var found []*Value
	for _, places := range positions {
		for _, place := range places {
			if values := valuesIn(m, site.Recv, site.Callee, site.Args, place); len(values) > 0 {
				found = append(found, values...)
				break
			}
		}
	}
	return found
}

// valueAt returns the first value in some positions of a call, or nil.
func valueAt(m *eval.Machine, site *value.Site, positions calls.Positions) *Value {
	if found := valuesAt(m, site, positions); len(found) > 0 {
		return found[0]
	}
	return nil
}

func valuesIn(m *eval.Machine, recv, callee *Value, args value.Args, place calls.Place) []*Value {
	switch {
	case place.Earlier:
		return earlierValues(m, callee, place)
	case place.All:
		return args.Values()
	case place.Onwards:
		return args.List[min(place.Index, len(args.List)):]
	}
	v := valueIn(m, recv, args, place).Present()
	if v == nil || v.Is(value.Function) {
		return nil
	}
	return []*Value{v}
}

// valueIn returns the one value in a place, with its choice of being absent, or nil.
func valueIn(m *eval.Machine, recv *Value, args value.Args, place calls.Place) (v *Value) {
	switch {
	case place.Self:
		v = recv
	case place.Keyword != "":
		v = args.Keyword(place.Keyword)
	default:
		v = args.At(place.Index)
	}
	for _, name := range place.Fields {
		if v == nil {
			break
		}
		v = v.Map(func(choice *Value) *Value { return optionOf(m, choice, name) })
	}
	return v
}

// earlierValues looks for a place in the calls that made a value.
func earlierValues(m *eval.Machine, v *Value, place calls.Place) []*Value {
	place.Earlier = false
	for depth := 0; v != nil && v.Made != nil && depth < eval.MaxDepth; v, depth = v.Made.From, depth+1 {
		if !v.Made.Call {
			continue
		}
		var recv *Value
		if callee := v.Made.From; callee != nil && callee.Made != nil {
			recv = callee.Made.From
		}
		if found := valuesIn(m, recv, nil, v.Made.Args, place); len(found) > 0 {
			return found
		}
	}
	return nil
}

// optionOf returns a field of an options object, or an argument that made a library's value, or nil.
func optionOf(m *eval.Machine, v *Value, name string) *Value {
	index := value.ParseNumber(name)
	i, numbered := index.Int()
	switch {
	case v.Is(value.List) && numbered:
		return m.ListItem(v.Obj, index)
	case v.Kind == value.Ref && v.Obj.Kind <= value.Dict:
		if field := v.Obj.Find(name); field != nil {
			return m.Follow(field.V, v, v.Obj.Span)
		}
	case v.IsLibrary() && v.Made != nil && v.Made.Call && v.Hint != value.AString:
		if v.Made.Fields != nil && v.Made.Fields.Get(name) != nil {
			return v.Made.Fields.Get(name)
		}
		if numbered || name == "url" && v.Name.Text == "Request()" {
			return v.Made.Args.At(i)
		}
		return v.Made.Args.Keyword(name)
	}
	return nil
}
