// Package osv reads advisories in the Open Source Vulnerability format, and holds releases against them.
package osv

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Database holds the records that may concern some packages.
type Database struct{ records []*model.Value }

// Read takes a folder or a ZIP of records, or one file of them. A whole ecosystem has
// hundreds of thousands, so only the files that mention one of the releases are parsed.
// One of those that is no record is an error: it could be the one that rejects the server.
func Read(ctx context.Context, place string, releases []model.Release) (*Database, error) {
	r := reader{shown: files.Shown(place) + "/"}
	for _, release := range releases {
		// The longest word is there however a record spells the separators.
		words := strings.FieldsFunc(strings.ToLower(release.Name), func(r rune) bool { return strings.ContainsRune("@/-_.", r) })
		r.words = append(r.words, slices.MaxFunc(append(words, ""), func(a, b string) int { return len(a) - len(b) }))
	}
	info, err := os.Stat(place)
	if err != nil {
		return nil, files.NewError(files.Shown(place), err)
	}
	if info.IsDir() {
		err = r.walk(ctx, os.DirFS(place))
	} else {
		r.shown = path.Dir(files.Shown(place)) + "/"
		err = r.file(ctx, os.DirFS(filepath.Dir(place)), filepath.Base(place))
	}
	if err == nil && !r.sawRecord {
		err = fmt.Errorf("%s: found no OSV record", files.Shown(place))
	}
	return &r.Database, err
}

type reader struct {
	Database
	// shown is what errors put before a name.
	shown     string
	words     []string
	sawRecord bool
}

func (r *reader) walk(ctx context.Context, folder fs.FS) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return files.NewError(r.shown+name, err)
		case name != "." && (entry.Name()[0] == '.' || entry.Name() == "__MACOSX"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && (files.Document.Has(name) || strings.EqualFold(path.Ext(name), ".zip") && !strings.Contains(r.shown, "!/")):
			return errors.Join(r.file(ctx, folder, name), ctx.Err())
		}
		return nil
	})
}

func (r *reader) file(ctx context.Context, folder fs.FS, name string) error {
	shown := path.Clean(r.shown + name)
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		return files.NewError(shown, err)
	}
	raw := string(data)
	if strings.HasPrefix(raw, "PK") {
		archive, err := zip.NewReader(strings.NewReader(raw), int64(len(raw)))
		if err != nil {
			return files.NewError(shown, err)
		}
		defer func(outer string) { r.shown = outer }(r.shown)
		r.shown = shown + "!/"
		return r.walk(ctx, archive)
	}
	text, undecoded := document.Decode(raw)
	lower := strings.ToLower(strings.ReplaceAll(text, "\x00", ""))
	r.sawRecord = r.sawRecord || strings.Contains(lower, "affected")
	if !slices.ContainsFunc(r.words, func(word string) bool { return strings.Contains(lower, word) }) || !strings.Contains(lower, "affected") {
		return nil
	}
	if undecoded != nil {
		return files.NewError(shown, undecoded)
	}
	values, err := document.ParseAll(&model.File{Path: shown, Data: text})
	if err != nil {
		return err
	}
	known := len(r.records)
	for _, value := range values {
		// The API's reply to a query has its records under "vulns".
		for _, record := range slices.Concat([]*model.Value{value}, value.Elements(), value.Get("vulns").Elements()) {
			if record.Get("id") == nil || record.Get("affected") == nil {
				continue
			}
			if err := check(record); err != nil {
				return err
			}
			r.records = append(r.records, record)
		}
	}
	if len(r.records) == known {
		return fmt.Errorf("%s: not an OSV record, which has an id and a list under \"affected\"", shown)
	}
	return nil
}

// check refuses the shapes that would otherwise match nothing in silence.
func check(record *model.Value) error {
	var err error
	want := func(value *model.Value, kind model.ValueKind, cause string) {
		if err == nil && value != nil && !value.Is(kind) && !value.Is(model.Null) {
			err = &document.Error{Span: value.Span, Cause: cause}
		}
	}
	want(record.Get("affected"), model.Array, `"affected" must be a list`)
	for _, affected := range record.Get("affected").Elements() {
		want(affected, model.Object, `an item of "affected" must be an object`)
		want(affected.Get("package"), model.Object, `"package" must be an object`)
		if value := affected.Get("package", "ecosystem"); err == nil && value != nil && !isIdentifier(word(value)) {
			err = &document.Error{Span: value.Span, Cause: `the ecosystem is misspelt; expected one such as "npm" or "PyPI"`}
		}
		want(affected.Get("versions"), model.Array, `"versions" must be a list`)
		want(affected.Get("ranges"), model.Array, `"ranges" must be a list`)
		for _, span := range affected.Get("ranges").Elements() {
			want(span.Get("events"), model.Array, `"events" must be a list`)
		}
	}
	return err
}

func isIdentifier(text string) bool {
	return text != "" && !strings.HasSuffix(text, ".") && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
