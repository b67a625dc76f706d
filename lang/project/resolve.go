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
)

// A Module is what an import leads to inside the tree.
type Module struct {
	// File is "" for a folder that has no code of its own.
	File string
	// Dir is set for a module that is a folder of other modules.
	Dir  string
	Kind Kind
}

type request struct{ from, specifier string }

// maxSpecifier is in bytes. Lookups try each prefix, and no real path is longer.
const maxSpecifier = 1024

// Resolve returns the module that a file imports, and whether it lies in the
// tree. The specifier is spelled as in the source.
func (p *Project) Resolve(from, specifier string) (Module, bool) {
	if specifier == "" || len(specifier) > maxSpecifier {
		return Module{}, false
	}
	cached, ok := p.resolved.Load(request{from, specifier})
	if !ok {
		cached = p.resolve(from, specifier)
		p.resolved.Store(request{from, specifier}, cached)
	}
	module, _ := cached.(Module)
	return module, module != Module{}
}

func (p *Project) resolve(from, specifier string) Module {
	if d := p.dialectOf(from); d != nil {
		return d.Resolve(from, specifier)
	}
	return Module{}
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
