package python

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/schema/openapi"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// An api is a call that makes a tool of each operation in an OpenAPI document.
type api struct {
	server *sdk.Server
	module *eval.Module
	site   value.Site
}

// fromOpenAPI keeps such a call for readAPIs. It returns the server, and nil for any other call.
func (f *family) fromOpenAPI(site *value.Site) *Value {
	if !f.IsMCP(site.Name) || !slices.Contains(sdk.Listed("openapi-calls"), site.Name.Last) {
		return nil
	}
	made := library.Result(site).Copy()
	made.Hint, made.Taints = value.AnObject, nil
	s := f.ServerOf(made, site)
	if instructions := site.Args.Keyword("instructions").Present(); instructions != nil {
		s.Instructions = instructions
	}
	if !slices.ContainsFunc(f.apis, func(known api) bool { return known.site.Span == site.Span }) {
		f.apis = append(f.apis, api{s, f.M.Module(), *site})
	}
	return made
}

// readAPIs defines the operations of each document. Where the code does more to one than
// can be followed, it takes those of the shipped files that the code names.
func (f *family) readAPIs(phase eval.Phase) {
	for _, a := range f.apis {
		var given *model.Value
		f.M.Do(a.module, a.site.Span, phase, func() { given = f.Reader.At(a.site.Span).JSON(a.site.Args.Either(0, "openapi_spec"), 0) })
		documents := []*model.Value{given}
		isKnown := len(given.Get("paths").Fields()) > 0 && !given.Get("paths").Open && !given.Open
		if !isKnown {
			documents = append(documents, f.shippedAPIs()...)
		}
		if !isKnown || slices.ContainsFunc(sdk.Listed("openapi-options"), func(name string) bool { return a.site.Args.Keyword(name).Present() != nil }) {
			f.Incomplete(a.site.Span, "the tools come from %s, which makes them at run time", a.site.Name.Last)
		}
		for _, api := range documents {
			for read := range openapi.Operations(f.Reader, api) {
				f.M.Do(a.module, a.site.Span, phase, func() { f.defineOperation(a, read()) })
			}
		}
	}
}

// shippedAPIs returns the package's OpenAPI documents whose names the source has.
func (f *family) shippedAPIs() (documents []*model.Value) {
	for _, name := range f.Files {
		if !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(name)) ||
			!slices.ContainsFunc(f.M.Modules, func(module *eval.Module) bool { return strings.Contains(module.Code.File.Data, path.Base(name)) }) {
			continue
		}
		if file, _ := f.M.Loader().File(name); file != nil && strings.Contains(file.Data, "paths") {
			// The gap that the caller records also covers a file that cannot be parsed.
			if parsed, _ := document.Parse(file); openapi.IsDocument(parsed) {
				documents = append(documents, parsed)
			}
		}
	}
	return documents
}

func (f *family) defineOperation(a api, op openapi.Operation) {
	d := f.NewDefinition(sdk.Tool, a.server, op.Span)
	d.Site, d.AlwaysArguments, d.Schema = a.site.Span, true, f.M.FromDocument(op.Input)
	d.Name, d.Description = value.OfString(toolName(op), op.Span), value.OfString("Executes "+op.Method+" "+op.Path.Value, op.Span)
	for _, text := range [...]model.Text{op.Summary, op.Description} {
		if text.Value != "" {
			d.Description = value.OfText(text)
		}
	}
	if op.Output != nil {
		d.Extras = append(d.Extras, value.Keyword{Name: "outputSchema", Value: f.M.FromDocument(op.Output)})
	}
	client := a.site.Args.Either(1, "client").Present()
	d.Function = f.M.NewNative(op.Span, func(args value.Args, _ model.Span) *Value {
		request := value.Positional(value.OfString(op.Method, op.Span), value.OfText(op.Path))
		request.Keywords = []value.Keyword{{Name: "params", Value: args.At(0)}}
		return f.M.CallMethod(client.Or(f.M.Library("httpx")), "request", request, a.site.Span)
	})
	f.Add(d)
}

var separators, foreignToNames, underscores = regexp.MustCompile(`[\s.-]+`), regexp.MustCompile(`\W`), regexp.MustCompile(`_+`)

// toolName is fastmcp's name for an operation.
func toolName(op openapi.Operation) string {
	const longest = 56
	slug := func(text string) string {
		text = foreignToNames.ReplaceAllString(separators.ReplaceAllString(text, "_"), "")
		return strings.Trim(underscores.ReplaceAllString(text, "_"), "_")
	}
	id, _, _ := strings.Cut(op.ID.Value, "__")
	name := cmp.Or(slug(cmp.Or(id, op.Summary.Value)), slug(op.Method+"_"+op.Path.Value))
	return name[:min(len(name), longest)]
}
