package project

import (
	"path"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/rules/table"
)

type set = map[string]bool

// A namePattern gives the reason why files of some name are no starting point.
type namePattern struct{ pattern, reason string }

// conventions is rules/tables/layout.txt, which explains each part.
type conventions struct {
	folders, topFolders map[string]string
	files, topFiles     []namePattern
	launchers           map[string][]string
	sets                map[string]set
}

var layout = sync.OnceValue(func() *conventions {
	c := &conventions{
		folders:    map[string]string{},
		topFolders: map[string]string{},
		launchers:  map[string][]string{},
		sets:       map[string]set{},
	}
	for _, row := range table.Rows("layout.txt") {
		c.add(row)
	}
	return c
})

func (c *conventions) add(row table.Row) {
	head, rest := row.Words[0], row.Words[1:]
	switch row.Section {
	case "folders":
		eachName(rest, func(name string) { c.folders[name] = head })
	case "top-folders":
		eachName(rest, func(name string) { c.topFolders[name] = head })
	case "files":
		eachName(rest, func(name string) { c.files = append(c.files, namePattern{name, head}) })
	case "top-files":
		eachName(rest, func(name string) { c.topFiles = append(c.topFiles, namePattern{name, head}) })
	case "launchers":
		eachName(row.Words[:1], func(name string) { c.launchers[name] = rest })
	default:
		if c.sets[row.Section] == nil {
			c.sets[row.Section] = set{}
		}
		eachName(row.Words, func(name string) { c.sets[row.Section][name] = true })
	}
}

func eachName(words []string, visit func(string)) {
	for _, word := range words {
		for _, name := range table.Expand(word) {
			visit(name)
		}
	}
}

// Listed reports whether a plain section of the layout table holds the name.
func Listed(section, name string) bool { return layout().sets[section][name] }

// reasonFor returns the reason of the first pattern that the file's name meets, or "".
func reasonFor(patterns []namePattern, file string) string {
	stem := TrimExtension(path.Base(file))
	for _, candidate := range patterns {
		if matched, _ := path.Match(candidate.pattern, stem); matched {
			return candidate.reason
		}
	}
	return ""
}

// TrimExtension returns a path without its last extension.
func TrimExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// Within returns file relative to dir, and whether it lies there.
func Within(dir, file string) (string, bool) {
	if dir == "." {
		return file, true
	}
	return strings.CutPrefix(file, dir+"/")
}

// Section returns the names of a plain section of the layout table. They must not be changed.
func Section(name string) map[string]bool { return layout().sets[name] }

// The reasons for skipping that mean something more.
const (
	// Declarations hold no code.
	Declarations = "declarations"
	// BrowserAssets are code that ships, which the server is not seen to load.
	BrowserAssets = "browser assets"
)
