package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// Baseline writes only what --baseline needs, and what a reviewer needs to read it: one line for each
// finding above info. It has no line numbers, so that it changes only when the findings do.
func Baseline(w io.Writer, report mcpaudit.Report, _ Options) error {
	type place struct {
		Path string `json:"path"`
	}
	type known struct {
		Rule     string   `json:"rule"`
		Server   string   `json:"server,omitempty"`
		Tools    []string `json:"tools,omitempty"`
		Location place    `json:"location"`
		Identity []string `json:"identity"`
	}
	findings := slices.Clone(report.Findings)
	for _, suppressed := range report.Audit.Suppressed {
		if suppressed.By == decide.ByBaseline {
			findings = append(findings, suppressed.Finding)
		}
	}
	var lines []string
	for _, f := range findings {
		if f.Severity == mcpaudit.Info {
			continue
		}
		line, err := json.Marshal(known{f.Rule, f.Server, f.Tools, place{f.Location.Path}, f.Identity})
		if err != nil {
			return err
		}
		lines = append(lines, "\n  "+string(bytes.TrimSpace(escape.JSON(line))))
	}
	slices.Sort(lines)
	_, err := fmt.Fprintf(w, "{\"schema_version\": %d, \"findings\": [%s\n]}\n", mcpaudit.SchemaVersion, strings.Join(lines, ","))
	return err
}
