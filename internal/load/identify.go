package load

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/load/format"
)

// Identify says in a few words what a regular file would be to an audit, and
// returns "" for one that no audit would care for.
func Identify(ctx context.Context, place string, info fs.FileInfo) string {
	const unreadable = "a damaged or unreadable file that may be an archive or an MCP document"
	name := filepath.Base(place)
	switch {
	case files.PackageFile.Has(name):
		return "a package file"
	case files.IsCode(name):
		return "source code"
	}
	content, err := files.OpenFile(ctx, place, info)
	if err != nil {
		return unreadable
	}
	if content.Archive != nil {
		_ = content.Archive.Close() // It was only read.
		return "an archive"
	}
	text, _ := document.Decode(content.Raw) // openContent meets the error again.
	t := &Target{shown: name}
	switch err := t.openContent(ctx, content, "", Options{}); {
	case t.source != nil:
		return "source code"
	case err == nil || files.WellKnown.Has(name) || (format.Reader{Name: name}).IsMeant(text):
		return "an MCP document"
	case !errors.Is(err, ErrNothingToAudit):
		return unreadable
	}
	return ""
}

// IsCode reports whether a file's name is that of a program in any language.
func IsCode(name string) bool { return files.IsCode(name) }
