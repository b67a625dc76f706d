package python

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// parameterDocs returns what a Google, NumPy or Sphinx docstring says of each parameter.
func parameterDocs(doc model.Text, names []string) map[string]model.Text {
	docs := map[string]model.Text{}
	name, start, end, depth := "", 0, 0, 0
	finish := func() {
		if name != "" && end > start {
			text := doc.Slice(start, end)
			text.Span = doc.SpanOf(start, end)
			docs[name] = text
		}
		name = ""
	}
	offset, inSection := 0, false
	for line := range strings.Lines(doc.Value) {
		content := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		head, rest, hasColon := strings.Cut(strings.TrimPrefix(content, ":param "), ":")
		word, _, _ := strings.Cut(head, " ")
		switch {
		case slices.Contains([]string{"Args:", "Arguments:", "Parameters:", "Parameters"}, content):
			inSection = true
		case name != "" && indent > depth && content != "":
			if end == start {
				start = offset + indent
			}
			end = offset + indent + len(content)
		case hasColon && slices.Contains(names, word) && (inSection || strings.HasPrefix(content, ":param ")):
			finish()
			name, depth, end = word, indent, offset+indent+len(content)
			if start = end - len(strings.TrimSpace(rest)); strings.HasSuffix(head, " ") {
				start = end // NumPy puts the type here, and the words on the next line
			}
		case content != "":
			finish()
		}
		offset += len(line)
	}
	finish()
	return docs
}
