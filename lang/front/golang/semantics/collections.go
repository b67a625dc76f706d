package semantics

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// channel is the Data of a list that stands for one. What is sent stays in it.
type channel struct{}

func isChannel(v *Value) bool { return v.Is(value.List) && v.Obj.Data == channel{} }

// Item gives the zero value for a key that a map lacks, and a generic function or type for its instance.
func (language) Item(m *eval.Machine, of, key *Value, span model.Span) *Value {
	switch of.Obj.Kind {
	case value.Function, value.Class:
		return of
	case value.Dict:
		found := byStructKey(m, of.Obj, key)
		if found == nil {
			found = m.DictItem(of, key, span)
		}
		held := found.Present()
		if held == nil || held == found {
			return held.Or(value.Any)
		}
		return value.Join(held, zeroLike(held.Choices()[0]))
	default:
		return nil
	}
}

// byStructKey returns what a map holds under a struct that equals the key, or nil where none is seen to.
func byStructKey(m *eval.Machine, table *value.Object, key *Value) *Value {
	if structOf(key) == nil || m.ReadCell(&table.Rest) != nil || slices.ContainsFunc(key.Obj.Fields, func(f *value.Field) bool { return f.V == nil || !f.V.IsConstant() }) {
		return nil
	}
	m.Charge(len(table.Fields) / 8)
	for _, field := range slices.Backward(table.Fields) {
		if field.Key != nil && isCopy(field.Key, key, 0) {
			return m.ReadCell(&field.Cell)
		}
	}
	return nil
}

// isCopy reports whether two values, which may be nil, are one, or are constants or structs that nothing could tell apart.
func isCopy(a, b *Value, depth int) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	if text, constant := a.Key(); constant {
		other, _ := b.Key()
		return a.Kind == b.Kind && text == other
	}
	x, y := structOf(a), structOf(b)
	return x != nil && y != nil && x.Type == y.Type && !x.isAddressed && !y.isAddressed && depth < maxNested &&
		slices.EqualFunc(a.Obj.Fields, b.Obj.Fields, func(f, g *value.Field) bool { return f.Name == g.Name && isCopy(f.V, g.V, depth+1) })
}

// withoutCopies returns a list of the same items, without the copies of a struct among those that may be absent or repeated.
// A list that has passed a few filters holds each of its structs many times.
func withoutCopies(m *eval.Machine, lists *Value, span model.Span) *Value {
	const few = 16
	items, certain := m.Items(lists)
	if len(items)-certain <= few {
		return lists
	}
	list := m.NewList(span, slices.Clone(items[:certain])...)
	list.Obj.Loosen()
	made := map[model.Span][]*Value{}
	for _, item := range items[certain:] {
		if structOf(item) != nil {
			at := originOf(item)
			if m.Charge(1 + len(made[at])); slices.ContainsFunc(made[at], func(known *Value) bool { return isCopy(known, item, 0) }) {
				continue
			}
			made[at] = append(made[at], item)
		}
		list.Obj.Items = append(list.Obj.Items, item)
	}
	return list
}

// originOf returns where the first text or struct in a struct was written.
func originOf(v *Value) model.Span {
	for _, field := range v.Obj.Fields {
		if structOf(field.V) != nil {
			return field.V.Obj.Span
		} else if _, constant := field.V.Str(); constant {
			return field.V.Text.Span
		}
	}
	return v.Obj.Span
}

// zeroLike returns the zero value of another's type, as far as a test could tell, or nil.
func zeroLike(v *Value) *Value {
	switch v.Kind {
	case value.Bool:
		return value.False
	case value.Number:
		return value.OfNumber(0)
	case value.Unknown:
		return nil
	default:
		return value.Missing
	}
}

// Lookup is m[key] with its second result.
func Lookup(m *eval.Machine, operands []*Value, span model.Span) *Value {
	table, key := operands[0], operands[1]
	held := m.Index(table, key, span).Present().Or(value.Any)
	if table.Is(value.Dict) {
		held = m.DictItem(table, key, span).Present().Or(value.Any)
	}
	return m.NewList(span, value.MarkUsed(held), m.Contains(table, key, span))
}

// Make is make(T, size).
func Make(t *Type) eval.Primitive {
	return func(m *eval.Machine, sizes []*Value, span model.Span) *Value {
		for _, size := range sizes {
			m.Repetition(size, span)
		}
		made := m.NewObject(value.List, span)
		switch r := resolve(m, t); {
		case r.Kind == Bytes:
			return value.AnyString
		case r.Kind == Channel:
			made.Data, made.Inexact = channel{}, true
		case r.Kind == Map || len(sizes) == 0:
			made.Kind = value.Dict
		default:
			// The items are mostly there to be overwritten.
			length, known := sizes[0].Int()
			if made.Inexact = !known || length < 0 || length > eval.MaxItems; !made.Inexact && m.Spend(length/8) {
				made.Items = slices.Repeat([]*Value{value.Missing}, length)
			}
		}
		return made.Value()
	}
}

// Appending says where the result of append goes.
type Appending uint8

// The ways of Appending.
const (
	Copied Appending = iota
	// InPlace is back to where the slice came from, and InLocal the same for a function's variable.
	InPlace
	InLocal
)

// Append is append. It changes the list itself where it may, or each "if … append" would double the choices.
func Append(spreads bool, how Appending) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, span model.Span) *Value {
		if operands[0].IsText() && operands[0].Present() != nil {
			return m.Splice(span, operands...)
		}
		return operands[0].Map(func(list *Value) *Value {
			if !list.Is(value.List) || how == Copied || how == InLocal && m.IsShared(&list.Obj.Rest) {
				start := list
				list = m.NewList(span)
				if start.Kind != value.None {
					m.Extend(list.Obj, start)
				}
			}
			for _, more := range operands[1:] {
				if spreads {
					m.Extend(list.Obj, more)
				} else {
					m.Push(list.Obj, more)
				}
			}
			return list
		})
	}
}

