package library

import (
	"path/filepath"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// shipped returns the content of a file of the tree that discovery reads, or
// nil. Servers keep descriptions and tool lists in such files, and what the
// model reads must be audited wherever it is kept. Settings are left unknown,
// since the operator edits them.
func shipped(m *eval.Machine, site *value.Site, row *calls.Row) *Value {
	if m.InHandler() || row.Effect != string(model.FileRead) {
		return nil
	}
	name := eval.OwnPath(valueAt(m, site, row.Target))
	if mode := valueAt(m, site, row.Mode); name == "" || mode != nil && opensForWriting(mode) {
		return nil
	}
	if row.Tag != "" {
		return shippedFolder(m, site, name)
	}
	kind := filepath.Ext(name)
	if kind != ".md" && kind != ".txt" && kind != ".json" {
		return nil
	}
	file, undecoded := m.Loader().File(m.Loader().Shipped(m.Module().Place.File, name))
	if file == nil || !m.Spend(len(file.Data)/64) || kind == ".json" && !strings.Contains(file.Data, `"description"`) {
		return nil
	}
	if undecoded != nil {
		// The server may know the encoding, and then the model reads other words than these.
		m.Ledger.Gap(model.GapUnreadFile, site.Span, undecoded.Error())
	}
	content := value.OfText(model.Verbatim(model.Span{File: file, End: len(file.Data)}))
	if row.Returns != "" {
		content.Name = site.Name.Result()
	}
	return content
}

// shippedFolder lists a folder of source files, from which a server loads its tools. It returns nil for any other.
func shippedFolder(m *eval.Machine, site *value.Site, folder string) *Value {
	if !eval.IsListed("folder-listings", site.Name.Last) || len(site.Args.List) > 1 {
		return nil
	}
	var names []*Value
	for _, name := range m.Loader().ShippedSources(m.Module().Place.File, folder) {
		names = append(names, value.OfString(name, site.Span))
	}
	if len(names) == 0 || len(names) > eval.MaxItems || !m.Spend(len(names)) {
		return nil
	}
	return m.NewList(site.Span, names...)
}
