package eval

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func (m *Machine) execImport(s *ir.Import) {
	span := m.Span(s.Pos)
	module := m.importModule(s.Module, span)
	if s.Star {
		for _, choice := range module.Choices() {
			if globals := m.frame.module.Globals; choice.Kind != value.Ref || choice.Obj != globals {
				globals.Bases = append(globals.Bases, choice)
			}
		}
	}
	for _, binding := range s.Names {
		m.assign(binding.Local, m.imported(module, binding.Name, span))
	}
}

func link(object *Value, name string) *Value {
	return &Value{Kind: value.Link, Text: &model.Text{Value: name}, Parts: []*Value{object}}
}

func (m *Machine) followLink(v *Value, span model.Span) *Value {
	const maxLinks = 32
	if m.run.links >= maxLinks {
		m.Ledger.Gap(model.GapLimit, span, "a name is exported from module to module too often to be followed")
		return value.Any
	}
	m.run.links++
	target := m.Attr(v.Parts[0], v.Text.Value, span)
	m.run.links--
	return target
}

func (m *Machine) execExport(s *ir.Export) {
	exports := m.frame.module.Exported()
	span := m.Span(s.Pos)
	switch {
	case s.From == "":
		exports.Put(s.Name, link(m.frame.module.Globals.Value(), s.Local))
	case s.Name == "":
		exports.Bases = append(exports.Bases, m.importModule(s.From, span).Choices()...)
	default:
		exports.Put(s.Name, m.imported(m.importModule(s.From, span), s.Local, span))
	}
}

func (m *Machine) moduleAttribute(module *value.Object, name string, span model.Span) *Value {
	if found := m.FindInModule(module, name, span); found != nil {
		return found
	}
	if foreign := m.starLibrary(module, map[*value.Object]bool{}); foreign != nil {
		return m.Attr(foreign, name, span)
	}
	if hook := module.Get(m.Traits().MissingAttribute); hook.Is(value.Function) {
		return m.Call(hook, value.Positional(value.OfString(name, span)), span)
	}
	return value.Any
}

// FindInModule returns a name that a module defines, re-exports or holds as a submodule, or nil.
func (m *Machine) FindInModule(module *value.Object, name string, span model.Span) *Value {
	if field := module.Find(name); field != nil && field.V != nil {
		return m.Follow(m.read(&field.Cell), nil, span)
	}
	if found := m.findInStars(module, name, span, nil); found != nil {
		return found
	}
	if owner, _ := module.Data.(*Module); owner != nil && owner.Place.Dir != "" {
		if place, ok := m.loader.Submodule(owner.Place, name); ok && place.Kind == project.Source {
			return m.loadImported(place)
		} else if ok && place.Kind == project.Compiled {
			m.Ledger.Gap(model.GapUnreadableCode, span, "the server loads %s, which is compiled", place.File)
		}
	}
	return nil
}

func (m *Machine) findInStars(module *value.Object, name string, span model.Span, seen map[*value.Object]bool) *Value {
	for _, base := range module.Bases {
		if base.Kind != value.Ref || seen[base.Obj] || !m.Spend(1) {
			continue
		}
		if field := base.Obj.Find(name); field != nil && field.V != nil {
			return m.Follow(m.read(&field.Cell), base, span)
		}
		if len(base.Obj.Bases) > 0 {
			if seen == nil {
				seen = map[*value.Object]bool{module: true}
			}
			seen[base.Obj] = true
			if found := m.findInStars(base.Obj, name, span, seen); found != nil {
				return found
			}
		}
	}
	return nil
}

// starLibrary returns the last library whose every name a module takes over, or nil.
func (m *Machine) starLibrary(module *value.Object, seen map[*value.Object]bool) *Value {
	seen[module] = true
	var found *Value
	for _, base := range module.Bases {
		switch {
		case base.IsLibrary() && base.Name.Module != m.Traits().TypeModule:
			found = base
		case base.Kind == value.Ref && !seen[base.Obj]:
			found = m.starLibrary(base.Obj, seen).Or(found)
		}
	}
	return found
}

// global returns a top-level name of a module, or else a built-in.
func (m *Machine) global(module *Module, name string, span model.Span) *Value {
	globals := module.Globals
	if field := globals.Find(name); field != nil && field.V != nil {
		return m.Follow(m.read(&field.Cell), nil, span)
	}
	if len(globals.Bases) > 0 {
		if found := m.findInStars(globals, name, span, nil); found != nil {
			return found
		}
		if foreign := m.starLibrary(globals, map[*value.Object]bool{}); foreign != nil && m.root().Child(name).Row() == nil {
			return m.Attr(foreign, name, span)
		}
	}
	return m.Builtin(name, span)
}

// imported returns one name of a module: as it is now, or as a link that is followed on reading.
func (m *Machine) imported(module *Value, name string, span model.Span) *Value {
	if name == "" {
		return module
	}
	if module.Kind == value.Union {
		return module.Map(func(choice *Value) *Value { return m.Follow(m.imported(choice, name, span), nil, span) })
	}
	if found := m.Language().Imported(m, module, name, span); found != nil {
		return found
	}
	if module.Kind != value.Ref {
		return m.Attr(module, name, span)
	}
	return link(module, name)
}

// Builtin returns a name that no module defines.
func (m *Machine) Builtin(name string, span model.Span) *Value {
	if own := m.Language().Builtin(m, name, span); own != nil {
		return own
	}
	child := m.root().Parse(name)
	if row := child.Row(); row != nil && (row.Reads != "" || row.Value != "") {
		return m.libraries.Read(m, child, value.Any, span)
	}
	return m.LibraryValue(child)
}
