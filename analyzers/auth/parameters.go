package auth

import (
	"fmt"
	"sync"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var credentialWords = sync.OnceValue(func() map[string]table.Set { return table.Sets("credential-parameters.txt") })

// credentialParameters reports parameters that ask the model for a credential.
// A name that many tools share is one cause, reported where it first appears.
func credentialParameters(pass *analysis.Pass) {
	first := map[string]model.Span{}
	for _, tool := range pass.Server.Tools {
		if takesAddress(tool) {
			continue
		}
		schema.Walk(tool.InputSchema, func(node schema.Node) {
			if !node.IsProperty() || !asksForCredential(node) {
				return
			}
			name := node.Name.Value
			if _, seen := first[name]; !seen {
				first[name] = node.Name.Span
			}
			pass.Report(model.Finding{
				Rule:    "auth/credential-parameter",
				Span:    first[name],
				Key:     name,
				Message: fmt.Sprintf("parameter %q asks the model for a credential", name),
				Tools:   []string{tool.Name.Value},
			})
		})
	}
}

// takesAddress reports whether the caller names the service as well. The server cannot then hold the credential for it.
func takesAddress(tool *model.Tool) (found bool) {
	schema.Walk(tool.InputSchema, func(node schema.Node) {
		found = found || node.IsProperty() && credentialWords()["address"].Ends(schema.Words(node.Name.Value))
	})
	return found
}

// asksForCredential goes by the last words of the name, which say what the
// value is: "api_key" is a key, and "api_key_id" is an id.
func asksForCredential(node schema.Node) bool {
	words, sets := schema.Words(node.Name.Value), credentialWords()
	certain := sets["credential"].Ends(words)
	if !certain && !sets["ambiguous"].Ends(words) || sets["other-sense"].HasAny(words) || !schema.TakesFreeText(node.Schema) {
		return false
	}
	if certain || sets["qualifier"].HasAny(words[:len(words)-1]) {
		return true
	}
	about := schema.Words(node.Schema.Get("description").Str())
	return sets["described"].HasAny(about) && !sets["other-sense"].HasAny(about)
}
