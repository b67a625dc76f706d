package load

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// projectOf returns the folder that a config's relative paths start from: its
// own, or the one above a client's folder such as .vscode.
func projectOf(dir string) string {
	if path.Base(dir) == "mcpServers" {
		dir = path.Dir(dir)
	}
	if base := path.Base(dir); len(base) > 1 && base[0] == '.' {
		return path.Dir(dir)
	}
	return dir
}

// relativeLead restates a path from a launch as one from the project's folder,
// which is root on disk or "". An absolute path elsewhere stays as it is.
func relativeLead(lead, root string) string {
	for _, variable := range []string{"${workspaceFolder}", "${workspaceRoot}", "${__dirname}", "${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PROJECT_DIR}", "${extensionPath}", "${PWD}"} {
		if rest, found := strings.CutPrefix(lead, variable); found {
			lead = "./" + rest
		}
	}
	lead = path.Clean(strings.ReplaceAll(strings.ReplaceAll(lead, "${/}", "/"), "${pathSeparator}", "/"))
	if root != "" && path.IsAbs(lead) {
		if inside, found := below(root, filepath.FromSlash(lead)); found {
			return inside
		}
	}
	return lead
}

// leadFrom returns where in the tree a path from a definition's launch leads.
func (t *Target) leadFrom(d *definition, lead string) string {
	if lead = relativeLead(lead, t.Root); path.IsAbs(lead) {
		return lead
	}
	return path.Join(projectOf(d.Dir), lead)
}

// includeNamedFiles lists the files that a launch starts, even among dependencies.
func (t *Target) includeNamedFiles() {
	var names []string
	for _, d := range t.definitions {
		for _, lead := range d.Paths {
			name := t.leadFrom(d, lead)
			if d.Kind == model.KindManifest && filepath.IsLocal(name) && files.Source.Has(name) {
				names = append(names, name)
			}
		}
	}
	t.source.Include(names)
}

// commands returns the launches of all definitions, and the paths that they lead to.
func (t *Target) commands() []model.Command {
	var commands []model.Command
	for _, d := range t.definitions {
		dir := projectOf(d.Dir)
		for _, launch := range d.Launches {
			words := []string{launch.Command.Value}
			for _, argument := range launch.Args {
				words = append(words, argument.Value)
			}
			commands = append(commands, model.Command{Dir: dir, Words: words})
		}
		for _, lead := range d.Paths {
			commands = append(commands, model.Command{Dir: dir, Words: []string{relativeLead(lead, t.Root)}})
		}
	}
	return commands
}

// startedPaths returns the files and package folders of the tree that a definition's launches start.
func (j *joiner) startedPaths(d *definition) []string {
	var found []string
	for _, lead := range d.Paths {
		name := j.leadFrom(d, lead)
		// On the author's machine the source lies elsewhere, so its path only ends alike.
		for j.pointed && !j.isStartable(name) && strings.Contains(name, "/") {
			_, name, _ = strings.Cut(name, "/")
		}
		if j.isStartable(name) {
			found = append(found, name)
		}
	}
	for _, module := range d.Modules {
		for _, base := range []string{".", "src"} {
			stem := path.Join(projectOf(d.Dir), base, strings.ReplaceAll(module, ".", "/"))
			found = append(found, slices.DeleteFunc([]string{stem + ".py", stem + "/__main__.py"}, func(name string) bool { return !j.source.Has(name) })...)
		}
	}
	return found
}

// isStartable accepts the folder of a package or of a Go program, a source file, and a build of a package that is absent.
func (j *joiner) isStartable(name string) bool {
	isGo := func(file string) bool { return path.Dir(file) == name && path.Ext(file) == ".go" }
	if j.packages[name] || slices.ContainsFunc(j.source.Files, isGo) || files.Source.Has(name) && j.source.Has(name) {
		return true
	}
	build := path.Dir(name)
	return files.Source.Has(name) && slices.Contains([]string{"dist", "build", "lib", "out"}, path.Base(build)) &&
		j.source.Has(path.Join(path.Dir(build), "package.json"))
}

// packageKey drops the version from a package's name, and spells it as PyPI compares names.
func packageKey(name string) string {
	if at := strings.IndexAny(name[min(1, len(name)):], "@=[<>"); at >= 0 {
		name = name[:at+1]
	}
	return strings.ReplaceAll(strings.ToLower(name), "_", "-")
}
