package files

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	maxUnpacked = 1 << 30
	maxEntries  = 200_000
	// maxHeld bounds the text of one archive in memory. Dependencies get a tenth as much besides.
	maxHeld = 400 << 20
	// maxNameLength is the longest path that common systems can unpack.
	maxNameLength = 4096
	// maxIndex bounds the names in an archive, or a ZIP's whole index, in bytes.
	maxIndex = 64 << 20
)

var (
	errBomb    = errors.New("the archive unpacks to more than the limit of 1 GB")
	errEntries = errors.New("the archive has more than the limit of 200,000 entries")
	errIndex   = errors.New("the names of the archive's entries are too long")
	errHeld    = errors.New("past the limit of 400 MB of text for one archive")
)

// An entry is a file or a link in an archive.
type entry struct {
	read func() (string, error)
	// link is where a link leads, from the archive's root.
	link string
	// flaw is a reason for Unread.
	flaw string
}

// An index collects entries by their cleaned names, and applies the limits.
type index struct {
	entries               map[string]entry
	count, size, nameSize int64
	// held counts the bytes of text, apart for dependencies and for the rest.
	held  map[bool]int64
	isTar bool
}

func newIndex() *index { return &index{entries: map[string]entry{}, held: map[bool]int64{}} }

// admit counts an entry before its content is read.
func (x *index) admit(name string, size int64) error {
	x.count, x.size, x.nameSize = x.count+1, x.size+size, x.nameSize+int64(len(name))
	switch {
	case size < 0 || size > maxUnpacked || x.size > maxUnpacked:
		return errBomb
	case x.count > maxEntries:
		return errEntries
	case len(name) > maxNameLength || x.nameSize > maxIndex:
		return errIndex
	}
	return nil
}

// hold charges a file that may end up in memory.
func (x *index) hold(name string, size int64) error {
	if size > maxFileSize {
		return ErrTooLarge
	}
	vendored, limit := dependencies.Encloses(name), int64(maxHeld)
	if vendored {
		limit /= 10
	}
	if x.held[vendored]+size > limit {
		return errHeld
	}
	x.held[vendored] += size
	return nil
}

