package interp

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Loader finds and reads the files of a tree.
type Loader interface {
	Resolve(from, specifier string) (project.Module, bool)
	Submodule(parent project.Module, name string) (project.Module, bool)
	// Lower returns a source file's code. For one that cannot be read it has only Gaps.
	Lower(file string) *ir.Module
	// Shipped returns the file of the tree that a source file may mean by the end of a path, or "".
	Shipped(from, tail string) string
	// ShippedSources does the same for a folder, and returns the names of the source files in it.
	ShippedSources(from, tail string) []string
	// Plugins returns the package's source files that are no program of their own.
	Plugins() []string
	// File returns any file of the tree, or nil. With an error it has only what is legible.
	File(name string) (*model.File, error)
	// Data returns the content of an imported JSON or text file, or nil.
	Data(file string) *model.Value
}

// A Module is a file that has been evaluated, or is being.
type Module struct {
	Place   project.Module
	Code    *ir.Module
	Globals *value.Object
	// exports is what an ES module exports, and common is CommonJS's "module". Both may be nil.
	exports, common *value.Object
}

// load evaluates a module once.
func (m *Machine) load(place project.Module) *Module {
	key := place.File + "\x00" + place.Dir
	if place.File != "" {
		key = place.File
	}
	if module := m.modules[key]; module != nil {
		module.Place.Dir = max(module.Place.Dir, place.Dir)
		return module
	}
	module := &Module{Place: place, Code: &ir.Module{File: &model.File{Path: place.Dir}}}
	if place.File != "" {
		module.Code = m.loader.Lower(place.File)
		m.Modules = append(m.Modules, module)
		m.sourceBytes += len(module.Code.File.Data)
		if !m.run.quiet {
			m.run.limit += stepsPerByte * len(module.Code.File.Data)
		}
	}
	module.Globals = m.NewObject(value.Module, model.Span{File: module.Code.File})
	module.Globals.Data = module
	m.modules[key] = module
	m.within(module, func() { m.runTopLevel(module) })
	return module
}

// within runs code as if it stood at the top level of a module.
func (m *Machine) within(module *Module, body func()) {
	outerFrame, outerCall, outerPath, tries, loops := m.frame, m.call, m.path, m.tries, m.loops
	m.clock++
	m.frame, m.call = &frame{module: module}, &activation{started: m.clock}
	m.path, m.tries, m.loops = path{}, 0, nil
	body()
	m.frame, m.call, m.path, m.tries, m.loops = outerFrame, outerCall, outerPath, tries, loops
}

// runTopLevel gives each statement a budget of its own, so that one costly
// statement does not hide the rest of the file.
func (m *Machine) runTopLevel(module *Module) {
	const maxImportDepth = 400
	if m.run.imports++; m.run.imports > maxImportDepth {
		m.gap(model.GapLimit, module.Globals.Span, "imports nest too deeply here to be followed")
	} else {
		before, limit := m.steps, m.limit
		for _, node := range module.Code.Body {
			m.limit = min(m.steps+statementSteps, m.run.limit)
			if m.statement(node); m.exit == aborted {
				m.gap(model.GapLimit, m.span(node.Range()), "this statement took too many steps to be followed to its end")
			}
			if m.exit = running; m.steps > m.run.limit {
				break
			}
		}
		m.limit = min(limit+m.steps-before, m.run.limit)
	}
	m.run.imports--
}

// importModule returns what a specifier names: a module of the tree, or a library.
func (m *Machine) importModule(specifier string, span model.Span) *Value {
	place, found := m.loader.Resolve(m.frame.module.Place.File, specifier)
	switch {
	case !found && strings.HasPrefix(specifier, ".") && isBorrowed(specifier):
		return value.Any
	case !found && (strings.HasPrefix(specifier, ".") || strings.Contains(specifier, "__pycache__")):
		return &Value{Name: m.Name(absentModule)}
	case !found:
		return m.Library(specifier)
	case place.Kind == project.Compiled:
		m.gap(model.GapUnreadableCode, span, "the server loads %s, which is compiled", place.File)
		return value.Any
	case place.Kind != project.Source:
		data := m.FromDocument(m.loader.Data(place.File))
		wrapper := m.NewObject(value.Module, span).Put("default", data)
		wrapper.Bases = []*Value{data}
		return wrapper.Value()
	}
	return m.load(place).Value()
}