// copyItems is copy(to, from).
func copyItems(m *eval.Machine, site *value.Site) *Value {
	if to := site.Arg(0); to.Is(value.List) && !m.IsShared(&to.Obj.Rest) {
		to.Obj.Items = slices.DeleteFunc(slices.Clone(to.Obj.Items), func(item *Value) bool { return item == value.Missing })
		m.Extend(to.Obj, site.Arg(1))
	}
	return value.AnyNumber
}

// Send is ch <- v.
func Send(m *eval.Machine, operands []*Value, _ model.Span) *Value {
	for _, ch := range operands[0].Choices() {
		if ch.Is(value.List) {
			m.Push(ch.Obj, operands[1])
		}
		if !ch.Is(value.List) || m.IsShared(&ch.Obj.Rest) {
			m.Ledger.Incomplete() // A worker does the rest, and counts as start-up code.
		}
	}
	return nil
}

// Receive is <-ch.
func Receive(m *eval.Machine, operands []*Value, _ model.Span) *Value { return m.AnyItem(operands[0]) }

// Items is what the second variable of a range takes.
func Items(m *eval.Machine, operands []*Value, span model.Span) *Value {
	if lists := operands[0].Present(); lists != nil && !slices.ContainsFunc(lists.Choices(), func(v *Value) bool { return !v.Is(value.List) }) {
		return withoutCopies(m, lists, span)
	}
	return pointee(m, operands[0]).Map(func(v *Value) *Value {
		switch {
		case v.Is(value.Dict):
			return m.Entries(v, eval.ValuesOnly, span)
		case v.Is(value.Function):
			return yielded(m, v, span, func(args value.Args) *Value { return args.At(1) })
		case v.Kind == value.Concat:
			return value.Derive(value.AString, 0, v)
		}
		return v
	})
}

// Keys is what the one variable of a range takes.
func Keys(m *eval.Machine, operands []*Value, span model.Span) *Value {
	return pointee(m, operands[0]).Map(func(v *Value) *Value {
		switch {
		case isChannel(v):
			return m.UnorderedCopy(m.NewList(span, m.AnyItem(v).Or(value.Any)), span)
		case v.Is(value.Function):
			return yielded(m, v, span, func(args value.Args) *Value { return args.At(0) })
		case v.Kind == value.Number || v.Hint == value.ANumber:
			return m.Call(m.LibraryValue(m.Name("range")), value.Positional(v), span)
		case v.IsText(), v.Is(value.List) && !v.Obj.Exact():
			return m.UnorderedCopy(m.NewList(span, value.AnyNumber), span)
		}
		return m.Entries(v, eval.KeysOnly, span)
	})
}

// Pairs is what both variables of a range take.
func Pairs(m *eval.Machine, operands []*Value, span model.Span) *Value {
	return pointee(m, operands[0]).Map(func(v *Value) *Value {
		switch {
		case v.Is(value.Function):
			return yielded(m, v, span, func(args value.Args) *Value { return m.NewList(span, args.List...) })
		case !v.Is(value.List) && !v.IsText():
			return m.Entries(v, eval.KeysAndValues, span)
		}
		pairs := m.NewObject(value.List, span)
		items, certain := m.Items(v)
		for i, item := range items {
			index := value.OfNumber(float64(i))
			if i >= certain {
				pairs.Loosen()
				index = value.AnyNumber
			}
			m.Push(pairs, m.NewList(span, index, item))
		}
		return pairs.Value()
	})
}

// yielded runs an iterator, and lists what it hands to its loop.
func yielded(m *eval.Machine, iterator *Value, span model.Span, take func(value.Args) *Value) *Value {
	list := m.NewObject(value.List, span)
	m.Call(iterator, value.Positional(m.NewNative(span, func(args value.Args, _ model.Span) *Value {
		m.Push(list, take(args).Or(value.Any))
		return value.True
	})), span)
	return list.Value()
}

// sequence makes an iterator of a collection's items.
func sequence(m *eval.Machine, collection *Value, span model.Span) *Value {
	return m.NewNative(span, func(args value.Args, at model.Span) *Value {
		m.Each(collection, at, func(item, _ *Value) { m.Call(args.At(0).Or(value.Any), value.Positional(item), at) })
		return nil
	})
}

// tableMethod runs a method of a header, a query or a sync.Map, which are kept as dicts. It returns nil for any other.
func tableMethod(m *eval.Machine, c *eval.Method) *Value {
	switch table, key := c.Recv, c.Arg(0); c.Name {
	case "Set", "Add", "Store", "LoadOrStore":
		m.SetKey(table.Obj, key, c.Arg(1))
		return c.Arg(1)
	case "Get", "Values":
		return m.Index(table, key, c.Span)
	case "Load", "LoadAndDelete":
		return newTuple(m, c.Span, Lookup(m, []*Value{table, key}, c.Span).Obj.Items...)
	case "Range":
		m.Each(m.Entries(table, eval.KeysAndValues, c.Span), c.Span, func(pair, _ *Value) {
			items, _ := m.Items(pair)
			m.Call(key, value.Positional(items...), c.Span)
		})
		return value.Undefined
	case "Encode":
		return value.Assure(value.Derive(value.AString, 0, table), value.Harmless)
	case "Clone":
		return builtin.CopyOf(m, table, c.Span)
	case "Del", "Delete":
		return value.Undefined
	}
	return nil
}