// add files an entry. One whose name leads out is still audited, under what is left of the name.
func (x *index) add(raw string, e entry) {
	raw = strings.ReplaceAll(raw, `\`, "/")
	name := strings.TrimPrefix(path.Clean("/"+raw), "/")
	if _, repeated := x.entries[name]; repeated {
		e.flaw = "is in the archive more than once, and only the last copy was read"
	}
	if name != path.Clean(raw) || strings.HasPrefix(raw[min(1, len(raw)):], ":/") {
		e.flaw = fmt.Sprintf("is stored as %.100q, which would be unpacked outside the archive's folder, over a file that was not audited", raw)
	}
	if name != "" {
		x.entries[name] = e
	}
}

func linkEntry(name, target string) entry {
	resolved := path.Join(path.Dir(name), target)
	if path.IsAbs(target) || !fs.ValidPath(resolved) {
		return entry{flaw: linkOut}
	}
	return entry{link: resolved}
}

func failing(err error) entry { return entry{read: func() (string, error) { return "", err }} }

// readTar holds the text files in memory, since a stream can be read only once.
func readTar(ctx context.Context, stream io.Reader, shown string) (*Set, error) {
	// Headers that the library passes over count too, or they would make a bomb of their own.
	limited := &io.LimitedReader{R: stream, N: maxUnpacked + maxEntries*1024}
	x, reader := newIndex(), tar.NewReader(limited)
	x.isTar = true
	for ctx.Err() == nil {
		header, err := reader.Next()
		switch {
		case limited.N <= 0:
			return nil, errBomb
		case errors.Is(err, io.EOF):
			return x.set(shown), nil
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return nil, err
		}
		if err := x.admit(header.Name, header.Size); err != nil {
			return nil, err
		}
		if err := x.addTar(header, reader); err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

func (x *index) addTar(header *tar.Header, content io.Reader) error {
	switch name := header.Name; header.Typeflag {
	case tar.TypeDir, tar.TypeXGlobalHeader:
	case tar.TypeSymlink:
		x.add(name, linkEntry(name, header.Linkname))
	case tar.TypeLink:
		x.add(name, linkEntry(".", header.Linkname))
	case tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
		x.add(name, entry{flaw: "is a pipe, socket or device"})
	default:
		if err := x.hold(name, header.Size); err != nil {
			x.add(name, failing(err))
			return nil
		}
		raw, err := ReadAll(content, header.Size)
		if sourceOfBytecode(name) != "" {
			x.held[dependencies.Encloses(name)] -= header.Size
			raw = strings.Clone(raw[:min(len(raw), pycHeader)])
		} else if !Source.Has(name) && !Document.Has(name) && !strings.HasPrefix(raw, "#!") && strings.Count(raw, "\x00") > len(raw)/1000 {
			x.held[dependencies.Encloses(name)] -= header.Size
			x.add(name, failing(binaryError{sha256.Sum256([]byte(raw))}))
			return err
		}
		x.add(name, entry{read: func() (string, error) { return raw, nil }})
		return err
	}
	return nil
}

// readZip reads only the index. The library refuses an entry that is larger
// than the index says, so the declared sizes can be trusted.
func readZip(file io.ReaderAt, size int64, shown string) (*Set, error) {
	reader, err := zipIndex(file, size)
	if err != nil {
		reader, err = zipIndex(file, unsignedSize(file, size))
	}
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("the ZIP archive is truncated or damaged")
	} else if err != nil {
		return nil, err
	}
	x := newIndex()
	for _, member := range reader.File {
		if err := x.admit(member.Name, int64(min(member.UncompressedSize64, maxUnpacked+1))); err != nil {
			return nil, err
		}
		if !strings.HasSuffix(member.Name, "/") && !strings.HasSuffix(member.Name, `\`) {
			x.add(member.Name, x.zipEntry(member))
		}
	}
	return x.set(shown), nil
}

func (x *index) zipEntry(member *zip.File) entry {
	size := int64(member.UncompressedSize64)
	read := func() (string, error) {
		const encrypted = 1 // a bit of the flags
		if member.Flags&encrypted != 0 {
			return "", errors.New("encrypted")
		}
		content, err := member.Open()
		if err != nil {
			return "", err
		}
		defer content.Close()
		return ReadAll(content, size)
	}
	if member.Mode()&fs.ModeSymlink != 0 && size <= maxNameLength {
		// Many unpackers ignore the mode, and would write code that is marked as a link.
		if target, err := read(); err == nil && !strings.ContainsAny(target, "\n(;=") {
			return linkEntry(member.Name, target)
		}
	}
	if (Source.Has(member.Name) || Document.Has(member.Name)) && !dependencies.Encloses(member.Name) {
		if err := x.hold(member.Name, size); err != nil {
			return failing(err)
		}
	}
	return entry{read: read}
}

// A meteredFile fails once too much was read, until the meter is switched off.
type meteredFile struct {
	io.ReaderAt
	left int64
	off  bool
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if !m.off {
		if m.left -= int64(len(p)); m.left < 0 {
			return 0, errEntries
		}
	}
	return m.ReaderAt.ReadAt(p, offset)
}

func zipIndex(file io.ReaderAt, size int64) (*zip.Reader, error) {
	metered := &meteredFile{ReaderAt: file, left: maxIndex}
	reader, err := zip.NewReader(metered, size)
	metered.off = true
	if errors.Is(err, zip.ErrInsecurePath) {
		err = nil
	}
	return reader, err
}

// unsignedSize is the size of an MCPB bundle without the signature that follows its ZIP.
func unsignedSize(file io.ReaderAt, size int64) int64 {
	const longestSignature = 1 << 20
	tail := make([]byte, min(size, longestSignature))
	start := size - int64(len(tail))
	if n, _ := file.ReadAt(tail, start); n == len(tail) && bytes.HasSuffix(tail, []byte("MCPB_SIG_END")) {
		if at := bytes.LastIndex(tail, []byte("MCPB_SIG_V1")); at >= 0 {
			return start + int64(at)
		}
	}
	return size
}

// set turns the index into a Set whose root is the package inside the archive.
func (x *index) set(shown string) *Set {
	names := slices.Sorted(maps.Keys(x.entries))
	x.markClashes(names)
	base := path.Base(shown)
	return archiveFolder{x, shown, x.wrapper(names), names}.set(strings.TrimSuffix(strings.TrimSuffix(base, path.Ext(base)), ".tar"))
}

func (a archiveFolder) set(called string) *Set {
	x, shown, top, names := a.index, a.shown, a.top, a.names
	set := &Set{Name: called, browser: a}
	set.show = func(name string) string { return shown + "!/" + top + name }
	set.fetch = func(name string) (string, error) {
		if read := x.entries[top+name].read; read != nil {
			return read()
		}
		return "", fs.ErrNotExist
	}
	skipped, folderLinks := "", map[string]string{}
	var cached []string
	for _, stored := range names {
		name, e := strings.TrimPrefix(stored, top), x.entries[stored]
		target, inside := strings.CutPrefix(e.link+"/", top)
		target = path.Clean(target)
		folder := unwalkedFolder(name)
		if e.flaw != "" && (folder == "" || e.read != nil) {
			set.Unread = append(set.Unread, Unread{name, e.flaw})
		}
		switch {
		case folder != "":
			if folder != skipped && dependencies.Has(folder) {
				set.skip(folder, "dependencies")
				set.Vendored = append(set.Vendored, folder)
			}
			skipped = folder
			if sourceOfBytecode(name) != "" {
				cached = append(cached, name)
			}
		case e.read != nil:
			set.addFile(name)
		case e.link == "":
		case !inside:
			set.refuse(name, linkOut)
		case x.entries[e.link].read != nil:
			set.addLink(name, target)
		case holdsFolder(names, e.link):
			folderLinks[name] = target
		default:
			set.refuse(name, linkToNothing)
		}
	}
	set.noteBytecode(cached)
	set.judgeFolderLinks(folderLinks)
	return set
}

func holdsFolder(sorted []string, folder string) bool {
	i, _ := slices.BinarySearch(sorted, folder+"/")
	return folder == "." || i < len(sorted) && Within(sorted[i], folder)
}

// wrapper returns the one folder that holds everything, with its slash, as
// "package/" does in an npm tarball. A Python package's own folder is none.
func (x *index) wrapper(names []string) string {
	top := ""
	for _, name := range names {
		first, _, nested := strings.Cut(name, "/")
		switch {
		case first == "__MACOSX":
		case !nested || top != "" && top != first:
			return ""
		default:
			top = first
		}
	}
	if _, isModule := x.entries[top+"/__init__.py"]; isModule || top == "" {
		return ""
	}
	return top + "/"
}

// unwalkedFolder returns the outermost folder above name that a walk would not enter.
func unwalkedFolder(name string) string {
	for end := range len(name) {
		if name[end] == '/' && (dependencies.Has(name[:end]) || bookkeeping.Has(name[:end])) {
			return name[:end]
		}
	}
	return ""
}
