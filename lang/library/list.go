package library

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func transformList(m *eval.Machine, name string, site *value.Site) *Value {
	v, span := site.Arg(0), site.Span
	callback := func(method string, collection, fn *Value) *Value {
		return m.CallMethod(listOf(m, span, collection), method, value.Positional(m.NewNative(span, func(args value.Args, at model.Span) *Value {
			if fn.Absent() {
				return args.At(0)
			}
			return m.Call(fn, value.Positional(args.At(0)), at)
		})), span)
	}
	switch name {
	case "of", "from":
		if fn := site.Arg(1); (fn.Is(value.Function) || value.IsAction(fn)) && name == "from" {
			return m.CallMethod(sized(m, v, span), "map", value.Positional(fn), span)
		}
		if key := site.Args.Keyword("key"); value.IsAction(key) {
			m.MaybeCall(key, span, m.AnyItem(v).Or(value.Any))
		}
		return listOf(m, span, v)
	case "reversed":
		return m.CallMethod(listOf(m, span, v), "reverse", value.Args{}, span)
	case "queue":
		// Code that is not followed may fill it too.
		queue := m.NewObject(value.List, span)
		queue.Rest.V = value.Any
		return queue.Value()
	case "push":
		if v.Is(value.List) {
			v.Obj.Loosen()
			m.Push(v.Obj, site.Arg(1))
		}
		return value.Undefined
	case "settled":
		return callback("map", v, m.NewNative(span, func(args value.Args, _ model.Span) *Value {
			return m.NewObject(value.Record, span).Put("status", value.AnyString).Put("value", args.At(0)).Put("reason", value.Any).Value()
		}))
	case "chain":
		return listOf(m, span, site.Args.List...)
	case "arguments":
		return m.NewList(span, slices.Clone(site.Args.List)...)
	case "sized":
		m.Repetition(v, span)
		return m.UnorderedCopy(value.Any, span)
	case "range":
		return rangeOf(m, site)
	case "enumerate":
		return m.Entries(listOf(m, span, v), eval.KeysAndValues, span)
	case "zip":
		return zip(m, site.Args.List, span)
	case "map":
		return callback("map", site.Arg(1), v)
	case "filter":
		return callback("filter", site.Arg(1), v)
	case "any":
		return anyOf(m, v, true)
	case "all":
		return m.Not(anyOf(m, v, false))
	case "item":
		if v.Is(value.List) && v.Obj.Certain() > 0 && site.Name.Last == "next" {
			return v.Obj.Items[0]
		}
		return value.Join(m.AnyItem(v), site.Args.Either(1, "default"))
	case "is":
		return v.Map(func(choice *Value) *Value { return m.IsBuiltinType(choice, "Array") })
	}
	return nil
}

func anyOf(m *eval.Machine, verdicts *Value, wanted bool) *Value {
	return m.AnyMatches(verdicts, model.Span{}, wanted, func(item, _ *Value) *Value { return item })
}

func listOf(m *eval.Machine, span model.Span, collections ...*Value) *Value {
	list := m.NewObject(value.List, span)
	for _, collection := range collections {
		m.Extend(list, collection)
		if collection.Is(value.List) {
			list.Data, _ = collection.Obj.Data.(*Value)
		}
	}
	return list.Value()
}

// sized returns the list that Array.from makes of a collection or of {length: n}.
func sized(m *eval.Machine, v *Value, span model.Span) *Value {
	if !v.Is(value.Record) {
		return listOf(m, span, v)
	}
	return rangeOf(m, &value.Site{Args: value.Positional(m.Attr(v, "length", span)), Span: span})
}

// rangeOf returns a range of numbers. The Data of one that is not unrolled is its bound.
func rangeOf(m *eval.Machine, site *value.Site) *Value {
	list := m.NewObject(value.List, site.Span)
	low, high := value.OfNumber(0), site.Arg(0)
	if len(site.Args.List) > 1 {
		low, high = high, site.Arg(1)
	}
	start, startKnown := low.Int()
	end, endKnown := high.Int()
	if rounds, _ := m.UnrollLimits(); startKnown && endKnown && end-start <= min(rounds, 64) && len(site.Args.List) < 3 {
		for n := start; n < end; n++ {
			m.Push(list, value.OfNumber(float64(n)))
		}
		return list.Value()
	}
	list.Loosen()
	list.Items, list.Data = []*Value{value.AnyNumber}, high
	if high.HasArgument() && m.InHandler() {
		m.Ledger.Sink(&ledger.Recording{Site: &value.Site{Name: m.Name("range"), Args: site.Args, Span: site.Span}}, model.ClassSize, high)
	}
	return list.Value()
}

func zip(m *eval.Machine, collections []*Value, span model.Span) *Value {
	pairs := m.NewObject(value.List, span)
	if len(collections) == 0 {
		return pairs.Value()
	}
	m.Each(collections[0], span, func(item, index *Value) {
		row := []*Value{item}
		for _, other := range collections[1:] {
			row = append(row, m.Index(listOf(m, span, other), index, span))
		}
		m.Push(pairs, m.NewList(span, row...))
	})
	return pairs.Value()
}
