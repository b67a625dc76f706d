package load

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/load/format"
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

// A reading is what one file gave.
type reading struct {
	values  []*model.Value
	servers []*format.Definition
	// err is why the file, or the rest of it, was not read.
	err error
	// meant is true where, for all that error, the file may be an MCP document.
	meant bool
}

// read finds the servers in a file. One that could not be decoded gives none,
// since its words may be others than they seem: what is legible only shows whether it matters.
func read(reader format.Reader, file *model.File, undecoded error) reading {
	values, err := document.ParseAll(file)
	if err == nil {
		err = passedOverConfig(file, values)
	}
	r := reading{values: values, servers: reader.Read(values), err: cmp.Or(undecoded, err)}
	r.meant = r.err != nil && (isLimit(err) || len(r.servers) > 0 || files.WellKnown.Has(reader.Name) || reader.IsMeant(file.Data))
	if undecoded != nil {
		r.servers = nil
	}
	return r
}

// passedOverConfig refuses a config among what was taken for the log lines or
// the prose around the documents. Else a decoy in its strings could stand in for it.
func passedOverConfig(file *model.File, values []*model.Value) error {
	start := 0
	for i := 0; i <= len(values); i++ {
		end, next := len(file.Data), 0
		if i < len(values) {
			end, next = max(start, values[i].Span.Start), values[i].Span.End
		}
		if format.HoldsConfig(file.Data[start:end]) {
			return &document.Error{Span: model.Span{File: file, Start: start, End: start}, Cause: "a client config stands outside the documents that were read; save it alone, under the extension of its syntax"}
		}
		start = max(end, next)
	}
	return nil
}

// legible drops the NULs of a wide encoding from a file that could not be decoded, so that its keys show.
func legible(file *model.File, undecoded error) *model.File {
	if undecoded == nil {
		return file
	}
	return &model.File{Path: file.Path, Data: strings.ReplaceAll(file.Data, "\x00", "")}
}

// readNamed reads the servers of a file that was named as a target.
func (t *Target) readNamed(name string, file *model.File, undecoded error, opts Options) error {
	file = legible(file, undecoded)
	if opts.IfPresent && t.shown != "-" && (!files.Document.Has(name) && !isMarkdown(name) || !worthParsing(name, file)) {
		return unrelated(t.shown, notADocument)
	}
	r := read(format.Reader{Name: name, Asked: !opts.IfPresent && !opts.OnlyConfigs}, file, undecoded)
	r.servers = slices.DeleteFunc(r.servers, func(d *format.Definition) bool { return opts.OnlyConfigs && d.Kind != model.KindConfig })
	switch {
	case r.err == nil:
	case strings.TrimSpace(file.Data) != "" && (r.meant || format.Mentions(file.Data) && (!opts.IfPresent || t.shown == "-")):
		return r.err
	case files.Document.Has(name) || t.shown == "-":
		return unrelatedError{r.err}
	case undecoded != nil:
		return unrelated(t.shown, "it is neither an archive nor text in UTF-8")
	default:
		return unrelated(t.shown, notADocument)
	}
	if t.addServers(file, ".", r.servers) {
		for _, d := range t.definitions {
			d.Requested = d.Kind == model.KindConfig && !opts.IfPresent
		}
		return nil
	}
	if files.PackageFile.Has(name) {
		return unrelated(t.shown, "it describes a package; name its folder to audit the source")
	}
	return unrelated(t.shown, cmp.Or(format.Hint(r.values), notADocument))
}

const notADocument = "it is not an MCP tool list, manifest, client config or source file"

func worthParsing(name string, file *model.File) bool {
	if isMarkdown(name) {
		return document.AgentSettings(file.Data) != ""
	}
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

func isSniffed(name string) bool { return mayBeDocument(name) && !files.Tests.Encloses(name) }

func mayBeDocument(name string) bool {
	return files.Document.Has(name) || isMarkdown(name) && files.AgentFolder.Encloses(name)
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func (t *Target) sniffFile(set *files.Set, name string) {
	file, err := set.Peek(name)
	if err != nil && !errors.Is(err, document.ErrNotText) {
		t.addBroken(set, name, err)
		return
	}
	file = legible(file, err)
	if !worthParsing(name, file) || strings.TrimSpace(file.Data) == "" {
		return
	}
	if err == nil {
		file = set.Keep(name, file)
	}
	r := read(format.Reader{Name: path.Base(name)}, file, err)
	t.addServers(file, path.Dir(name), r.servers)
	if r.meant {
		t.addBroken(set, name, r.err)
	}
}

func (t *Target) addBroken(set *files.Set, name string, err error) {
	t.broken = cmp.Or(t.broken, err)
	var cause *document.Error
	if !errors.As(err, &cause) {
		t.addGap(set, name, err.Error())
		return
	}
	prefix := set.Path(name) + ": "
	unread := model.Gap{Kind: model.GapUnreadFile, Span: cause.Span, Reason: prefix + cause.Cause, ParserWords: prefix + cmp.Or(cause.Detail, cause.Cause)}
	t.gaps = append(t.gaps, gap{Gap: unread, dir: path.Dir(name)})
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
	if files.Document.Has(name) || isMarkdown(name) {
		return ""
	}
	if extension := files.ScriptExtension(text); extension != "" {
		return extension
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
