package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func (m *Machine) transformList(name string, site *Site) *Value {
	v, span := site.arg(0), site.Span
	callback := func(method string, collection, fn *Value) *Value {
		return m.callMethod(m.listOf(span, collection), method, value.Positional(m.NewNative(span, func(args value.Args, at model.Span) *Value {
			if fn.Absent() {
				return args.At(0)
			}
			return m.Call(fn, value.Positional(args.At(0)), at)
		})), span)
	}
	switch name {
	case "of":
		if fn := site.arg(1); (fn.Is(value.Function) || isAction(fn)) && !m.Python() {
			return m.callMethod(m.sized(v, span), "map", value.Positional(fn), span)
		}
		if key := site.Args.Keyword("key"); isAction(key) {
			m.maybeCall(key, span, m.anyItem(v).Or(value.Any))
		}
		return m.listOf(span, v)
	case "queue":
		// Code that is not followed may fill it too.
		queue := m.NewObject(value.List, span)
		queue.Rest.V = value.Any
		return queue.Value()
	case "push":
		if v.Is(value.List) {
			v.Obj.Loosen()
			m.push(v.Obj, site.arg(1))
		}
		return value.Undefined
	case "settled":
		return callback("map", v, m.NewNative(span, func(args value.Args, _ model.Span) *Value {
			return m.NewObject(value.Record, span).Put("status", value.AnyString).Put("value", args.At(0)).Put("reason", value.Any).Value()
		}))
	case "chain":
		return m.listOf(span, site.Args.List...)
	case "arguments":
		return m.NewList(span, slices.Clone(site.Args.List)...)
	case "sized":
		m.repetition(v, span)
		return m.loose(value.Any, span)
	case "range":
		return m.rangeOf(site)
	case "enumerate":
		return m.entries(m.listOf(span, v), keysAndValues, span)
	case "zip":
		return m.zip(site.Args.List, span)
	case "map":
		return callback("map", site.arg(1), v)
	case "filter":
		return callback("filter", site.arg(1), v)
	case "any":
		return m.anyOf(v, true)
	case "all":
		return m.not(m.anyOf(v, false))
	case "item":
		if v.Is(value.List) && v.Obj.Certain() > 0 && site.Name.Last == "next" {
			return v.Obj.Items[0]
		}
		return value.Join(m.anyItem(v), site.Args.Either(1, "default"))
	case "is":
		return v.Map(func(choice *Value) *Value { return m.isBuiltinType(choice, "Array") })
	}
	return nil
}

func (m *Machine) anyOf(verdicts *Value, wanted bool) *Value {
	return m.some(verdicts, model.Span{}, wanted, func(item, _ *Value) *Value { return item })
}

func (m *Machine) listOf(span model.Span, collections ...*Value) *Value {
	list := m.NewObject(value.List, span)
	for _, collection := range collections {
		m.extend(list, collection)
		if collection.Is(value.List) {
			list.Data, _ = collection.Obj.Data.(*Value)
		}
	}
	return list.Value()
}

// sized returns the list that Array.from makes of a collection or of {length: n}.
func (m *Machine) sized(v *Value, span model.Span) *Value {
	if !v.Is(value.Record) {
		return m.listOf(span, v)
	}
	return m.rangeOf(&Site{Args: value.Positional(m.attribute(v, "length", span)), Span: span})
}

// rangeOf returns a range of numbers. The Data of one that is not unrolled is its bound.
func (m *Machine) rangeOf(site *Site) *Value {
	list := m.NewObject(value.List, site.Span)
	low, high := value.OfNumber(0), site.arg(0)
	if len(site.Args.List) > 1 {
		low, high = high, site.arg(1)
	}
	start, startKnown := low.Int()
	end, endKnown := high.Int()
	if rounds, _ := m.unrollLimits(); startKnown && endKnown && end-start <= min(rounds, 64) && len(site.Args.List) < 3 {
		for n := start; n < end; n++ {
			m.push(list, value.OfNumber(float64(n)))
		}
		return list.Value()
	}
	list.Loosen()
	list.Items, list.Data = []*Value{value.AnyNumber}, high
	if high.HasArgument() && m.run.handler {
		m.recordSink(&recording{site: &Site{Name: m.Name("range"), Args: site.Args, Span: site.Span}}, model.ClassSize, high)
	}
	return list.Value()
}

func (m *Machine) zip(collections []*Value, span model.Span) *Value {
	pairs := m.NewObject(value.List, span)
	if len(collections) == 0 {
		return pairs.Value()
	}
	m.each(collections[0], span, func(item, index *Value) {
		row := []*Value{item}
		for _, other := range collections[1:] {
			row = append(row, m.index(m.listOf(span, other), index, span))
		}
		m.push(pairs, m.NewList(span, row...))
	})
	return pairs.Value()
}