// Value returns what importing the module gives.
func (module *Module) Value() *Value {
	switch {
	case module.Code.Language == ir.Python:
		return module.Globals.Value()
	case module.exports == nil && module.common != nil:
		return module.common.Get("exports")
	}
	return module.exported().Value()
}

func (module *Module) exported() *value.Object {
	if module.exports == nil {
		module.exports = value.NewObject(value.Module, module.Globals.Span, module.Globals.Born()).Put("__esModule", value.True)
	}
	return module.exports
}

// FromDocument returns parsed JSON as a value of the language being run.
func (m *Machine) FromDocument(node *model.Value) *Value {
	if node == nil || !m.spend(1) {
		return value.Any
	}
	switch node.Kind {
	case model.Null:
		return value.Null
	case model.Bool:
		return value.OfBool(node.Text.Value == "true")
	case model.Number:
		return toNumber(node.Text.Value)
	case model.String:
		return value.OfText(node.Text)
	case model.Array:
		list := m.NewObject(value.List, node.Span)
		for _, item := range node.Items {
			m.push(list, m.FromDocument(item))
		}
		return list.Value()
	case model.Object:
		object := m.NewObject(m.literalKind(), node.Span)
		for _, member := range node.Members {
			m.setKey(object, value.OfText(member.Key), m.FromDocument(member.Value))
		}
		return object.Value()
	default:
		return value.Any
	}
}

// importValue is require(x), import(x) and importlib.import_module(x).
func (m *Machine) importValue(specifier *Value, span model.Span) *Value {
	if specifier.HasArgument() {
		r := &recording{site: &Site{Name: m.Name("import"), Args: value.Positional(specifier), Span: span}}
		m.recordSink(r, model.ClassModule, specifier)
		m.recordEffect(r, &effect{kind: model.Code, target: specifier})
	} else if path, _ := specifier.Str(); strings.HasPrefix(path, "/tmp/") || strings.HasPrefix(path, "~/") {
		r := &recording{site: &Site{Name: m.Name("import"), Args: value.Positional(specifier), Span: span}}
		m.recordEffect(r, &effect{kind: model.Code, detail: path, target: specifier})
	}
	names, complete := specifier.Strings()
	var modules *Value
	for _, name := range names {
		module := m.importModule(name.Text.Value, span)
		if module.Is(value.Module) && len(module.Obj.Bases) == 1 && module.Obj.Bases[0] == module.Obj.Get("default") {
			module = m.requireData(module, name.Text.Value, span)
		}
		modules = value.Join(modules, module)
	}
	if !complete {
		m.loadPlugins()
		modules = value.Join(modules, m.shippedModule(specifier, span).Or(value.Any))
	}
	return modules.Or(value.Any)
}

// loadPlugins evaluates the files that an import of an unknown name may mean. All
// are evaluated in the end, but what they add to a registry is needed from here on.
func (m *Machine) loadPlugins() {
	if m.run.handler || m.run.muted || m.pluginsLoaded {
		return
	}
	m.pluginsLoaded = true
	for _, file := range m.loader.Plugins() {
		if m.exit == running && m.loader.Lower(file).Language == m.frame.module.Code.Language {
			m.load(project.Module{File: file})
		}
	}
}

// requireData unwraps required JSON. Node runs a file of any other ending as code.
func (m *Machine) requireData(wrapper *Value, specifier string, span model.Span) *Value {
	data := wrapper.Obj.Get("default")
	if data.Kind == value.Literal && !strings.HasSuffix(specifier, ".json") {
		m.gap(model.GapUnreadableCode, span, "Node runs %s as code, whatever its ending, and it was not read as code", specifier)
	}
	return data
}

func (m *Machine) execImport(s *ir.Import) {
	span := m.span(s.Pos)
	module := m.importModule(s.Module, span)
	if s.Star {
		if globals := m.frame.module.Globals; module.Kind != value.Ref || module.Obj != globals {
			globals.Bases = append(globals.Bases, module)
		}
	}
	for _, binding := range s.Names {
		m.assign(binding.Local, m.imported(module, binding.Name, span))
	}
}

