package mcpaudit

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// A Document is an inventory or a lock.
type Document struct {
	// JSON is indented, with secrets redacted and invisible characters escaped.
	JSON []byte
	// Complete is false where more tools may exist than it holds.
	Complete bool
	// Notes are sentences on what it lacks. They may quote audited text.
	Notes []string
	// Read lists the files that it was made from.
	Read []string
	// Approvals say, for a lock, what became of each server.
	Approvals []Approval
}

// Inventory returns the tools/list result of the target's servers, as far as
// their files determine it. Words that only a running server knows read "{…}".
func Inventory(ctx context.Context, target string, options Options) (Document, error) {
	a, err := begin(ctx, []string{target}, options)
	if err != nil {
		return Document{}, err
	}
	// Some secrets are only known by the findings about them.
	if err := a.analyze(ctx); err != nil {
		return Document{}, err
	}
	servers := a.servers()
	if own := slices.DeleteFunc(slices.Clone(servers), func(s *model.Server) bool { return s.Kind == model.KindConfig }); len(own) > 0 {
		servers = own // a client config in the folder lists other people's servers
	}
	document := newDocument(servers, a.secrets)
	document.Read = a.filesRead()
	if len(servers) > 1 {
		document.Notes = append(document.Notes, fmt.Sprintf("The list joins the tools of %d servers; name one's folder for its own.", len(servers)))
	}

	result := struct {
		Tools []json.RawMessage `json:"tools"`
		Meta  map[string]bool   `json:"_meta,omitempty"`
	}{Tools: []json.RawMessage{}}
	if !document.Complete {
		result.Meta = map[string]bool{"mcpaudit/incomplete": true}
	}
	listed := map[string]bool{}
	for _, server := range servers {
		for _, tool := range server.Tools {
			if text := (lock.Form{Hide: a.secrets.Field}).JSON(wireForm(tool)); !listed[string(text)] {
				listed[string(text)], result.Tools = true, append(result.Tools, text)
			}
		}
	}
	document.JSON, err = lock.Indent(result)
	return document, err
}

// wireForm gives a definition the inputSchema that the protocol requires.
func wireForm(tool *model.Tool) *model.Value {
	if tool.Definition.Get("inputSchema").Is(model.Object) {
		return tool.Definition
	}
	schema := tool.InputSchema
	if !schema.Is(model.Object) {
		object := &model.Value{Kind: model.String, Text: model.Text{Value: "object"}}
		schema = &model.Value{Kind: model.Object, Members: []model.Member{{Key: model.Text{Value: "type"}, Value: object}}}
	}
	members := slices.DeleteFunc(slices.Clone(tool.Definition.Fields()), func(member model.Member) bool { return member.Value == schema })
	return &model.Value{Kind: model.Object, Members: append(members, model.Member{Key: model.Text{Value: "inputSchema"}, Value: schema})}
}

// Lock returns the content of a lock that approves the targets as they are,
// whatever their findings. Where [Options].Lock names an earlier lock, its other
// servers are kept, except those in [Options].Drop; a drop needs no target.
func Lock(ctx context.Context, targets []string, options Options) (Document, error) {
	draft, err := readOption(options.Lock, lock.Edit)
	if err != nil {
		return Document{}, err
	}
	draft = cmp.Or(draft, &lock.Draft{})
	dropped, err := draft.Drop(options.Drop)
	if err != nil {
		return Document{}, err
	}
	options.IfPresent = options.IfPresent || len(targets) == 0 && len(dropped) > 0
	a, err := begin(ctx, targets, options)
	if err != nil {
		return Document{}, err
	}
	a.forgetLocks()
	if err := a.analyze(ctx); err != nil {
		return Document{}, err
	}
	changes, err := draft.Approve(a.state(), options.amend)
	if err != nil {
		return Document{}, err
	}
	document := newDocument(a.servers(), a.secrets)
	document.Read, document.Approvals = a.filesRead(), a.approvals(append(changes, dropped...))
	for _, change := range changes {
		if change.Status != lock.Kept && change.HasExpired(a.now) {
			document.Notes = append(document.Notes, fmt.Sprintf("The approval of `%s` ended on %s; give it a new last day with --expires.", change.Name, change.Expires))
		}
	}
	document.JSON, err = draft.Marshal()
	return document, err
}

func newDocument(servers []*model.Server, secrets *secret.Set) Document {
	document := Document{Complete: true}
	for _, server := range servers {
		if server.ToolsComplete {
			continue
		}
		note := fmt.Sprintf("The tool list of `%s` is incomplete", server.Name)
		hidesTools := func(gap model.Gap) bool { return gap.Tool == "" && gap.Kind != model.GapHarmlessParseError }
		if i := slices.IndexFunc(server.Gaps, hidesTools); i >= 0 {
			note += ": " + server.Gaps[i].Reason
		}
		document.Complete, document.Notes = false, append(document.Notes, secrets.Redact(note+"."))
	}
	return document
}
