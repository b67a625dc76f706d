package library

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func transformObject(m *eval.Machine, name string, site *value.Site) *Value {
	v, span := site.Arg(0), site.Span
	switch name {
	case "keys":
		return m.Entries(v, eval.KeysOnly, span)
	case "values":
		return m.Entries(v, eval.ValuesOnly, span)
	case "entries":
		return m.Entries(v, eval.KeysAndValues, span)
	case "from-entries":
		return m.FromPairs(v, value.Record, span)
	case "dict":
		return newDict(m, site)
	case "empty-dict":
		return m.NewObject(value.Dict, span).Value()
	case "namespace":
		record := m.NewObject(value.Record, span)
		m.CopyFields(record, newDict(m, site))
		return record.Value()
	case "copy":
		return builtin.CopyOf(m, site.Subject(), span)
	case "assign":
		for i := 1; v.Kind == value.Ref && i < len(site.Args.List); i++ {
			m.CopyFields(v.Obj, site.Args.List[i])
		}
		return v
	case "create":
		object := m.NewObject(value.Record, span)
		object.Bases = v.Present().Choices()
		return object.Value()
	case "define":
		return defineProperty(m, v, site.Arg(1), site.Arg(2), span)
	case "has":
		return m.Contains(v, site.Arg(1), span)
	case "has-own":
		return m.Contains(site.Recv, v, span)
	case "get":
		return getAttribute(m, site)
	case "set":
		for _, key := range site.Arg(1).Choices() {
			if name, constant := key.Str(); constant {
				m.SetAttribute(v, name, site.Arg(2), span)
			}
		}
		return value.Undefined
	}
	return reflectOn(m, name, site)
}

func newDict(m *eval.Machine, site *value.Site) *Value {
	from := site.Args.At(0).Present()
	if from != nil && from.Kind == value.Unknown && len(site.Args.Keywords) == 0 {
		return from
	}
	dict := m.NewObject(value.Dict, site.Span)
	m.CopyFields(dict, m.FromPairs(from, value.Dict, site.Span))
	for _, keyword := range site.Args.Keywords {
		m.SetField(dict, keyword.Name, value.OfString(keyword.Name, keyword.Span), keyword.Value, false)
	}
	if site.Args.MoreKeywords != nil {
		m.CopyFields(dict, site.Args.MoreKeywords)
	}
	return dict.Value()
}

func defineProperty(m *eval.Machine, target, key, descriptor *Value, span model.Span) *Value {
	if !descriptor.Is(value.Record) || target.Kind != value.Ref {
		return target
	}
	if name, constant := key.Str(); constant && descriptor.Obj.Get("set").Is(value.Function) && target.Is(value.Record) {
		m.SetField(target.Obj, ir.SetterPrefix+name, nil, descriptor.Obj.Get("set"), false)
		m.NoteSetter(ir.SetterPrefix + name)
	}
	v := descriptor.Obj.Get("value")
	if getter := descriptor.Obj.Get("get"); getter != nil {
		v = &Value{Kind: value.Getter, Parts: []*Value{getter}}
	}
	if v != nil && key.Kind != value.Unknown {
		m.SetIndex(target, key, v, span)
	}
	return target
}

func getAttribute(m *eval.Machine, site *value.Site) *Value {
	v, fallback := site.Arg(0), site.Args.At(2)
	return site.Arg(1).Map(func(key *Value) *Value {
		name, constant := key.Str()
		if !constant {
			name, constant = key.Usual.Str()
		}
		if !constant || name == "" {
			return value.Join(methodsOf(m, v, key, site.Span), fallback)
		}
		if fallback != nil && v.Kind == value.Ref && v.Obj.Kind != value.Module && m.Lookup(v.Obj, v, name, site.Span, 0) == nil {
			return m.Language().Attribute(m, v, name, site.Span).Or(fallback)
		}
		return m.Attr(v, name, site.Span)
	})
}

// methodsOf returns what an attribute with a computed name can be.
func methodsOf(m *eval.Machine, v, key *Value, span model.Span) *Value {
	if v.IsLibrary() {
		return m.UnknownAttribute(v, computedMember, span)
	}
	data := value.Derive(value.Anything, 0, value.Tainted(value.Anything, v.Taints), value.Tainted(value.Anything, value.Shadows(key.Taints)))
	return value.Join(data, v.Map(func(choice *Value) *Value { return m.MembersLike(choice, key, span) }))
}

// reflectOn runs the functions by which code looks at its own classes and modules.
func reflectOn(m *eval.Machine, name string, site *value.Site) *Value {
	v, span := site.Arg(0), site.Span
	switch name {
	case "is-instance":
		return m.InstanceTest(v, site.Arg(1), span)
	case "is-subclass":
		return eval.Derives(v, site.Arg(1))
	case "is-callable", "is-class":
		if v.Kind == value.Unknown || v.Kind == value.Union {
			return value.AnyBool
		}
		return value.OfBool(v.Is(value.Class) == (name == "is-class") && (v.Is(value.Class) || v.Is(value.Function)) || site.Name.Last == "callable" && v.Is(value.Class))
	case "has-attribute":
		if name, ok := site.Arg(1).Str(); ok && v.Kind == value.Ref && name != "" && (m.Lookup(v.Obj, v, name, span, 0) != nil || v.Obj.Kind != value.Record) {
			return value.OfBool(m.Lookup(v.Obj, v, name, span, 0) != nil || m.Language().Attribute(m, v, name, span) != nil)
		}
		return value.AnyBool
	case "type":
		if v.Is(value.Record) && len(v.Obj.Bases) > 0 {
			return v.Obj.Bases[0]
		}
		return value.Viewed(value.MarkTested(v), value.Anything, value.TypeName, value.Indirect)
	case "names", "members":
		return membersOf(m, v, name == "members", site.Args.Either(1, "predicate"), span)
	case "globals":
		return m.Module().Globals.Value()
	case "locals":
		return m.Locals()
	}
	return nil
}

// membersOf is dir(v), or inspect.getmembers(v, predicate).
func membersOf(m *eval.Machine, v *Value, withValues bool, predicate *Value, span model.Span) *Value {
	if v.Kind != value.Ref {
		return nil
	}
	owners := []*Value{v}
	if len(v.Obj.Bases) > 0 && v.Obj.Kind != value.Module {
		owners = append(owners, eval.Linearize(v.Obj.Bases[0])...)
	}
	list := m.NewObject(value.List, span)
	seen := map[string]bool{}
	for _, owner := range owners {
		for i := 0; owner.Kind == value.Ref && i < len(owner.Obj.Fields) && m.Spend(1); i++ {
			field := owner.Obj.Fields[i]
			if field.V == nil || field.V.Kind == value.Getter || seen[field.Name] {
				continue
			}
			seen[field.Name] = true
			item, member := value.OfString(field.Name, owner.Obj.Span), m.Attr(v, field.Name, span)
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
			m.Branch(keep, span, func() *Value { m.Push(list, item); return nil }, eval.Nothing)
		}
	}
	return list.Value()
}
