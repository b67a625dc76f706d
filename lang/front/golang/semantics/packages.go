package semantics

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/project"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// OwnPackage is the specifier that stands for all the files of a file's own package.
const OwnPackage = "."

// A goPackage is the state that the files of one package share, besides their globals.
type goPackage struct {
	name string
	// first is the file that was loaded first. It loads the others, and then runs what they have declared.
	first *eval.Module
	// initializers set the variables and constants, and pending has those that have not run, by the names that they set.
	initializers []*Value
	pending      map[string][]*Value
	inits, mains []*Value
}

func packageOf(module *eval.Module) *goPackage {
	if module.Self == nil {
		return &goPackage{}
	}
	return module.Self.Data.(*goPackage)
}

// JoinPackage makes a file's globals those of its package.
func JoinPackage(name string) eval.Primitive {
	return func(m *eval.Machine, _ []*Value, span model.Span) *Value {
		file := m.Module()
		shared := m.Load(project.Module{Dir: path.Dir(file.Place.File) + " package " + name})
		if shared.Self == nil {
			shared.Self = m.NewObject(value.Record, span)
			shared.Self.Data, shared.Globals.Span = &goPackage{name: name, first: file, pending: map[string][]*Value{}}, file.Globals.Span
		}
		file.Globals, file.Self = shared.Globals, shared.Self
		return nil
	}
}

// Initializer declares the function that sets some globals.
func Initializer(names []string) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, _ model.Span) *Value {
		p := packageOf(m.Module())
		p.initializers = append(p.initializers, operands[0])
		for _, name := range names {
			p.pending[name] = append(p.pending[name], operands[0])
		}
		return nil
	}
}

// Entry declares a function init or main.
func Entry(name string) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, _ model.Span) *Value {
		if p := packageOf(m.Module()); name == "init" {
			p.inits = append(p.inits, operands[0])
		} else {
			p.mains = append(p.mains, operands[0])
		}
		return nil
	}
}

// Either is the value of a global that files behind other build tags may declare too.
func Either(name string) eval.Primitive {
	return func(m *eval.Machine, operands []*Value, _ model.Span) *Value {
		return value.Join(m.Module().Globals.Get(name), operands[0])
	}
}

// StartPackage ends each file. In the first it loads the others, and runs the package.
func StartPackage(m *eval.Machine, _ []*Value, _ model.Span) *Value {
	p := packageOf(m.Module())
	if p.first != m.Module() {
		return nil
	}
	for _, place := range m.Loader().ResolveAll(p.first.Place.File, OwnPackage) {
		m.Load(place).Imported = true
	}
	runOnce(m, p.initializers)
	runOnce(m, p.inits)
	runOnce(m, p.mains)
	return nil
}

func runOnce(m *eval.Machine, functions []*Value) {
	for _, fn := range functions {
		if !m.Entered(fn.Obj) {
			m.Call(fn, value.Args{}, model.Span{})
		}
	}
}

// Builtin runs the initializer of a global that is needed before its turn, and finds a package whose name its path does not show.
func (language) Builtin(m *eval.Machine, name string, _ model.Span) *Value {
	module := m.Module()
	if initializers := packageOf(module).pending[name]; initializers != nil {
		runOnce(m, initializers)
		return module.Globals.Get(name).Or(value.Any)
	}
	if m.Name(name).Row() != nil {
		return nil
	}
	return importNamed(m, module, name)
}

// importNamed returns the package that a file may know by a name, or nil.
func importNamed(m *eval.Machine, module *eval.Module, name string) (library *Value) {
	letters := strings.NewReplacer("-", "", "_", "", ".", "")
	for _, node := range module.Code.Body[min(1, len(module.Code.Body)):] {
		s, isImport := node.(*ir.Import)
		if !isImport || !m.Spend(1) {
			break
		}
		switch imported := module.Globals.Get(ImportName(s.Module)); {
		case imported.Is(value.Module):
			if shared, ok := imported.Obj.Data.(*eval.Module); ok && packageOf(shared).name == name {
				return imported
			}
		case !IsStandard(s.Module) && strings.Contains(letters.Replace(LastElement(s.Module)), letters.Replace(name)):
			library = library.Or(imported)
		}
	}
	return library
}

// ImportName returns the name of the global that holds a package.
func ImportName(importPath string) string { return "import " + importPath }

// IsStandard reports whether a path names no host, as those of the standard library do.
func IsStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

var majorVersion = regexp.MustCompile(`[./]v\d+$`)

// LastElement returns the end of a path, without its major version.
func LastElement(importPath string) string {
	return path.Base(majorVersion.ReplaceAllString(importPath, ""))
}

// LikelyName returns the name that a package has by convention.
func LikelyName(importPath string) string {
	name := strings.TrimPrefix(LastElement(importPath), "go-")
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(name, "-go"), ".go"), "-", "_")
}

// Embed is the value of a variable that go:embed fills: the text of a file, or a file system of the folder.
func Embed(patterns []string, t *Type) eval.Primitive {
	return func(m *eval.Machine, _ []*Value, span model.Span) *Value {
		dir := value.OfString(path.Dir(m.Module().Place.File), span)
		if t.Name == "FS" {
			return &Value{Hint: value.AnObject, Name: m.ImportedName("embed.FS()"), Made: &value.Made{From: value.Any, Args: value.Positional(dir), Call: true}}
		}
		return embeddedFile(m, dir, patterns[0], span)
	}
}

func embeddedFile(m *eval.Machine, dir *Value, name string, span model.Span) *Value {
	file, undecoded := m.Loader().File(path.Join(dir.Text.Value, name))
	if file == nil || strings.Contains(file.Data, "\x00") || !m.Spend(len(file.Data)/256) {
		return value.AnyString
	}
	if undecoded != nil {
		m.Ledger.Gap(model.GapUnreadFile, span, "the server embeds %s, which cannot be read", name)
	}
	return value.OfText(model.Verbatim(model.Span{File: file, End: len(file.Data)}))
}

// readEmbedded is ReadFile of a file system that go:embed filled.
func readEmbedded(m *eval.Machine, site *value.Site) *Value {
	if site.Recv.Made == nil || !slices.ContainsFunc(site.Recv.Made.Args.List, (*Value).IsConstant) {
		return value.AnyString
	}
	return site.Arg(0).Map(func(name *Value) *Value {
		if text, constant := name.Str(); constant {
			return embeddedFile(m, site.Recv.Made.Args.List[0], text, site.Span)
		}
		return value.AnyString
	})
}

// Go starts a goroutine. One that start-up code leaves waiting may do the work of any tool.
func Go(m *eval.Machine, operands []*Value, _ model.Span) (result *Value) {
	m.Repeats(operands[0], value.Args{}, model.Span{}, func() {
		result = m.Optionally(func() *Value { return m.Call(operands[0], value.Args{}, model.Span{}) })
	})
	return result
}

// GoEarly is Go for a goroutine that will run again. In a handler only that run is recorded, since this one lacks what is sent meanwhile.
func GoEarly(m *eval.Machine, operands []*Value, span model.Span) *Value {
	defer func(muted bool) { m.Ledger.Muted = muted }(m.Ledger.Muted)
	m.Ledger.Muted = m.Ledger.Muted || m.InHandler()
	return Go(m, operands, span)
}
