package lang

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/load/files"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/lang/eval"
)

// credentials returns the secrets that are written out in a server's source, those in the files that it loads first.
func credentials(server *model.Server, shipped *loader, m *eval.Machine) []model.Credential {
	pkg := shipped.pkg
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
			if credential.Unloaded = !loaded[file] || server.Program.Unlinked[file]; credential.Unloaded {
				aside = append(aside, credential)
			} else {
				found = append(found, credential)
			}
		}
	}
	return slices.Concat(found, aside, keysInScripts(shipped))
}

// keysInScripts returns the keys in the shell scripts that a package ships. Only an issuer's
// prefix counts there, since a script's passwords are mostly those of a test set-up.
func keysInScripts(shipped *loader) (keys []model.Credential) {
	for _, name := range shipped.pkg.Files {
		if !files.Shell.Has(name) || files.Tests.Encloses(name) {
			continue
		}
		if file, _ := shipped.File(name); file != nil {
			for _, key := range secret.InCode(file) {
				if key.Unloaded = true; key.HasIssuer() {
					keys = append(keys, key)
				}
			}
		}
	}
	return keys
}
