package node

import (
	"cmp"
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/project"
)

// A tsconfig is what a tsconfig.json or jsconfig.json says about paths, with
// what it extends. Folders are relative to the tree, and "" where unset.
type tsconfig struct {
	baseURL, outDir, rootDir string
	paths                    patterns
	// pathsDir is the folder of the file that sets paths.
	pathsDir string
}

func (c *tsconfig) pathsBase() string { return cmp.Or(c.baseURL, c.pathsDir) }

func (c *tsconfig) override(with *tsconfig) {
	c.baseURL, c.outDir, c.rootDir = cmp.Or(with.baseURL, c.baseURL), cmp.Or(with.outDir, c.outDir), cmp.Or(with.rootDir, c.rootDir)
	if with.pathsDir != "" {
		c.paths, c.pathsDir = with.paths, with.pathsDir
	}
}

// readTSConfigs needs the packages, since one may extend a file of another.
func (p *layout) readTSConfigs(f *project.Folder) {
	for _, name := range []string{"tsconfig.base.json", "jsconfig.json", "tsconfig.json"} {
		if file := f.Join(name); p.Has(file) {
			p.configured[f.Path] = cmp.Or(p.readTSConfig(file), p.configured[f.Path])
		}
	}
	for _, child := range f.Children {
		p.readTSConfigs(child)
	}
}

// tsconfigOf returns the nearest configuration, or nil.
func (p *layout) tsconfigOf(f *project.Folder) *tsconfig {
	for ; f != nil; f = f.Parent {
		if config := p.configured[f.Path]; config != nil {
			return config
		}
	}
	return nil
}

func (p *layout) readTSConfig(file string) *tsconfig {
	if config, seen := p.tsconfigs[file]; seen {
		return config
	}
	p.tsconfigs[file] = nil // This ends a cycle of "extends".
	root, dir := p.Parse(file), path.Dir(file)
	if root == nil {
		return nil
	}
	config := &tsconfig{}
	for _, name := range project.StringsAt(root.Get("extends"), nil) {
		if base := p.readTSConfig(p.extendedFile(dir, name)); base != nil {
			config.override(base)
		}
	}
	options := root.Get("compilerOptions")
	folder := func(key string) string {
		if name := options.Get(key).Str(); name != "" {
			return path.Join(dir, name)
		}
		return ""
	}
	own := &tsconfig{baseURL: folder("baseUrl"), outDir: folder("outDir"), rootDir: folder("rootDir")}
	if paths := options.Get("paths"); paths != nil {
		own.paths, own.pathsDir = newPatterns(paths), dir
	}
	config.override(own)
	p.tsconfigs[file] = config
	return config
}

func (p *layout) extendedFile(dir, specifier string) string {
	if !strings.HasPrefix(specifier, ".") {
		name, subpath := splitPackage(specifier)
		pkg := p.packages[name]
		if pkg == nil {
			return ""
		}
		dir, specifier = pkg.Dir, subpath
	}
	return p.FirstFile(path.Join(dir, specifier), []string{"", ".json", "/tsconfig.json"})
}
