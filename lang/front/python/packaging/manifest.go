package packaging

import (
	"path"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// maxPythonRoots bounds the folders that each import is looked up in.
const maxPythonRoots = 16

func (p *layout) ReadManifest(pkg *project.Package, orphan bool) {
	p.pyprojects[pkg] = p.Manifest(pkg, "pyproject.toml")
	setup, config := p.setupScript(pkg), p.Read(path.Join(pkg.Dir, "setup.cfg"))
	requirements := p.Read(path.Join(pkg.Dir, "requirements.txt"))
	// A subpackage may list what it has copied in, and is still imported through its parent.
	isSubpackage := p.Has(path.Join(pkg.Dir, "__init__.py")) && p.Has(path.Join(path.Dir(pkg.Dir), "__init__.py"))
	pkg.Declared = pkg.Declared || p.pyprojects[pkg] != nil || setup != nil || config != nil || orphan && requirements != nil && (!isSubpackage || pkg.Dir == ".")

	metadata, poetry := p.pyprojects[pkg].Get("project"), p.pyprojects[pkg].Get("tool", "poetry")
	pkg.NameAs(metadata.Get("name").AsText())
	pkg.NameAs(poetry.Get("name").AsText())
	pkg.NameAs(settingOf(config, "name"))
	pkg.NameAs(settingOf(setup, "name"))

	if requirements != nil {
		require(pkg, strings.Split(requirements.Data, "\n"))
	}
	require(pkg, listedRequirements(setup, config))
	require(pkg, project.StringsAt(metadata.Get("optional-dependencies"), nil))
	require(pkg, project.StringsAt(metadata.Get("dependencies"), nil))
	for _, member := range poetry.Get("dependencies").Fields() {
		if member.Key.Value != "python" {
			pkg.Dependencies[normalizeDistribution(member.Key.Value)] = member.Value.Str() + member.Value.Get("version").Str()
		}
	}
	p.roots[pkg] = p.importRoots(pkg)
}

// setupScript returns a package's setup.py, unless that is an ordinary module.
func (p *layout) setupScript(pkg *project.Package) *model.File {
	file := p.Read(path.Join(pkg.Dir, "setup.py"))
	backend := p.pyprojects[pkg].Get("build-system", "build-backend").Str()
	isRun := p.pyprojects[pkg] != nil && (backend == "" || strings.Contains(backend, "setuptools"))
	if file != nil && (isRun || strings.Contains(file.Data, "setuptools") || strings.Contains(file.Data, "distutils")) {
		return file
	}
	return nil
}

// importRoots returns the folders of a package that hold its top-level modules.
func (p *layout) importRoots(pkg *project.Package) []string {
	names := []string{".", "src", "lib"}
	for _, keyPath := range []string{"setuptools.package-dir", "setuptools.packages.find.where", "poetry.packages.from", "uv.build-backend.module-root"} {
		names = append(names, project.StringsAt(p.pyprojects[pkg].Get("tool"), strings.Split(keyPath, "."))...)
	}
	for _, name := range project.StringsAt(p.pyprojects[pkg].Get("tool", "hatch", "build", "targets", "wheel", "packages"), nil) {
		names = append(names, path.Dir(name))
	}
	for _, child := range p.Folder(pkg.Dir).Children {
		if name := path.Base(child.Path); path.Ext(name) == ".data" { // a wheel's
			names = append(names, name+"/purelib", name+"/platlib")
		}
	}
	var roots []string
	for _, name := range names {
		if f := p.Folder(path.Join(pkg.Dir, name)); f != nil && p.hasPython[f.Path] {
			roots = append(roots, f.Path)
		}
	}
	roots = project.Unique(roots)
	if len(roots) > maxPythonRoots {
		pkg.Gaps = append(pkg.Gaps, p.Gap(model.GapLimit, path.Join(pkg.Dir, "pyproject.toml"), "it names too many folders of modules for all to be searched"))
	}
	return roots[:min(len(roots), maxPythonRoots)]
}

// require records requirements such as "httpx[http2]>=0.27; python_version>'3.9'".
func require(pkg *project.Package, requirements []string) {
	for _, requirement := range requirements {
		requirement, _, _ = strings.Cut(requirement, "#")
		requirement, _, _ = strings.Cut(strings.TrimSpace(requirement), ";")
		version := strings.TrimLeftFunc(requirement, isNameRune)
		name := requirement[:len(requirement)-len(version)]
		if _, rest, hasExtras := strings.Cut(version, "]"); hasExtras {
			version = rest
		}
		if name != "" && name[0] != '-' && name[0] != '.' && !strings.HasPrefix(version, "+") && !strings.HasPrefix(version, ":") {
			pkg.Dependencies[normalizeDistribution(name)] = strings.Trim(version, " \t\r\\()")
		}
	}
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' || r == '.'
}

// normalizeDistribution spells a Python package's name as indexes compare it.
func normalizeDistribution(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}

// valueOffset returns where the value of the first `key =` in text starts, or -1.
func valueOffset(text, key string) int {
	for offset := 0; ; {
		i := strings.Index(text[offset:], key)
		if i < 0 {
			return -1
		}
		start := offset + i
		offset = start + len(key)
		value, assigned := strings.CutPrefix(strings.TrimLeft(text[offset:], " \t"), "=")
		if assigned && (start == 0 || !isNameRune(rune(text[start-1]))) {
			return len(text) - len(strings.TrimLeft(value, " \t"))
		}
	}
}

// settingOf returns a name that setup.cfg or setup.py gives literally.
func settingOf(file *model.File, key string) model.Text {
	if file == nil {
		return model.Text{}
	}
	start := valueOffset(file.Data, key)
	if start < 0 || start == len(file.Data) {
		return model.Text{}
	}
	if quote := file.Data[start]; quote == '"' || quote == '\'' {
		start++
	} else if strings.HasSuffix(file.Path, ".py") {
		return model.Text{}
	}
	end := len(file.Data) - len(strings.TrimLeftFunc(file.Data[start:], isNameRune))
	return model.Verbatim(model.Span{File: file, Start: start, End: end})
}

// listedRequirements returns install_requires, where it is a literal list.
func listedRequirements(setup, config *model.File) []string {
	var requirements []string
	if rest, ok := strings.CutPrefix(textAfter(setup, "install_requires"), "["); ok {
		for {
			open := strings.IndexAny(rest, `"']`)
			if open < 0 || rest[open] == ']' {
				break
			}
			var requirement string
			requirement, rest, _ = strings.Cut(rest[open+1:], rest[open:open+1])
			requirements = append(requirements, requirement)
		}
	}
	for i, line := range strings.Split(textAfter(config, "install_requires"), "\n") {
		if i > 0 && strings.TrimLeft(line, " \t") == line {
			break
		}
		requirements = append(requirements, line)
	}
	return requirements
}

func textAfter(file *model.File, key string) string {
	if file != nil {
		if start := valueOffset(file.Data, key); start >= 0 {
			return file.Data[start:]
		}
	}
	return ""
}
