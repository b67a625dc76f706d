package files

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A Class is a section of the table of file names.
type Class string

// The classes of name.
const (
	Source       Class = "source"
	Document     Class = "document"
	WellKnown    Class = "well-known"
	PackageFile  Class = "package"
	Tests        Class = "tests"
	SourceFolder Class = "source-folders"
	Script       Class = "scripts"
	Shell        Class = "shell"
	AgentFolder  Class = "agent-folders"

	otherCode    Class = "other-code"
	runnable     Class = "runnable"
	inert        Class = "inert"
	archive      Class = "archive"
	dependencies Class = "dependencies"
	bookkeeping  Class = "bookkeeping"
	pythonRunner Class = "python-runners"
	scriptRunner Class = "script-runners"
)

type classified struct {
	class Class
	name  string
}

var sections = sync.OnceValue(func() map[string][]string { return table.Sections("files.txt") })

var classes = sync.OnceValue(func() map[classified]bool {
	known := map[classified]bool{}
	for section, names := range sections() {
		for _, name := range names {
			known[classified{Class(section), name}] = true
		}
	}
	return known
})

// Has reports whether the last part of a path is in the class, by name or by extension.
func (c Class) Has(name string) bool {
	base := strings.ToLower(path.Base(name))
	if classes()[classified{c, base}] {
		return true
	}
	byExtension := c == Source || c == Document || c == Shell || c == otherCode || c == runnable || c == inert || c == archive
	return byExtension && classes()[classified{c, path.Ext(base)}]
}

// Encloses reports whether a folder above the path is in the class.
func (c Class) Encloses(name string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if c.Has(folder) {
			return true
		}
	}
	return false
}

// IsCode reports whether a file is a program in any language.
func IsCode(name string) bool { return Source.Has(name) || otherCode.Has(name) }

// IsPacked reports whether a file is named as a wheel, a tarball or a bundle.
func IsPacked(name string) bool {
	return slices.ContainsFunc(sections()["packed"], func(ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) })
}

// Within reports whether name is dir or lies below it. Both are paths in a tree.
func Within(name, dir string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir) && name[len(dir)] == '/'
}