func (m *Machine) transformObject(name string, site *Site) *Value {
	v, span := site.arg(0), site.Span
	switch name {
	case "keys":
		return m.entries(v, keysOnly, span)
	case "values":
		return m.entries(v, valuesOnly, span)
	case "entries":
		return m.entries(v, keysAndValues, span)
	case "from-entries":
		return m.fromPairs(v, value.Record, span)
	case "dict":
		return m.newDict(site)
	case "empty-dict":
		return m.NewObject(value.Dict, span).Value()
	case "namespace":
		record := m.NewObject(value.Record, span)
		m.copyFields(record, m.newDict(site))
		return record.Value()
	case "copy":
		return m.copyOf(site.subject(), span)
	case "assign":
		for i := 1; v.Kind == value.Ref && i < len(site.Args.List); i++ {
			m.copyFields(v.Obj, site.Args.List[i])
		}
		return v
	case "create":
		object := m.NewObject(value.Record, span)
		object.Bases = v.Present().Choices()
		return object.Value()
	case "define":
		return m.defineProperty(v, site.arg(1), site.arg(2), span)
	case "has":
		return m.contains(v, site.arg(1), span)
	case "has-own":
		return m.contains(site.Recv, v, span)
	case "get":
		return m.getAttribute(site)
	case "set":
		for _, key := range site.arg(1).Choices() {
			if name, constant := key.Str(); constant {
				m.setAttribute(v, name, site.arg(2), span)
			}
		}
		return value.Undefined
	}
	return m.reflect(name, site)
}

func (m *Machine) newDict(site *Site) *Value {
	from := site.Args.At(0).Present()
	if from != nil && from.Kind == value.Unknown && len(site.Args.Keywords) == 0 {
		return from
	}
	dict := m.NewObject(value.Dict, site.Span)
	m.copyFields(dict, m.fromPairs(from, value.Dict, site.Span))
	for _, keyword := range site.Args.Keywords {
		m.setField(dict, keyword.Name, value.OfString(keyword.Name, keyword.Span), keyword.Value, false)
	}
	if site.Args.MoreKeywords != nil {
		m.copyFields(dict, site.Args.MoreKeywords)
	}
	return dict.Value()
}

func (m *Machine) defineProperty(target, key, descriptor *Value, span model.Span) *Value {
	if !descriptor.Is(value.Record) || target.Kind != value.Ref {
		return target
	}
	if name, constant := key.Str(); constant && descriptor.Obj.Get("set").Is(value.Function) && target.Is(value.Record) {
		m.setField(target.Obj, ir.SetterPrefix+name, nil, descriptor.Obj.Get("set"), false)
		m.setters[name] = true
	}
	v := descriptor.Obj.Get("value")
	if getter := descriptor.Obj.Get("get"); getter != nil {
		v = &Value{Kind: value.Getter, Parts: []*Value{getter}}
	}
	if v != nil && key.Kind != value.Unknown {
		m.setIndex(target, key, v, span)
	}
	return target
}

func (m *Machine) getAttribute(site *Site) *Value {
	v, fallback := site.arg(0), site.Args.At(2)
	return site.arg(1).Map(func(key *Value) *Value {
		name, constant := key.Str()
		if !constant {
			name, constant = key.Usual.Str()
		}
		if !constant || name == "" {
			return value.Join(m.methodsOf(v, key, site.Span), fallback)
		}
		if fallback != nil && v.Kind == value.Ref && v.Obj.Kind != value.Module && m.lookup(v.Obj, v, name, site.Span, 0) == nil {
			return m.builtinAttribute(v, name, site.Span).Or(fallback)
		}
		return m.attribute(v, name, site.Span)
	})
}

// methodsOf returns what an attribute with a computed name can be.
func (m *Machine) methodsOf(v, key *Value, span model.Span) *Value {
	if v.IsLibrary() {
		return m.unknownAttribute(v, computedMember, span)
	}
	return value.Derive(value.Anything, 0, value.Tainted(value.Anything, v.Taints), value.Tainted(value.Anything, indirect(key.Taints)))
}

// reflect runs the functions by which code looks at its own classes and modules.
func (m *Machine) reflect(name string, site *Site) *Value {
	v, span := site.arg(0), site.Span
	switch name {
	case "is-instance":
		return m.instanceTest(v, site.arg(1), span)
	case "is-subclass":
		return derives(v, site.arg(1))
	case "is-callable", "is-class":
		if v.Kind == value.Unknown || v.Kind == value.Union {
			return value.AnyBool
		}
		return value.OfBool(v.Is(value.Class) == (name == "is-class") && (v.Is(value.Class) || v.Is(value.Function)) || site.Name.Last == "callable" && v.Is(value.Class))
	case "has-attribute":
		if name, ok := site.arg(1).Str(); ok && v.Kind == value.Ref && name != "" && (m.lookup(v.Obj, v, name, span, 0) != nil || v.Obj.Kind != value.Record) {
			return value.OfBool(m.lookup(v.Obj, v, name, span, 0) != nil || m.builtinAttribute(v, name, span) != nil)
		}
		return value.AnyBool
	case "type":
		if v.Is(value.Record) && len(v.Obj.Bases) > 0 {
			return v.Obj.Bases[0]
		}
		return viewed(markTested(v), value.Anything, value.TypeName, value.Indirect)
	case "names", "members":
		return m.members(v, name == "members", site.Args.Either(1, "predicate"), span)
	case "globals":
		return m.frame.module.Globals.Value()
	case "locals":
		return m.locals()
	}
	return nil
}

