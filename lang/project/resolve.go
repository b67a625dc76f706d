package project

import (
	"path"

	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Kind says what an imported file holds.
type Kind uint8

// The kinds of Module.
const (
	Source   Kind = iota
	Data          // JSON
	Compiled      // code that cannot be read: .pyc, .so, .pyd, .node, .wasm
	Asset         // any other file: text to a bundler, but code to Node's require
)

// A Module is what an import leads to inside the tree.
type Module struct {
	// File is a Python package's __init__.py, and "" for a namespace package.
	File string
	// Dir is the folder of a Python package, and "" for any other module.
	Dir  string
	Kind Kind
}

type request struct{ from, specifier string }

// maxSpecifier is in bytes. Lookups try each prefix, and no real path is longer.
const maxSpecifier = 1024

// Resolve returns the module that a file imports, and whether it lies in the
// tree. A Python specifier is dotted, with leading dots where it is relative.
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
	if language, ok := p.Language(from); ok && language == ir.Python {
		return p.resolvePython(from, specifier)
	}
	if file := p.resolveNode(from, specifier); file != "" {
		return Module{File: file, Kind: p.kindOf(file)}
	}
	return Module{}
}

func (p *Project) kindOf(file string) Kind {
	switch path.Ext(file) {
	case ".json":
		return Data
	case ".pyc", ".so", ".pyd", ".node", ".wasm":
		return Compiled
	}
	if p.isSource(file) {
		return Source
	}
	return Asset
}

// firstFile returns stem with the first of the endings that makes it a file, or "".
func (p *Project) firstFile(stem string, endings []string) string {
	for _, ending := range endings {
		if p.files[stem+ending] {
			return stem + ending
		}
	}
	return ""
}
