package files

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"
)

// maxPipedZip bounds a ZIP on standard input, which has to be held whole
// because its index is at its end.
const maxPipedZip = 256 << 20

// tarMagicAt is the offset of "ustar" in a tar header.
const tarMagicAt = 257

// Content is what a named file or a stream turned out to be.
type Content struct {
	// Archive is nil for a single file.
	Archive *Set
	// Raw is a single file's bytes.
	Raw string
}

// OpenFile reads a file or pipe that the user named.
func OpenFile(ctx context.Context, name string, info fs.FileInfo) (Content, error) {
	shown := Shown(name)
	if !info.Mode().IsRegular() && info.Mode()&fs.ModeNamedPipe == 0 {
		return Content{}, NewError(shown, errors.New("not a file, a folder or a pipe"))
	}
	file, err := open(name, info)
	if err != nil {
		return Content{}, NewError(shown, err)
	}
	content, err := OpenStream(ctx, file, shown, info.Size())
	if content.Archive != nil && err == nil {
		content.Archive.closer = file
	} else {
		_ = file.Close() // It was only read.
	}
	return content, err
}

// open gives up on a named pipe that nobody writes to.
func open(name string, info fs.FileInfo) (*os.File, error) {
	if info.Mode().IsRegular() {
		return os.Open(name)
	}
	type result struct {
		file *os.File
		err  error
	}
	done := make(chan result, 1)
	go func() {
		file, err := os.Open(name)
		done <- result{file, err}
	}()
	select {
	case opened := <-done:
		return opened.file, opened.err
	case <-time.After(3 * time.Second):
		return nil, errors.New("a pipe that nothing writes to")
	}
}

// OpenStream recognises an archive by its first bytes. The size is 0 where it is unknown.
func OpenStream(ctx context.Context, stream io.Reader, shown string, size int64) (Content, error) {
	content, err := sniffStream(ctx, stream, shown, size)
	switch {
	case err == nil || ctx.Err() != nil:
		return content, ctx.Err()
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the archive is truncated")
	}
	return Content{}, NewError(shown, err)
}

// sniffStream hashes an archive from the very bytes that it reads, with whatever follows its last entry.
func sniffStream(ctx context.Context, stream io.Reader, shown string, size int64) (Content, error) {
	sum := sha256.New()
	reader := bufio.NewReader(io.TeeReader(stream, sum))
	content, err := readContent(ctx, stream, reader, shown, size)
	if err != nil || content.Archive == nil {
		return content, err
	}
	if _, err = io.CopyN(io.Discard, reader, maxUnpacked+maxPipedZip); err == nil {
		return Content{}, errBomb
	} else if !errors.Is(err, io.EOF) {
		return Content{}, err
	}
	content.Archive.SHA256 = hex.EncodeToString(sum.Sum(nil))
	return content, nil
}

// readContent is given a stream, and a reader at its start.
func readContent(ctx context.Context, stream io.Reader, reader *bufio.Reader, shown string, size int64) (Content, error) {
	switch head, _ := reader.Peek(len("BZh91AY")); {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		seekable, canSeek := stream.(io.ReaderAt)
		if !canSeek || size == 0 {
			data, err := io.ReadAll(io.LimitReader(reader, maxPipedZip+1))
			if err != nil || len(data) > maxPipedZip {
				return Content{}, errors.New("cannot read this ZIP archive from a pipe; save it and name the file")
			}
			seekable, size = bytes.NewReader(data), int64(len(data))
		}
		set, err := readZip(seekable, size, shown)
		return Content{Archive: set}, err
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		unpacked, err := gzip.NewReader(reader)
		if err != nil {
			return Content{}, err
		}
		reader, size = bufio.NewReader(unpacked), 0
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasSuffix(head, []byte("1AY")):
		reader, size = bufio.NewReader(bzip2.NewReader(reader)), 0
	case bytes.HasPrefix(head, []byte("\xfd7zXZ")), bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")), bytes.HasPrefix(head, []byte("7z\xbc\xaf")):
		return Content{}, errors.New("xz, zstd and 7z archives are not supported; unpack it and name the folder")
	}
	if isTar(reader) {
		set, err := readTar(ctx, reader, shown)
		return Content{Archive: set}, err
	}
	raw, err := ReadAll(reader, size)
	return Content{Raw: raw}, err
}

// isTar wants the NUL or the blanks after the magic word, which prose does not have there.
func isTar(reader *bufio.Reader) bool {
	head, _ := reader.Peek(tarMagicAt + len("ustar  \x00"))
	magic := head[min(tarMagicAt, len(head)):]
	return bytes.HasPrefix(magic, []byte("ustar\x00")) || bytes.Equal(magic, []byte("ustar  \x00"))
}