// members is dir(v), or inspect.getmembers(v, predicate).
func (m *Machine) members(v *Value, withValues bool, predicate *Value, span model.Span) *Value {
	if v.Kind != value.Ref {
		return nil
	}
	owners := []*Value{v}
	if len(v.Obj.Bases) > 0 && v.Obj.Kind != value.Module {
		owners = append(owners, linearize(v.Obj.Bases[0])...)
	}
	list := m.NewObject(value.List, span)
	seen := map[string]bool{}
	for _, owner := range owners {
		for i := 0; owner.Kind == value.Ref && i < len(owner.Obj.Fields) && m.spend(1); i++ {
			field := owner.Obj.Fields[i]
			if field.V == nil || field.V.Kind == value.Getter || seen[field.Name] {
				continue
			}
			seen[field.Name] = true
			item, member := value.OfString(field.Name, owner.Obj.Span), m.attribute(v, field.Name, span)
			if member.Is(value.Function) && m.NameOf(member) != nil && m.NameOf(member).Render().Value == field.Name {
				item = m.NameOf(member)
			}
			keep := value.True
			if withValues {
				item = m.NewList(span, item, member)
				if !predicate.Absent() {
					keep = m.Call(predicate, value.Positional(member), span)
				}
			}
			m.branch(keep, span, func() *Value { m.push(list, item); return nil }, nothing)
		}
	}
	return list.Value()
}

// locals returns a value made of all the function's variables, each of which counts as used.
func (m *Machine) locals() *Value {
	var all []*Value
	for i := range m.frame.slots {
		all = append(all, used(m.frame.slots[i].V))
	}
	return value.Derive(value.Anything, 0, all...)
}

func (m *Machine) transformFunction(name string, site *Site) *Value {
	fn, span := site.arg(0), site.Span
	rest := site.Args
	rest.List = rest.List[min(1, len(rest.List)):]
	switch name {
	case "partial":
		return m.partial(fn, rest, span)
	case "is-async":
		return fn.Map(func(choice *Value) *Value {
			if !choice.Is(value.Function) || functionOf(choice).code == nil {
				return value.AnyBool
			}
			return value.OfBool(strings.HasPrefix(choice.Obj.Span.Source(), "async"))
		})
	case "signature", "new-signature", "new-parameter":
		return m.introspect(name, site)
	case "wraps":
		return m.NewNative(span, func(args value.Args, _ model.Span) *Value { return wrap(args.At(0), fn.Choices()[0]) })
	case "update-wrapper":
		return wrap(fn, site.arg(1))
	case "property":
		return &Value{Kind: value.Getter, Parts: []*Value{fn}}
	case "static", "on-class":
		if fn.Is(value.Function) {
			functionOf(fn).static, functionOf(fn).onClass = name == "static", name == "on-class"
		}
		return fn
	case "call":
		i := slices.IndexFunc(site.Args.Values(), func(arg *Value) bool { return arg.Is(value.Function) || arg.IsLibrary() && !arg.Name.Called })
		if i < 0 {
			return fn
		}
		args := m.forwarded(site.Args, i)
		if !m.Python() {
			args = value.Args{}
		}
		args.More = nil
		return m.Call(site.Args.Values()[i], args, span)
	case "soon":
		m.noteTimer(fn, value.Args{}, site)
		if site.Name.Last == "setTimeout" || site.Name.Last == "setInterval" {
			rest.List = rest.List[min(1, len(rest.List)):]
		}
		m.perhaps(func() *Value { return m.Call(fn, rest, span) })
		return value.Any
	case "apply":
		return m.functionMethod(&method{fn, "apply", rest, span})
	case "getter", "caller":
		return m.NewNative(span, func(args value.Args, at model.Span) *Value {
			member := m.getAttribute(&Site{Args: value.Positional(args.At(0).Or(value.Any), fn), Span: at})
			if name == "getter" {
				return member
			}
			return m.Call(member, rest, at)
		})
	case "proxy":
		return m.proxy(fn, site.arg(1), span)
	case "promise":
		return m.promise(fn, span)
	case "rejected":
		return m.rejected(fn, span)
	}
	return nil
}

// wrap makes a wrapper show the name and signature of what it wraps.
func wrap(wrapper, wrapped *Value) *Value {
	if wrapper.Is(value.Function) && wrapped.Is(value.Function) && wrapper.Obj != wrapped.Obj {
		functionOf(wrapper).wraps = wrapped
		for _, field := range wrapped.Obj.Fields {
			wrapper.Obj.Put(field.Name, field.V)
		}
	}
	return wrapper
}
