package node

import (
	"cmp"
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// A tsconfig is what a tsconfig.json or jsconfig.json says about paths, with
// what it extends. Folders are relative to the tree, and "" where unset.
type tsconfig struct {
	dir, baseURL, outDir, rootDir string
	paths                         patterns
	// pathsDir is the folder of the file that sets paths.
	pathsDir string
	// references are the files of the projects that it is made of.
	references []string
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
		if p.Has(file) && (p.Read(file) == nil || strings.Contains(p.Text(file), "paths")) {
			p.noteGap(model.GapUnreadFile, file, "it cannot be read, so the imports that it maps were not followed")
		}
		return nil
	}
	config := &tsconfig{dir: dir}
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
	for _, name := range project.StringsAt(root.Get("references"), []string{"path"}) {
		referred := p.FirstFile(path.Join(dir, name), []string{"", "/tsconfig.json"})
		p.readTSConfig(referred)
		config.references = append(config.references, referred)
	}
	if own.paths.cut || len(p.withReferences(config)) > maxAlternatives {
		p.noteGap(model.GapLimit, file, tooManyTargets)
	}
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

func (p *layout) noteGap(kind model.GapKind, file, reason string) {
	if f := p.FolderAt(file); f.Skip == nil {
		f.Package.Gaps = append(f.Package.Gaps, p.Gap(kind, file, reason))
	}
}

// withReferences returns a configuration with those that it refers to and that
// map any import. It stops at one more than maxAlternatives.
func (p *layout) withReferences(config *tsconfig) []*tsconfig {
	var found []*tsconfig
	seen := map[*tsconfig]bool{nil: true}
	for queue := []*tsconfig{config}; len(queue) > 0 && len(found) <= maxAlternatives; queue = queue[1:] {
		next := queue[0]
		if seen[next] {
			continue
		}
		seen[next] = true
		if next.pathsBase() != "" {
			found = append(found, next)
		}
		for _, file := range next.references {
			// Another package's aliases serve its own files.
			if p.PackageOf(file) == p.PackageOf(next.dir) {
				queue = append(queue, p.tsconfigs[file])
			}
		}
	}
	return found
}
