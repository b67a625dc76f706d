package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// findLaunched follows the documents of a package that say how to start it.
func (p *Project) findLaunched(pkg *Package) {
	for _, file := range pkg.Files {
		name, dirs := path.Base(file), []string{path.Dir(file), pkg.Dir}
		keyPaths := layout().launchers[name]
		isContainer := Listed("container-files", TrimExtension(name)) || Listed("container-files", strings.TrimPrefix(path.Ext(name), "."))
		if keyPaths == nil && !Listed("command-files", name) && (!isContainer || p.IsSource(file)) || p.FolderAt(file).Skip != nil {
			continue
		}
		switch content := p.Read(file); {
		case content == nil:
			pkg.Gaps = append(pkg.Gaps, p.Gap(model.GapUnreadFile, file, "it cannot be read, so the files that it starts are unknown"))
		case isContainer:
			p.followContainer(pkg, content, append(dirs, "."))
		case keyPaths == nil:
			p.Follow(pkg, Launch, whole(content), dirs...)
		default:
			var words []string
			root := p.Parse(file)
			for _, keyPath := range keyPaths {
				words = append(words, StringsAt(root, strings.Split(keyPath, "."))...)
			}
			p.followArguments(pkg, words, dirs...)
		}
	}
}

// followArguments follows a program and its arguments, of which one may be a shell line.
func (p *Project) followArguments(pkg *Package, arguments []string, dirs ...string) {
	var words []string
	for _, argument := range arguments {
		if p.files[path.Join(dirs[0], argument)] {
			words = append(words, argument)
		} else {
			words = append(words, CommandWords(argument)...)
		}
	}
	t := p.newTrail(Launch, dirs)
	t.command(words)
	p.record(pkg, t)
}

// followContainer follows a Dockerfile's ENTRYPOINT and CMD, back through its WORKDIR and COPY.
func (p *Project) followContainer(pkg *Package, file *model.File, contexts []string) {
	var words []string
	var copies [][2]string // from the context, to the image
	workdir := "/"
	inImage := func(name string) string {
		if path.IsAbs(name) {
			return path.Clean(name)
		}
		return path.Join(workdir, name)
	}
	for _, at := range instruction.FindAllStringSubmatchIndex(file.Data, -1) {
		operands := CommandWords(file.Data[at[4]:at[5]])
		switch keyword := strings.ToUpper(file.Data[at[2]:at[3]]); {
		case len(operands) == 0:
		case keyword == "WORKDIR":
			workdir = inImage(operands[0])
		case keyword == "COPY" || keyword == "ADD":
			for _, source := range operands[:len(operands)-1] {
				copies = append(copies, [2]string{source, inImage(operands[len(operands)-1])})
			}
		default:
			words = append(words, operands...)
			pkg.Scripts = append(pkg.Scripts, shellTexts(model.Span{File: file, Start: at[4], End: at[5]})...)
		}
	}
	if len(copies)*len(words) > maxLookups {
		pkg.Gaps = append(pkg.Gaps, model.NewGap(model.GapLimit, model.Span{File: file}, "it copies too much to tell which files it starts"))
		copies = nil
	}
	dirs := slices.Clone(contexts)
	var copied []string
	for _, pair := range copies {
		inContext := func(name string) (string, bool) {
			rest, ok := strings.CutPrefix(name+"/", strings.TrimSuffix(pair[1], "/")+"/")
			if rest == path.Base(pair[0])+"/" {
				rest = "" // A file was copied into a folder.
			}
			return path.Join(pair[0], rest), ok
		}
		if name, ok := inContext(workdir); ok && p.folders[path.Join(contexts[0], name)] != nil {
			dirs = append(dirs, path.Join(contexts[0], name))
		}
		for _, word := range words {
			if name, ok := inContext(inImage(word)); ok {
				copied = append(copied, name)
			}
		}
	}
	p.followArguments(pkg, append(words, Unique(copied)...), dirs...)
}

// instruction matches those of a Dockerfile that bear on what it starts, with their continued lines.
var instruction = regexp.MustCompile(`(?im)^[ \t]*(WORKDIR|COPY|ADD|ENTRYPOINT|CMD)[ \t]+((?:.*\\\r?\n)*.*)`)

// shellTexts returns a line as it is, and of a list of arguments each one, since any may be given to a shell.
func shellTexts(span model.Span) []model.Text {
	if !strings.HasPrefix(span.Source(), "[") {
		return []model.Text{model.Verbatim(span)}
	}
	return QuotedIn(span)
}

var quoted = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)

// QuotedIn returns the insides of the string literals in a span, as they are written.
func QuotedIn(span model.Span) []model.Text {
	var texts []model.Text
	for _, at := range quoted.FindAllStringIndex(span.Source(), -1) {
		texts = append(texts, model.Verbatim(model.Span{File: span.File, Start: span.Start + at[0] + 1, End: span.Start + at[1] - 1}))
	}
	return texts
}

func whole(file *model.File) model.Text {
	return model.Verbatim(model.Span{File: file, End: len(file.Data)})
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
