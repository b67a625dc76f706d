// Package render writes reports and rules for people and for scripts. It
// decides nothing, and passes all audited text through package escape.
package render

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// Options change how a report looks, never what it concludes.
type Options struct {
	// Color adds terminal colours to text.
	Color bool
	// Terminal puts the decision at the end of text, where the eye is.
	Terminal bool
	// Verbose shows what text and Markdown otherwise only count.
	Verbose bool
}

// JSON writes the JSON report.
func JSON(w io.Writer, report mcpaudit.Report, _ Options) error {
	return WriteJSON(w, report)
}

// WriteJSON writes a value as indented JSON that is safe to print on a terminal.
func WriteJSON(w io.Writer, value any) error {
	compact := &bytes.Buffer{}
	encoder := json.NewEncoder(compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// json.Indent sizes its buffer once, where an indenting encoder grows and copies it.
	var indented bytes.Buffer
	if err := json.Indent(&indented, escape.JSON(compact.Bytes()), "", "  "); err != nil {
		return err
	}
	_, err := indented.WriteTo(w)
	return err
}
