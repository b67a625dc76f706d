package eval

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Loader finds and reads the files of a tree.
type Loader interface {
	Resolve(from, specifier string) (project.Module, bool)
	ResolveAll(from, specifier string) []project.Module
	Enclosing(file string) (project.Module, bool)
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
	// Data returns the content of an imported JSON or text file, or nil. The error is why it cannot be read.
	Data(file string) (*model.Value, error)
}

// A Module is a file that has been evaluated, or is being.
type Module struct {
	Place    project.Module
	Code     *ir.Module
	Globals  *value.Object
	Language Language
	// Exports holds what its export statements name, and Self is the object by which its code sets its exports itself. Both may be nil.
	Exports, Self *value.Object
	// Muffled is true where only a script for developers had loaded it, and Missed where the server's own code then imported it.
	Muffled, Missed bool
	// Imported is true once code has asked for it, as against being a starting point alone.
	Imported bool

	// conventions is nil for a language that has none.
	conventions Conventions

	traits *Traits
	root   *calls.Name
	visits ledger.Visits
}

// load evaluates a module once.
func (m *Machine) load(place project.Module) *Module {
	key := place.File + "\x00" + place.Dir
	if place.File != "" {
		key = place.File
	}
	if m.modules[key] == nil && place.File != "" {
		if outer, ok := m.loader.Enclosing(place.File); ok && outer.Kind == project.Source {
			m.load(outer)
		} else if ok {
			m.Ledger.Gap(model.GapUnreadableCode, model.Span{File: m.loader.Lower(place.File).File}, "the server loads %s, which is compiled", outer.File)
		}
	}
	if module := m.modules[key]; module != nil {
		module.Missed = module.Missed || module.Muffled && m.isOwnCode()
		module.Place.Dir = max(module.Place.Dir, place.Dir)
		return module
	}
	module := &Module{Place: place, Muffled: m.Ledger.Quiet, Code: &ir.Module{File: &model.File{Path: place.Dir}}}
	if place.File == "" {
		module.Code.Language = m.frame.module.Code.Language // A folder is a module in the language that imports it.
	} else {
		module.Code = m.loader.Lower(place.File)
		m.Modules = append(m.Modules, module)
		m.byCode[module.Code], module.visits = module, m.Ledger.Visits(module.Code.File)
		m.sourceBytes += len(module.Code.File.Data)
		if !m.Ledger.Quiet {
			m.run.limit += stepsPerByte * len(module.Code.File.Data)
		}
	}
	module.Language, module.root = m.languages[module.Code.Language], m.roots[module.Code.Language]
	module.traits = module.Language.Traits()
	module.conventions, _ = module.Language.(Conventions)
	module.Globals = m.NewObject(value.Module, model.Span{File: module.Code.File})
	module.Globals.Data = module
	m.modules[key] = module
	m.within(module, func() { m.runTopLevel(module) })
	return module
}

// isOwnCode reports whether the code being run is the server's.
func (m *Machine) isOwnCode() bool {
	return !m.Ledger.Quiet && m.frame != nil && m.frame.module != nil && !m.frame.module.Muffled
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
		m.Ledger.Gap(model.GapLimit, module.Globals.Span, "imports nest too deeply here to be followed")
	} else {
		before, limit := m.steps, m.limit
		for _, node := range module.Code.Body {
			m.limit = min(m.steps+statementSteps, m.run.limit)
			if m.statement(node); m.exit == aborted {
				m.Ledger.Gap(model.GapLimit, m.Span(node.Range()), "this statement took too many steps to be followed to its end")
			}
			if m.exit = running; m.steps > m.run.limit {
				break
			}
		}
		m.limit = min(limit+m.steps-before, m.run.limit)
	}
	m.run.imports--
}

// importModule returns what a specifier may name: modules of the tree, or a library.
func (m *Machine) importModule(specifier string, span model.Span) *Value {
	var modules *Value
	places := m.loader.ResolveAll(m.frame.module.Place.File, specifier)
	if len(places) > project.MaxMeanings {
		m.Ledger.Gap(model.GapLimit, span, "this import may mean too many files for all to be followed")
	}
	for _, place := range places {
		modules = value.Join(modules, m.importPlace(place, span))
	}
	switch {
	case modules != nil:
		return modules
	case len(specifier) > project.MaxSpecifier && !isAddress(specifier):
		m.Ledger.Gap(model.GapLimit, span, "the name of this import is too long to be looked up")
		return value.Any
	case strings.HasPrefix(specifier, ".") && leadsThrough(specifier, "borrowed-folders"):
		return value.Any
	case strings.HasPrefix(specifier, ".") || leadsThrough(strings.ReplaceAll(specifier, ".", "/"), "own-folders"):
		return &Value{Name: m.Name(AbsentModule)}
	}
	return m.importPlace(project.Module{Kind: project.Library, Name: specifier}, span)
}

func (m *Machine) importPlace(place project.Module, span model.Span) *Value {
	switch place.Kind {
	case project.Source:
		return m.loadImported(place)
	case project.Library:
		if isAddress(place.Name) {
			m.Ledger.Gap(model.GapUnreadableCode, span, "the server imports it from an address")
			return value.Any
		}
		return m.Library(place.Name)
	case project.Compiled:
		m.Ledger.Gap(model.GapUnreadableCode, span, "the server loads %s, which is compiled", place.File)
		return value.Any
	default:
		content, err := m.loader.Data(place.File)
		if err != nil {
			m.Ledger.Gap(model.GapUnreadFile, span, "the server loads %s, which cannot be read", place.File)
		}
		data := m.FromDocument(content)
		wrapper := m.NewObject(value.Module, span).Put("default", data)
		wrapper.Bases = []*Value{data}
		return wrapper.Value()
	}
}

