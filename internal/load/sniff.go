package load

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/document"
	"github.com/mcpaudit/mcpaudit/internal/load/internal/files"
	"github.com/mcpaudit/mcpaudit/internal/load/internal/format"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A definition is a server from a document, with what is known of its source.
type definition struct {
	*format.Definition
	// pointedTo is the folder of the tree that the user named as its source.
	pointedTo string
}

// A gap is something in a folder that could not be read.
type gap struct {
	model.Gap
	dir string
	// hidesCode is true where it could be a whole server.
	hidesCode bool
}

// An unrelatedError is a parse error in a file that does not look like ours.
type unrelatedError struct{ error }

func (unrelatedError) Is(target error) bool { return target == ErrNothingToAudit }

// readNamed reads the servers of a file that was named as a target.
func (t *Target) readNamed(name string, file *model.File, opts Options) error {
	related := files.WellKnown.Has(name) || format.IsUnmistakable(file.Data)
	switch {
	case opts.IfPresent && t.shown != "-" && (!files.Document.Has(name) || !worthParsing(name, file)):
		return unrelated(t.shown, notADocument)
	case strings.Contains(file.Data[:min(len(file.Data), 512)], "\x00") && !related:
		return unrelated(t.shown, "it is a binary file, and not an archive")
	}
	values, err := document.ParseAll(file)
	if err != nil && (!related && !isLimit(err) && !format.Mentions(file.Data) || strings.TrimSpace(file.Data) == "") {
		return unrelatedError{err}
	} else if err != nil {
		return err
	}
	if t.addServers(file, ".", format.Reader{Name: name, Asked: !opts.IfPresent}.Read(values)) {
		return nil
	}
	if files.PackageFile.Has(name) {
		return unrelated(t.shown, "it describes a package; name its folder to audit the source")
	}
	return unrelated(t.shown, cmp.Or(format.Hint(values), notADocument))
}

const notADocument = "it is not an MCP tool list, manifest, client config or source file"

func worthParsing(name string, file *model.File) bool {
	return files.WellKnown.Has(name) || strings.Contains(strings.ToLower(path.Base(name)), "mcp") || format.Mentions(file.Data)
}

func isLimit(err error) bool {
	var refusal *document.Error
	return errors.As(err, &refusal) && refusal.Limit
}

// sniff reads the servers of every document in a folder or archive.
func (t *Target) sniff(ctx context.Context, set *files.Set) error {
	for _, name := range set.Files {
		if err := ctx.Err(); err != nil {
			return err
		}
		if target, isLink := set.Links[name]; isSniffed(name) && (!isLink || !isSniffed(target) || !set.Has(target)) {
			t.sniffFile(set, name)
		}
	}
	return nil
}

func isSniffed(name string) bool { return files.Document.Has(name) && !files.Tests.Encloses(name) }

func (t *Target) sniffFile(set *files.Set, name string) {
	file, err := set.Peek(name)
	if err != nil {
		t.broken = cmp.Or(t.broken, err)
		t.addGap(set, name, err.Error())
		return
	}
	if !worthParsing(name, file) || strings.TrimSpace(file.Data) == "" {
		return
	}
	file = set.Keep(name, file)
	values, err := document.ParseAll(file)
	found := t.addServers(file, path.Dir(name), format.Reader{Name: path.Base(name)}.Read(values))
	var cause *document.Error
	if errors.As(err, &cause) && (cause.Limit || found || files.WellKnown.Has(name) || format.IsUnmistakable(file.Data)) {
		t.broken = cmp.Or(t.broken, err)
		t.gaps = append(t.gaps, gap{Gap: model.Gap{Kind: model.GapUnreadFile, Span: cause.Span, Reason: file.Path + ": " + cause.Cause}, dir: path.Dir(name)})
	}
}

func (t *Target) addServers(file *model.File, dir string, servers []*format.Definition) bool {
	for _, server := range servers {
		server.Dir = dir
		t.definitions = append(t.definitions, &definition{Definition: server})
	}
	if len(servers) > 0 {
		t.Documents = append(t.Documents, file)
	}
	return len(servers) > 0
}

// noteRefusals makes gaps of the links and special files of a set.
func (t *Target) noteRefusals(set *files.Set) {
	for _, unread := range set.Unread {
		if !files.Tests.Encloses(unread.Name) || files.IsCode(unread.Name) {
			t.addGap(set, unread.Name, set.Path(unread.Name)+" "+unread.Reason)
		}
	}
}

func (t *Target) addGap(set *files.Set, name, reason string) {
	place := model.Span{File: &model.File{Path: set.Path(name)}}
	hidesCode := files.Source.Has(name) || files.WellKnown.Has(name)
	t.gaps = append(t.gaps, gap{model.Gap{Kind: model.GapUnreadFile, Span: place, Reason: reason}, path.Dir(name), hidesCode})
}

// scriptExtension recognises source that has no extension to say so, as on
// standard input, by its interpreter line or its import of an SDK.
func scriptExtension(name, text string) string {
	if files.Document.Has(name) || strings.EqualFold(path.Ext(name), ".md") {
		return ""
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		switch {
		case strings.Contains(first, "python") || strings.Contains(first, "uv run"):
			return ".py"
		case strings.Contains(first, "node") || strings.Contains(first, "deno") || strings.Contains(first, "bun") || strings.Contains(first, "tsx"):
			return ".ts"
		}
	}
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line[:min(len(line), 100)]); {
		case len(words) < 2 || line[0] == ' ' || line[0] == '\t':
		case (words[0] == "from" || words[0] == "import") && (strings.HasPrefix(words[1], "mcp") || strings.HasPrefix(words[1], "fastmcp")):
			return ".py"
		case (words[0] == "import" || words[0] == "const" || words[0] == "}") && (strings.Contains(line, "@modelcontextprotocol/") || strings.Contains(line, "fastmcp")):
			return ".ts"
		}
	}
	return ""
}
