package interp

import (
	"path/filepath"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// shipped returns the content of a file of the tree that discovery reads, or
// nil. Servers keep descriptions and tool lists in such files, and what the
// model reads must be audited wherever it is kept. Settings are left unknown,
// since the operator edits them.
func (m *Machine) shipped(site *Site, row *calls.Row) *Value {
	if m.run.handler || row.Effect != string(model.FileRead) {
		return nil
	}
	name := ownPath(m.first(site, row.Target))
	if mode := m.first(site, row.Mode); name == "" || mode != nil && opensForWriting(mode) {
		return nil
	}
	if row.Tag != "" {
		return m.shippedFolder(site, name)
	}
	kind := filepath.Ext(name)
	if kind != ".md" && kind != ".txt" && kind != ".json" {
		return nil
	}
	file, undecoded := m.loader.File(m.loader.Shipped(m.frame.module.Place.File, name))
	if file == nil || !m.spend(len(file.Data)/64) || kind == ".json" && !strings.Contains(file.Data, `"description"`) {
		return nil
	}
	if undecoded != nil {
		// The server may know the encoding, and then the model reads other words than these.
		m.gap(model.GapUnreadFile, site.Span, undecoded.Error())
	}
	content := value.OfText(model.Verbatim(model.Span{File: file, End: len(file.Data)}))
	if row.Returns != "" {
		content.Name = m.resultName(site.Name)
	}
	return content
}

// ownPath returns the constant end of a path that may lead into the server's own folder, or "".
func ownPath(v *Value) string {
	if v == nil || len(v.Taints) > 0 {
		return ""
	}
	name := v.Render().Value
	if i := strings.LastIndex(name, model.HoleMark); i >= 0 {
		return name[i+len(model.HoleMark):]
	}
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") {
		return ""
	}
	return name
}

// shippedFolder lists a folder of source files, from which a server loads its tools. It returns nil for any other.
func (m *Machine) shippedFolder(site *Site, folder string) *Value {
	if !strings.HasPrefix(site.Name.Last, "readdir") && site.Name.Last != "listdir" || len(site.Args.List) > 1 {
		return nil
	}
	var names []*Value
	for _, name := range m.loader.ShippedSources(m.frame.module.Place.File, folder) {
		names = append(names, value.OfString(name, site.Span))
	}
	if len(names) == 0 || len(names) > maxItems || !m.spend(len(names)) {
		return nil
	}
	return m.NewList(site.Span, names...)
}

// shippedModule imports a file of the tree by a path whose start is computed, or returns nil.
func (m *Machine) shippedModule(specifier *Value, span model.Span) *Value {
	from := m.frame.module.Place.File
	name := m.loader.Shipped(from, ownPath(specifier))
	if name == "" || m.Python() {
		return nil
	}
	return m.importModule("./"+strings.Repeat("../", strings.Count(from, "/"))+name, span)
}