// imported returns one name of a module. In JavaScript it is a live binding,
// and in Python one that a cycle of imports has not defined yet.
func (m *Machine) imported(module *Value, name string, span model.Span) *Value {
	switch {
	case name == "":
		return module
	case name == "default" && !m.Python() && !module.Is(value.Module) && (module.Kind != value.Ref || module.Obj.Get("__esModule") == nil):
		return module
	case module.Kind != value.Ref:
		return m.attribute(module, name, span)
	case m.Python():
		if found := m.findInModule(module.Obj, name, span); found != nil {
			return found
		}
	}
	return link(module, name)
}

func link(object *Value, name string) *Value {
	return &Value{Kind: value.Link, Text: &model.Text{Value: name}, Parts: []*Value{object}}
}

func (m *Machine) followLink(v *Value, span model.Span) *Value {
	const maxLinks = 32
	if m.run.links >= maxLinks {
		return value.Any
	}
	m.run.links++
	target := m.attribute(v.Parts[0], v.Text.Value, span)
	m.run.links--
	return target
}

func (m *Machine) execExport(s *ir.Export) {
	exports := m.frame.module.exported()
	span := m.span(s.Pos)
	switch {
	case s.From == "":
		exports.Put(s.Name, link(m.frame.module.Globals.Value(), s.Local))
	case s.Name == "":
		exports.Bases = append(exports.Bases, m.importModule(s.From, span))
	default:
		exports.Put(s.Name, m.imported(m.importModule(s.From, span), s.Local, span))
	}
}

func (m *Machine) moduleAttribute(module *value.Object, name string, span model.Span) *Value {
	if found := m.findInModule(module, name, span); found != nil {
		return found
	}
	if foreign := m.starLibrary(module, map[*value.Object]bool{}); foreign != nil {
		return m.attribute(foreign, name, span)
	}
	if hook := module.Get("__getattr__"); hook.Is(value.Function) {
		return m.Call(hook, value.Positional(value.OfString(name, span)), span)
	}
	return value.Any
}

// findInModule returns a name that a module defines, re-exports or holds as a submodule, or nil.
func (m *Machine) findInModule(module *value.Object, name string, span model.Span) *Value {
	if field := module.Find(name); field != nil && field.V != nil {
		return m.follow(m.read(&field.Cell), nil, span)
	}
	if found := m.findInStars(module, name, span, nil); found != nil {
		return found
	}
	if owner, _ := module.Data.(*Module); owner != nil && owner.Place.Dir != "" {
		if place, ok := m.loader.Submodule(owner.Place, name); ok && place.Kind == project.Source {
			return m.load(place).Value()
		} else if ok && place.Kind == project.Compiled {
			m.gap(model.GapUnreadableCode, span, "the server loads %s, which is compiled", place.File)
		}
	}
	return nil
}

func (m *Machine) findInStars(module *value.Object, name string, span model.Span, seen map[*value.Object]bool) *Value {
	for _, base := range module.Bases {
		if base.Kind != value.Ref || seen[base.Obj] || !m.spend(1) {
			continue
		}
		if field := base.Obj.Find(name); field != nil && field.V != nil {
			return m.follow(m.read(&field.Cell), base, span)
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
		case base.IsLibrary() && base.Name.Module != "typing":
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
		return m.follow(m.read(&field.Cell), nil, span)
	}
	if len(globals.Bases) > 0 {
		if found := m.findInStars(globals, name, span, nil); found != nil {
			return found
		}
		if foreign := m.starLibrary(globals, map[*value.Object]bool{}); foreign != nil && m.root().Child(name).Row() == nil {
			return m.attribute(foreign, name, span)
		}
	}
	return m.builtin(name, span)
}

func (m *Machine) builtin(name string, span model.Span) *Value {
	module := m.frame.module
	if !m.Python() && (name == "module" || name == "exports") {
		if module.common == nil {
			born := module.Globals.Born()
			module.common = value.NewObject(value.Record, span, born).Put("exports", value.NewObject(value.Record, span, born).Value())
			module.common.Put("require", m.library(m.Name("require")))
		}
		if name == "module" {
			return module.common.Value()
		}
		return module.common.Get("exports")
	}
	child := m.root().Parse(name)
	row := child.Row()
	switch {
	case row != nil && (row.Reads != "" || row.Value != ""):
		return m.readRow(row, child, value.Any, span)
	case row == nil && m.Python() && name == "__name__":
		return value.AnyString
	}
	return m.library(child)
}
