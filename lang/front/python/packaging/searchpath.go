package packaging

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/front/python"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// pathChange matches the ways in which code adds to the folders that Python imports from.
var pathChange = regexp.MustCompile(`\bsys\.path\s*(?:\.\s*(?:insert|append|extend)|\[[^\]]*\]\s*=[^=]|\+?=[^=])|\bpath\.(?:insert|append)\(|addsitedir`)

func changesPath(text string) bool {
	return (strings.Contains(text, "sys.path") || strings.Contains(text, "from sys") || strings.Contains(text, "sys as") || strings.Contains(text, "addsitedir")) &&
		pathChange.MatchString(text)
}

// findPathChangers leaves out tests and scripts, whose changes the server never sees.
func (p *layout) findPathChangers(pkg *project.Package) []string {
	var texts []string
	for _, file := range pkg.Files {
		if language, _ := p.Language(file); language != python.Name {
			continue
		}
		isOwn := !p.FolderAt(file).Auxiliary && p.SkipOf(file).Reason == "" || slices.Contains(pkg.Entries, file)
		if isOwn && changesPath(p.Text(file)) {
			texts = append(texts, p.Text(file))
		}
	}
	return texts
}

// onAddedPath returns the modules of a name in the folders that the package's
// code may have put on the search path: those that it names, or, for a module
// that is nowhere else, any. The order of the path is not known, so all count.
func (p *layout) onAddedPath(from, name string) []project.Module {
	top, _, _ := strings.Cut(name, ".")
	if len(p.holders[top]) == 0 || project.Listed("python-preloaded", top) {
		return nil
	}
	pkg := p.PackageOf(from)
	changers, changesItself := p.pathChangers[pkg](), changesPath(p.Text(from))
	if changesItself {
		changers = append(slices.Clip(changers), p.Text(from))
	}
	if len(changers) == 0 {
		return nil
	}
	var named, others []project.Module
	for _, dir := range p.holders[top] {
		module := p.pythonModule(dir, name)
		// The tables describe a bundled library better than its source does.
		isBundled := p.SkipOf(module.File).Reason == "dependencies" && p.isInstalled(from, name)
		if module.File == "" || module.File == from || isBundled {
			continue
		}
		isPackage := p.Has(path.Join(dir, "__init__.py"))
		if slices.ContainsFunc(changers, func(text string) bool { return namesFolder(text, path.Base(dir), isPackage) }) {
			named = append(named, module)
		} else if !isPackage && p.PackageOf(dir) == pkg {
			others = append(others, module)
		}
	}
	if len(named) == 0 && changesItself && !p.isInstalled(from, name) && p.onUsualPath(from, name) == (project.Module{}) {
		return others
	}
	return named
}

// namesFolder reports whether a string in code ends in a folder's name. That of
// a regular package has other uses, so it counts only on the line that changes the path.
func namesFolder(code, name string, isPackage bool) bool {
	if !strings.Contains(code, name) {
		return false
	}
	for line := range strings.Lines(code) {
		for _, end := range [...]string{`"`, `'`, `/"`, `/'`} {
			if i := strings.Index(line, name+end); i > 0 && strings.Contains(`"'/`, line[i-1:i]) && (!isPackage || pathChange.MatchString(line)) {
				return true
			}
		}
	}
	return false
}

// isInstalled reports whether a name is that of the standard library or of a dependency.
func (p *layout) isInstalled(from, name string) bool {
	top, _, _ := strings.Cut(name, ".")
	_, required := p.PackageOf(from).Dependencies[normalizeDistribution(top)]
	return required || project.Listed("python-external", top)
}
