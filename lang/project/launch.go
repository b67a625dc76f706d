package project

import (
	"path"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// findLaunchedEntries adds the files that bundle manifests and the like start.
func (p *Project) findLaunchedEntries(pkg *Package) {
	for _, file := range pkg.files {
		keyPaths := layout().launchers[path.Base(file)]
		var words []string
		switch {
		case file == path.Join(pkg.Dir, "Dockerfile"):
			words = containerCommand(p.text(file))
		case keyPaths == nil || p.folderAt(file).skip != nil:
			continue
		default:
			root := p.parse(file)
			for _, keyPath := range keyPaths {
				words = append(words, stringsAt(root, strings.Split(keyPath, "."))...)
			}
		}
		for _, dir := range unique([]string{path.Dir(file), pkg.Dir}) {
			pkg.Entries = append(pkg.Entries, p.sourcesNamed(dir, words)...)
		}
	}
}

// containerCommand returns the words of a Dockerfile's ENTRYPOINT and CMD.
func containerCommand(dockerfile string) []string {
	var words []string
	for line := range strings.Lines(dockerfile) {
		if instruction, rest, _ := strings.Cut(line, " "); instruction == "ENTRYPOINT" || instruction == "CMD" {
			words = append(words, commandWords(strings.Trim(strings.TrimSpace(rest), "[]"))...)
		}
	}
	return words
}

// stringsAt returns the strings at and below a path of keys, in which "*" is every key.
func stringsAt(value *model.Value, keys []string) []string {
	if value.Is(model.String) && len(keys) == 0 {
		return []string{value.Str()}
	}
	var found []string
	for _, item := range value.Elements() {
		found = append(found, stringsAt(item, keys)...)
	}
	for _, member := range value.Fields() {
		if len(keys) == 0 {
			found = append(found, stringsAt(member.Value, nil)...)
		} else if keys[0] == "*" || keys[0] == member.Key.Value {
			found = append(found, stringsAt(member.Value, keys[1:])...)
		}
	}
	return found
}

// commandWords splits a command line roughly. It also takes apart inline code
// such as node -e "require('./setup')", which a shell parser would keep whole.
func commandWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;&|()<>=,", r) })
}

// sourcesNamed returns the source files that the words of a command, run in dir, start.
func (p *Project) sourcesNamed(dir string, words []string) []string {
	var files []string
	for i, word := range words {
		previous := ""
		if i > 0 {
			previous = words[i-1]
		}
		// "${__dirname}/server.js" and its like stand for the folder itself.
		if _, rest, ok := strings.Cut(word, "}"); ok && strings.HasPrefix(word, "${") {
			word = "./" + strings.ReplaceAll(rest, "${/}", "/")
		}
		switch name := path.Join(dir, word); {
		case previous == "-m":
			files = append(files, p.pythonEntries(p.PackageOf(dir), word)...)
		case p.files[name] && p.isSource(name):
			files = append(files, p.withSource(name)...)
		case previous == "node" || previous == "require" || typeScriptTwins(path.Ext(word)) != nil:
			files = append(files, p.withSource(name)...)
		}
	}
	return files
}

// withSource returns the source file that a path in a manifest or command
// means, after the one that it is built from. Either may be absent.
func (p *Project) withSource(name string) []string {
	var files []string
	for _, file := range []string{p.sourceOfBuild(name), p.nodeFile(name, false)} {
		if file != "" && p.isSource(file) && !isDeclaration(file) {
			files = append(files, file)
		}
	}
	return files
}
