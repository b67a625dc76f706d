package lang

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// credentials returns the secrets that are written out in a server's source, those in the files that it loads first.
func credentials(server *model.Server, pkg *project.Package, m *eval.Machine) []model.Credential {
	loaded := map[*model.File]bool{server.Span.File: true}
	for _, module := range m.Modules {
		if module.Imported || slices.Contains(pkg.Entries, module.Place.File) {
			loaded[module.Code.File] = true
		}
	}
	for _, tool := range server.Tools {
		loaded[tool.Span.File] = true
	}
	var found, aside []model.Credential
	for _, file := range server.Program.Sources {
		for _, credential := range secret.InCode(file) {
			if credential.Unloaded = !loaded[file]; credential.Unloaded {
				aside = append(aside, credential)
			} else {
				found = append(found, credential)
			}
		}
	}
	return append(found, aside...)
}
