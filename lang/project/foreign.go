package project

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A foreignLanguage is one section of rules/tables/foreign.txt.
type foreignLanguage struct {
	name string
	sdks []string
}

// foreignFiles maps "manifest" and "source" to languages by file name or extension.
var foreignFiles = sync.OnceValue(func() map[string]map[string]*foreignLanguage {
	files := map[string]map[string]*foreignLanguage{"manifest": {}, "source": {}}
	language := &foreignLanguage{}
	for _, row := range table.Rows("foreign.txt") {
		if row.Section != language.name {
			language = &foreignLanguage{name: row.Section}
		}
		if row.Words[0] == "sdk" {
			language.sdks = row.Words[1:]
			continue
		}
		for _, name := range row.Words[1:] {
			files[row.Words[0]][name] = language
		}
	}
	return files
})

// readForeignManifests makes a package of a folder whose dependency file names an MCP library.
func (p *Project) readForeignManifests(pkg *Package, f *Folder) {
	manifests := foreignFiles()["manifest"]
	for _, file := range f.Files {
		language := manifests[path.Base(file)]
		if language == nil {
			language = manifests[path.Ext(file)]
		}
		if language != nil && p.noteForeign(pkg, language, file) {
			pkg.Declared = true
		}
	}
}

// findForeignSource finds the servers that no dependency file reveals.
func (p *Project) findForeignSource(pkg *Package) {
	if len(pkg.Foreign) > 0 {
		return
	}
	for _, file := range pkg.Files {
		language, f := foreignFiles()["source"][path.Ext(file)], p.FolderAt(file)
		if language != nil && !f.Auxiliary && p.SkipOf(file).Reason == "" {
			p.noteForeign(pkg, language, file)
		}
	}
}

// noteForeign adds a gap, once for each language, if the file belongs to an MCP server.
func (p *Project) noteForeign(pkg *Package, language *foreignLanguage, name string) bool {
	if slices.ContainsFunc(pkg.Foreign, func(gap model.Gap) bool { return gap.Subject == language.name }) {
		return false
	}
	file := p.Read(name)
	if file == nil {
		return false
	}
	span := language.evidence(file)
	if !span.IsZero() {
		pkg.Foreign = append(pkg.Foreign, model.NewGap(model.GapUnsupportedLanguage, span, "the server is written in %s", language.name))
	}
	return !span.IsZero()
}

var hasTools = regexp.MustCompile(`[tT]ools?\s*[(\]]`)

func (l *foreignLanguage) evidence(file *model.File) model.Span {
	markers := l.sdks
	// A client sends these methods too, but only a server spells out the schema.
	if strings.Contains(file.Data, "tools/call") && strings.Contains(file.Data, "inputSchema") && strings.Contains(file.Data, "serverInfo") {
		markers = append(slices.Clip(markers), "tools/list")
	}
	// So does one on a library that has no row, by the name of its type and by having tools.
	if l.name != "shell" && hasTools.MatchString(file.Data) {
		markers = slices.Concat(markers, slices.Sorted(maps.Keys(Section("server-types"))))
	}
	for _, marker := range markers {
		if start := indexWord(file.Data, marker); start >= 0 {
			return model.Span{File: file, Start: start, End: start + len(marker)}
		}
	}
	return model.Span{}
}

// indexWord finds word where no letter touches it, so that "rmcp" is not in "hypermcp".
func indexWord(text, word string) int {
	isLetter := func(i int) bool { return i >= 0 && i < len(text) && 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z' }
	for offset := 0; ; {
		i := strings.Index(text[offset:], word)
		if i < 0 {
			return -1
		}
		start := offset + i
		if offset = start + len(word); !isLetter(start-1) && !isLetter(offset) {
			return start
		}
	}
}
