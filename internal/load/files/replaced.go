package files

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// pycHeader is the length of the magic number and the flags that bytecode begins with.
const pycHeader = 8

const replacesSource = "is bytecode that Python may run in place of the source beside it"

// sourceOfBytecode returns the source for which Python looks at a cached file, or "".
func sourceOfBytecode(name string) string {
	dir := path.Dir(name)
	if path.Base(dir) != "__pycache__" || path.Ext(name) != ".pyc" {
		return ""
	}
	module, _, _ := strings.Cut(path.Base(name), ".")
	return path.Join(path.Dir(dir), module+".py")
}

// noteBytecode reports, once for each folder, a cached file that is not tied to
// its source's time of change (PEP 552). Running Python leaves no such file, and
// nothing checks that its code is the source's. Files must be sorted.
func (s *Set) noteBytecode(cached []string) {
	reported := map[string]bool{}
	for _, name := range cached {
		if reported[path.Dir(name)] || !s.Has(sourceOfBytecode(name)) || Tests.Encloses(name) {
			continue
		}
		const flagsAt, byHash = 4, 1
		if raw, err := s.fetch(name); err != nil || len(raw) >= pycHeader && raw[flagsAt]&byHash != 0 {
			reported[path.Dir(name)] = true
			s.Unread = append(s.Unread, Unread{name, replacesSource})
		}
	}
}

// markClashes flags the entries that are one file once they are unpacked or installed.
func (x *index) markClashes(names []string) {
	top := x.packedFolder(names)
	first := map[string]string{}
	for _, name := range names {
		e, place := x.entries[name], installedAs(name)
		if _, rest, nested := strings.Cut(place, "/"); top != "" && nested {
			place = rest
		}
		switch earlier, taken := first[place]; {
		case e.flaw != "" || inert.Has(name) || bookkeeping.Encloses(name):
		case taken:
			e.flaw = fmt.Sprintf("may be unpacked to the same place as %.100q, so either may be what runs", earlier)
		case top == npmFolder && !Within(name, top) && IsCode(name):
			e.flaw = "lies outside package/, and npm would unpack it among the package's files"
		default:
			first[place] = name
		}
		x.entries[name] = e
	}
}

const npmFolder = "package"

// packedFolder returns the one top folder of a tarball that has a package.json, or "".
// npm drops the first folder of every entry, whatever it is called.
func (x *index) packedFolder(names []string) string {
	var tops []string
	for _, name := range names {
		if first, rest, _ := strings.Cut(name, "/"); x.isTar && rest == "package.json" {
			tops = append(tops, first)
		}
	}
	switch {
	case slices.Contains(tops, npmFolder):
		return npmFolder
	case len(tops) == 1:
		return tops[0]
	}
	return ""
}

// installedAs spells a name as the laxest file system does, and where a wheel's data goes.
func installedAs(name string) string {
	parts := strings.Split(strings.ToLower(norm.NFC.String(name)), "/")
	for i, part := range parts {
		parts[i] = strings.TrimRight(part, ". ")
	}
	if len(parts) > 2 && path.Ext(parts[0]) == ".data" && (parts[1] == "purelib" || parts[1] == "platlib") {
		parts = parts[2:]
	}
	return strings.Join(parts, "/")
}
