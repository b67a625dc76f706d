// Package files gives a folder, an archive or a stream one shape: a sorted list
// of names that can be read as text. It never follows a link out of the target,
// never waits for a special file and never writes.
package files

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

const maxFileSize = 32 << 20

// ErrTooLarge is the cause for a file past the size limit.
var ErrTooLarge = errors.New("larger than the limit of 32 MB for one file")

// A Set is the files of one target. Names are relative to its root, with "/".
type Set struct {
	// Name is that of the folder or archive.
	Name  string
	Files []string
	// Excluded holds the source files that Exclude took out of Files, sorted.
	Excluded []string
	// Unread are the links and special files that could have held something.
	Unread []Unread
	// Skipped has paths as reports show them.
	Skipped []model.Skip
	// Links maps a name in Files to the file of the set that it links to.
	Links map[string]string
	// Vendored are the folders of dependencies in an archive, which Files leaves out.
	Vendored []string
	// SHA256 is that of the archive's own bytes, in hex, and "" for any other set.
	SHA256 string
	// Truncated is true where a walk stopped at its limit.
	Truncated bool

	show  func(name string) string
	fetch func(name string) (string, error)
	// browser is nil for a set that is no folder or archive.
	browser browser
	// closer is the archive that fetch reads from.
	closer io.Closer
	cache  sync.Map // name → func() (*model.File, error)
}

// An Unread is an entry that was refused.
type Unread struct {
	Name string
	// Reason is a predicate: "is a link that leads out of the target".
	Reason string
}

// An Error is why one file could not be read.
type Error struct {
	Path  string
	Cause error
}

func (e *Error) Error() string { return e.Path + ": " + e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

// NewError names the file as reports do, and not as the system call did.
func NewError(shown string, cause error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(cause, &pathErr) {
		cause = pathErr.Err
	}
	return &Error{shown, cause}
}

// Path returns the name that reports show for a file of the set.
func (s *Set) Path(name string) string { return s.show(name) }

// Prefix is what Path puts before a name.
func (s *Set) Prefix() string {
	if prefix, found := strings.CutSuffix(s.show("\x00"), "\x00"); found {
		return prefix
	}
	dir, _ := path.Split(s.show(""))
	return dir
}

// Exclude takes files out of the set.
func (s *Set) Exclude(excluded func(name string) bool) {
	s.Unread = slices.DeleteFunc(s.Unread, func(unread Unread) bool { return excluded(unread.Name) })
	s.Files = slices.DeleteFunc(s.Files, func(name string) bool {
		out := excluded(name)
		if out && Source.Has(name) {
			s.Excluded = append(s.Excluded, name)
		}
		return out
	})
	slices.Sort(s.Excluded)
}

// IsArchive reports whether the files lie in an archive.
func (s *Set) IsArchive() bool {
	_, packed := s.browser.(archiveFolder)
	return packed
}

// Has reports whether name is among Files.
func (s *Set) Has(name string) bool {
	_, found := slices.BinarySearch(s.Files, name)
	return found
}

// Read returns a decoded file, the same one each time. It also reads files in
// the folders that were skipped. With an error the file has its Path, and of bytes
// that cannot be decoded what is legible, which serves to tell what the file is.
func (s *Set) Read(name string) (*model.File, error) {
	return s.remember(name, func() (*model.File, error) { return s.Peek(name) })
}

// Keep makes a file from Peek the one that Read returns, unless there already is one.
func (s *Set) Keep(name string, file *model.File) *model.File {
	kept, _ := s.remember(name, func() (*model.File, error) { return file, nil })
	return kept
}

func (s *Set) remember(name string, read func() (*model.File, error)) (*model.File, error) {
	once, _ := s.cache.LoadOrStore(name, sync.OnceValues(read))
	return once.(func() (*model.File, error))()
}

// Peek is Read for a file that is probably not worth keeping in memory.
func (s *Set) Peek(name string) (*model.File, error) {
	file := &model.File{Path: s.show(name)}
	stored := name
	if target, isLink := s.Links[name]; isLink {
		stored = target
	}
	raw, err := s.fetch(stored)
	if err == nil {
		file.Data, err = decode(name, raw)
	}
	if err != nil {
		return file, NewError(file.Path, err)
	}
	return file, nil
}

// Include adds files that the walk left out, where they can be read.
func (s *Set) Include(names []string) {
	var added []string
	for _, name := range names {
		if !s.Has(name) {
			if file, err := s.Read(name); err == nil || file.Data != "" {
				added = append(added, name)
			}
		}
	}
	if len(added) > 0 {
		s.Files = append(s.Files, added...)
		s.sort()
	}
}

// Close releases the archive that the set reads from, if there is one.
func (s *Set) Close() error {
	if s.closer == nil {
		return nil
	}
	return s.closer.Close()
}

func (s *Set) sort() {
	slices.Sort(s.Files)
	s.Files = slices.Compact(s.Files)
}

func (s *Set) skip(name, reason string) {
	s.Skipped = append(s.Skipped, model.Skip{Path: s.show(name), Reason: reason})
}

func (s *Set) refuse(name, reason string) {
	if !inert.Has(name) {
		s.Unread = append(s.Unread, Unread{name, reason})
	}
}

func (s *Set) addFile(name string) {
	s.Files = append(s.Files, name)
	if archive.Has(name) {
		s.skip(name, "an archive, which is audited only as a target of its own")
	}
}

// addLink lists a link to a file of the set under the link's own name, since
// that name may be the one that is imported.
func (s *Set) addLink(name, target string) {
	if s.Links == nil {
		s.Links = map[string]string{}
	}
	s.Links[name] = target
	s.addFile(name)
}

// Single returns a set of one file, whose content is at hand.
func Single(name, shown, raw string) *Set {
	return &Set{
		Name:  strings.TrimSuffix(name, path.Ext(name)),
		Files: []string{name},
		show:  func(string) string { return shown },
		fetch: func(asked string) (string, error) {
			if asked != name {
				return "", fs.ErrNotExist
			}
			return raw, nil
		},
	}
}

// FromFS returns the files of a trusted file system, shown under the folder name.
func FromFS(fsys fs.FS, name string) (*Set, error) {
	set := &Set{Name: name, show: func(file string) string { return path.Join(name, file) }}
	set.fetch = func(file string) (string, error) {
		data, err := fs.ReadFile(fsys, file)
		return string(data), err
	}
	err := fs.WalkDir(fsys, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			set.addFile(file)
		}
		return err
	})
	set.sort()
	return set, err
}

// ReadAll reads one file's worth. The size is a hint, and 0 where it is unknown.
func ReadAll(reader io.Reader, size int64) (string, error) {
	if size > maxFileSize {
		return "", ErrTooLarge
	}
	var data strings.Builder
	data.Grow(int(size))
	const smallestBuffer, largestBuffer = 4 << 10, 64 << 10
	buffer := make([]byte, min(size+smallestBuffer, largestBuffer))
	if _, err := io.CopyBuffer(&data, io.LimitReader(reader, maxFileSize+1), buffer); err != nil {
		return "", err
	}
	if data.Len() > maxFileSize {
		return "", ErrTooLarge
	}
	return data.String(), nil
}
