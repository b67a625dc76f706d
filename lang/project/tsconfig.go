package project

import (
	"cmp"
	"path"
	"strings"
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

// attachTSConfigs gives each folder the nearest configuration. It needs the
// packages, since one may extend a file of another.
func (p *Project) attachTSConfigs(f *folder) {
	if f.parent != nil {
		f.tsconfig = f.parent.tsconfig
	}
	for _, name := range []string{"tsconfig.base.json", "jsconfig.json", "tsconfig.json"} {
		if file := f.join(name); p.files[file] {
			f.tsconfig = cmp.Or(p.readTSConfig(file), f.tsconfig)
		}
	}
	for _, child := range f.children {
		p.attachTSConfigs(child)
	}
}

func (p *Project) readTSConfig(file string) *tsconfig {
	if config, seen := p.tsconfigs[file]; seen {
		return config
	}
	p.tsconfigs[file] = nil // This ends a cycle of "extends".
	root, dir := p.parse(file), path.Dir(file)
	if root == nil {
		return nil
	}
	config := &tsconfig{}
	for _, name := range stringsAt(root.Get("extends"), nil) {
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

func (p *Project) extendedFile(dir, specifier string) string {
	if !strings.HasPrefix(specifier, ".") {
		name, subpath := splitPackage(specifier)
		pkg := p.nodePackages[name]
		if pkg == nil {
			return ""
		}
		dir, specifier = pkg.Dir, subpath
	}
	return p.firstFile(path.Join(dir, specifier), []string{"", ".json", "/tsconfig.json"})
}
