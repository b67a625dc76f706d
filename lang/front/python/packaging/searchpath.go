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

// lastName matches the end of a string that may be a path.
var lastName = regexp.MustCompile(`["'/]([\w.-]+)/?["']`)

// folderNames holds the names with which the strings of code that changes the
// path end. One is true if it stands on the very line that makes the change.
type folderNames map[string]bool

func (names folderNames) add(code string) {
	for line := range strings.Lines(code) {
		changes := pathChange.MatchString(line)
		for _, match := range lastName.FindAllStringSubmatch(line, -1) {
			names[match[1]] = names[match[1]] || changes
		}
	}
}

// findAddedFolders leaves out tests and scripts, whose changes the server never sees.
func (p *layout) findAddedFolders(pkg *project.Package) folderNames {
	names := folderNames{}
	for _, file := range pkg.Files {
		if language, _ := p.Language(file); language != python.Name {
			continue
		}
		isOwn := !p.FolderAt(file).Auxiliary && p.SkipOf(file).Reason == "" || slices.Contains(pkg.Entries, file)
		if isOwn && changesPath(p.Text(file)) {
			names.add(p.Text(file))
		}
	}
	return names
}

// ownAddedFolders returns the names in one file, or nil if it leaves the path alone.
func (p *layout) ownAddedFolders(file string) folderNames {
	cached, known := p.addedByFile.Load(file)
	names, _ := cached.(folderNames)
	if !known {
		if text := p.Text(file); changesPath(text) {
			names = folderNames{}
			names.add(text)
		}
		p.addedByFile.Store(file, names)
	}
	return names
}

// onAddedPath returns the modules of a name in the folders that the package's
// code may have put on the search path: those that it names, or, for a module
// that is nowhere else, any. The order of the path is not known, so all count.
func (p *layout) onAddedPath(from, name string, isElsewhere bool) []project.Module {
	top, _, _ := strings.Cut(name, ".")
	if len(p.holders[top]) == 0 || project.Listed("python-preloaded", top) {
		return nil
	}
	pkg, isInstalled := p.PackageOf(from), p.isInstalled(from, name)
	shared, own := p.addedByPackage[pkg](), p.ownAddedFolders(from)
	modulesIn := func(admits func(dir string) bool) (found []project.Module) {
		for _, dir := range p.holders[top] {
			if len(found) > project.MaxMeanings || !admits(dir) {
				continue
			}
			// The tables describe a bundled library better than its source does.
			if module := p.pythonModule(dir, name); module.File != "" && module.File != from && (!isInstalled || p.SkipOf(module.File).Reason != "dependencies") {
				found = append(found, module)
			}
		}
		return found
	}
	isPackage := func(dir string) bool { return p.Has(path.Join(dir, "__init__.py")) }
	named := modulesIn(func(dir string) bool {
		onLine, inShared := shared[path.Base(dir)]
		onOwnLine, inOwn := own[path.Base(dir)]
		// The name of a regular package has other uses.
		return onLine || onOwnLine || (inShared || inOwn) && !isPackage(dir)
	})
	if len(named) > 0 || own == nil || isInstalled || isElsewhere {
		return named
	}
	return modulesIn(func(dir string) bool { return !isPackage(dir) && p.PackageOf(dir) == pkg })
}

// isInstalled reports whether a name is that of the standard library or of a dependency.
func (p *layout) isInstalled(from, name string) bool {
	top, _, _ := strings.Cut(name, ".")
	_, required := p.PackageOf(from).Dependencies[normalizeDistribution(top)]
	return required || project.Listed("python-external", top)
}
