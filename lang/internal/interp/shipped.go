package interp

import (
	"path/filepath"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/internal/calls"
	"github.com/mcpaudit/mcpaudit/lang/internal/value"
)

// shipped returns the content of a file of the tree that discovery reads, or
// nil. Servers keep descriptions and tool lists in such files, and what the
// model reads must be audited wherever it is kept. Settings are left unknown,
// since the operator edits them.
func (m *Machine) shipped(site *Site, row *calls.Row) *Value {
	if m.run.handler || row.Effect != string(model.FileRead) || row.Tag != "" {
		return nil
	}
	target := m.first(site, row.Target)
	if target == nil || len(target.Taints) > 0 {
		return nil
	}
	if mode := m.first(site, row.Mode); mode != nil && opensForWriting(mode) {
		return nil
	}
	name := target.Render().Value
	if i := strings.LastIndex(name, model.HoleMark); i >= 0 {
		name = name[i+len(model.HoleMark):]
	} else if strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~") {
		return nil
	}
	file := m.loader.Shipped(m.frame.module.Place.File, name)
	if file == nil || !m.spend(len(file.Data)/64) {
		return nil
	}
	switch filepath.Ext(name) {
	case ".md", ".txt":
	case ".json":
		if !strings.Contains(file.Data, `"description"`) {
			return nil
		}
	default:
		return nil
	}
	content := value.OfText(model.Verbatim(model.Span{File: file, End: len(file.Data)}))
	if row.Returns != "" {
		content.Name = m.resultName(site.Name)
	}
	return content
}
