package project

import (
	"path"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// findLaunchedEntries adds the files that bundle manifests and the like start.
func (p *Project) findLaunchedEntries(pkg *Package) {
	for _, file := range pkg.Files {
		keyPaths := layout().launchers[path.Base(file)]
		var words []string
		switch {
		case file == path.Join(pkg.Dir, "Dockerfile"):
			words = containerCommand(p.Text(file))
		case keyPaths == nil || p.FolderAt(file).Skip != nil:
			continue
		default:
			root := p.Parse(file)
			for _, keyPath := range keyPaths {
				words = append(words, StringsAt(root, strings.Split(keyPath, "."))...)
			}
		}
		for _, dir := range Unique([]string{path.Dir(file), pkg.Dir}) {
			pkg.Entries = append(pkg.Entries, p.SourcesNamed(dir, words)...)
		}
	}
}

// containerCommand returns the words of a Dockerfile's ENTRYPOINT and CMD.
func containerCommand(dockerfile string) []string {
	var words []string
	for line := range strings.Lines(dockerfile) {
		if instruction, rest, _ := strings.Cut(line, " "); instruction == "ENTRYPOINT" || instruction == "CMD" {
			words = append(words, CommandWords(strings.Trim(strings.TrimSpace(rest), "[]"))...)
		}
	}
	return words
}

// StringsAt returns the strings at and below a path of keys, in which "*" is every key.
func StringsAt(value *model.Value, keys []string) []string {
	if value.Is(model.String) && len(keys) == 0 {
		return []string{value.Str()}
	}
	var found []string
	for _, item := range value.Elements() {
		found = append(found, StringsAt(item, keys)...)
	}
	for _, member := range value.Fields() {
		if len(keys) == 0 {
			found = append(found, StringsAt(member.Value, nil)...)
		} else if keys[0] == "*" || keys[0] == member.Key.Value {
			found = append(found, StringsAt(member.Value, keys[1:])...)
		}
	}
	return found
}

// CommandWords splits a command line roughly. It also takes apart inline code
// such as node -e "require('./setup')", which a shell parser would keep whole.
func CommandWords(line string) []string {
	return strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;&|()<>=,", r) })
}

// SourcesNamed returns the source files that the words of a command, run in dir, start.
func (p *Project) SourcesNamed(dir string, words []string) []string {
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
		var named []string
		for _, d := range p.dialects {
			named = append(named, d.Started(dir, previous, word)...)
		}
		if name := path.Join(dir, word); len(named) == 0 && p.files[name] && p.IsSource(name) && p.SkipOf(name).Reason != Declarations {
			named = []string{name}
		}
		files = append(files, named...)
	}
	return files
}