func (m *Machine) loadImported(place project.Module) *Value {
	module := m.load(place)
	module.Imported = true
	return m.models.Imported(module).Or(module.Value())
}

// isAddress reports whether a specifier is a URL from which code is fetched, or one that holds the code.
func isAddress(specifier string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(specifier)), ":")
	return found && (scheme == "http" || scheme == "https" || scheme == "data")
}

// Value returns what importing the module gives.
func (module *Module) Value() *Value { return module.Language.Exports(module) }

// Exported returns Exports, and makes it if there is none.
func (module *Module) Exported() *value.Object {
	if module.Exports == nil {
		module.Exports = value.NewObject(value.Module, module.Globals.Span, module.Globals.Born()).Put(module.traits.ExportMark, value.True)
	}
	return module.Exports
}

// FromDocument returns parsed JSON as a value of the language being run.
func (m *Machine) FromDocument(node *model.Value) *Value {
	if node == nil || !m.Spend(1) {
		return value.Any
	}
	switch node.Kind {
	case model.Null:
		return value.Null
	case model.Bool:
		return value.OfBool(node.Text.Value == "true")
	case model.Number:
		return value.ParseNumber(node.Text.Value)
	case model.String:
		return value.OfText(node.Text)
	case model.Array:
		list := m.NewObject(value.List, node.Span)
		for _, item := range node.Items {
			m.Push(list, m.FromDocument(item))
		}
		return list.Value()
	case model.Object:
		object := m.NewObject(m.literalKind(), node.Span)
		for _, member := range node.Members {
			m.SetKey(object, value.OfText(member.Key), m.FromDocument(member.Value))
		}
		return object.Value()
	default:
		return value.Any
	}
}

// ImportValue imports a module whose name is a value.
func (m *Machine) ImportValue(specifier *Value, span model.Span) *Value {
	if specifier.HasArgument() {
		r := &ledger.Recording{Site: &value.Site{Name: m.Name("import"), Args: value.Positional(specifier), Span: span}}
		m.Ledger.Sink(r, model.ClassModule, specifier)
		m.Ledger.Effect(r, &ledger.Effect{Kind: model.Code, Target: specifier})
	} else if path, _ := specifier.Str(); strings.HasPrefix(path, "/tmp/") || strings.HasPrefix(path, "~/") {
		r := &ledger.Recording{Site: &value.Site{Name: m.Name("import"), Args: value.Positional(specifier), Span: span}}
		m.Ledger.Effect(r, &ledger.Effect{Kind: model.Code, Detail: path, Target: specifier})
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
		m.loadFolder(specifier)
		modules = value.Join(modules, m.shippedModule(specifier, span).Or(value.Any))
	}
	return modules.Or(value.Any)
}

// loadPlugins evaluates the files that an import of an unknown name may mean. All
// are evaluated in the end, but what they add to a registry is needed from here on.
func (m *Machine) loadPlugins() {
	if m.run.handler || m.Ledger.Muted || m.pluginsLoaded {
		return
	}
	m.pluginsLoaded = true
	for _, file := range m.loader.Plugins() {
		if m.exit == running && m.loader.Lower(file).Language == m.frame.module.Code.Language {
			m.load(project.Module{File: file})
		}
	}
}

// loadFolder evaluates the modules of the folder that the fixed start of a computed name gives.
func (m *Machine) loadFolder(specifier *Value) {
	start, _, _ := strings.Cut(strings.TrimPrefix(specifier.Render().Value, model.HoleMark), model.HoleMark)
	if !m.Traits().ImportsPaths {
		start = strings.ReplaceAll(start, ".", "/")
	}
	from := m.frame.module.Place.File
	folder := start[:max(0, strings.LastIndexByte(start, '/'))]
	for _, name := range m.loader.ShippedSources(from, folder) {
		if file := m.loader.Shipped(from, folder+"/"+name); file != "" && m.exit == running && m.Spend(1) {
			m.load(project.Module{File: file})
		}
	}
}

// requireData unwraps imported JSON. A file of any other ending is run as code.
func (m *Machine) requireData(wrapper *Value, specifier string, span model.Span) *Value {
	data := wrapper.Obj.Get("default")
	if data.Kind == value.Literal && !strings.HasSuffix(specifier, ".json") {
		m.Ledger.Gap(model.GapUnreadableCode, span, "the runtime runs %s as code, whatever its ending, and it was not read as code", specifier)
	}
	return data
}

// leadsThrough reports whether a path has a folder of a section of the table of names.
func leadsThrough(path, section string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(folder string) bool { return IsListed(section, folder) })
}

// OwnPath returns the constant end of a path that may lead into the server's own folder, or "".
func OwnPath(v *Value) string {
	if v == nil || len(v.Taints) > 0 {
		return ""
	}
	name := v.Render().Value
	if i := strings.LastIndex(name, model.HoleMark); i >= 0 {
		return name[i+len(model.HoleMark):]
	}
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") {
		return ""
	}
	return name
}

// shippedModule imports a file of the tree by a path whose start is computed, or returns nil.
func (m *Machine) shippedModule(specifier *Value, span model.Span) *Value {
	from := m.frame.module.Place.File
	name := m.loader.Shipped(from, OwnPath(specifier))
	if name == "" || !m.Traits().ImportsPaths {
		return nil
	}
	return m.importModule("./"+strings.Repeat("../", strings.Count(from, "/"))+name, span)
}

// AbsentModule names what a relative import gives where the tree lacks the file.
const AbsentModule = "?.(absent)…"
