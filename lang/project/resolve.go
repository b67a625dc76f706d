package project

import (
	"path"
)

// Kind says what an imported file holds.
type Kind uint8

// The kinds of Module.
const (
	Source   Kind = iota
	Data          // JSON
	Compiled      // code that cannot be read
	Asset         // any other file: text to a bundler, but code to some runtimes
	Library       // not in the tree
)

// A Module is what an import leads to.
type Module struct {
	// File is "" for a folder that has no code of its own.
	File string
	// Dir is set for a module that is a folder of other modules.
	Dir  string
	Kind Kind
	// Name is the specifier of a Library, for which the import may be an alias.
	Name string
}

type request struct{ from, specifier string }

// MaxSpecifier is in bytes. Lookups try each prefix, and no real path is longer.
const MaxSpecifier = 1024

// MaxMeanings bounds the modules that one import is taken to mean. A Layout gives more to show that it has left some out.
const MaxMeanings = 32

// Resolve returns the likeliest module of the tree that a file imports, and whether there is one.
func (p *Project) Resolve(from, specifier string) (Module, bool) {
	for _, module := range p.ResolveAll(from, specifier) {
		if module.Kind != Library {
			return module, true
		}
	}
	return Module{}, false
}

// ResolveAll returns all that an import may mean, or nothing for a library of
// that name. The specifier is spelled as in the source.
func (p *Project) ResolveAll(from, specifier string) []Module {
	d := p.dialectOf(from)
	if d == nil || specifier == "" || len(specifier) > MaxSpecifier {
		return nil
	}
	cached, ok := p.resolved.Load(request{from, specifier})
	if !ok {
		cached = Unique(d.Resolve(from, specifier))
		p.resolved.Store(request{from, specifier}, cached)
	}
	modules, _ := cached.([]Module)
	return modules
}

// Enclosing returns the module that the runtime evaluates before a file, and whether there is one.
func (p *Project) Enclosing(file string) (module Module, ok bool) {
	if d := p.dialectOf(file); d != nil {
		module = d.Enclosing(file)
	}
	return module, module != Module{}
}

// Submodule returns a module inside one that is a folder, and whether there is one.
func (p *Project) Submodule(parent Module, name string) (Module, bool) {
	if parent.Dir != "" && name != "" {
		for _, d := range p.dialects {
			if module := d.Submodule(parent, name); module != (Module{}) {
				return module, true
			}
		}
	}
	return Module{}, false
}

// KindOf says what a file holds.
func (p *Project) KindOf(file string) Kind {
	switch extension := path.Ext(file); {
	case extension == ".json":
		return Data
	case Listed("compiled", extension):
		return Compiled
	}
	if p.IsSource(file) {
		return Source
	}
	return Asset
}

// FirstFile returns stem with the first of the endings that makes it a file, or "".
func (p *Project) FirstFile(stem string, endings []string) string {
	for _, ending := range endings {
		if p.files[stem+ending] {
			return stem + ending
		}
	}
	return ""
}
