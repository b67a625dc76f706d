package dci

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// declared compares each saved list and manifest with the source beside it.
// A tool is missing only from a side that is complete.
func declared(pass *analysis.Pass) {
	inSource := byName(pass.Server.Tools)
	report := func(rule string, tool *model.Tool, span model.Span, format string) {
		name := tool.Name.Value
		pass.Report(model.Finding{Rule: rule, Span: span, Key: name, Message: fmt.Sprintf(format, name), Tools: []string{name}})
	}
	for _, list := range pass.Server.Declared {
		for _, tool := range list.Tools {
			variants := inSource[tool.Name.Value]
			agrees := func(variant *model.Tool) bool {
				return variant.Description.HasHoles() || slices.Equal(strings.Fields(variant.Description.Value), strings.Fields(tool.Description.Value))
			}
			switch {
			case len(variants) == 0 && pass.Server.ToolsComplete:
				report("dci/list-mismatch", tool, tool.Name.Span, "%q is declared here, and the source has no such tool")
			case len(variants) > 0 && tool.Description.Value != "" && !slices.ContainsFunc(variants, agrees):
				report("dci/wording-mismatch", tool, tool.Description.Span, "the source describes %q in other words")
			}
		}
		if len(list.Tools) == 0 || !list.ToolsComplete || list.Span.IsZero() {
			continue
		}
		leftOut(pass, list)
	}
}

// leftOut reports the tools that a complete list leaves out. A list that is far behind is one cause.
func leftOut(pass *analysis.Pass, list *model.Server) {
	const most = 3 // findings
	inList := byName(list.Tools)
	var tools []*model.Tool
	var names []string
	for _, tool := range pass.Server.Tools {
		if name := tool.Name.Value; inList[name] == nil && inList[titleOf(tool)] == nil && !tool.Name.HasHoles() && !tool.Inferred {
			tools, names, inList[name] = append(tools, tool), append(names, name), []*model.Tool{tool}
		}
	}
	if len(tools) > most {
		message := fmt.Sprintf("the source offers %d tools that this list leaves out, such as %q", len(names), names[0])
		pass.Report(model.Finding{Rule: "dci/list-mismatch", Span: list.Span, Message: message, Tools: names})
		return
	}
	for i, tool := range tools {
		message := fmt.Sprintf("the source offers %q, which the saved list or manifest leaves out", names[i])
		pass.Report(model.Finding{Rule: "dci/list-mismatch", Span: tool.Name.Span, Key: names[i], Message: message, Tools: names[i : i+1]})
	}
}

func titleOf(tool *model.Tool) string {
	return cmp.Or(tool.Title.Value, tool.Definition.Get("annotations", "title").Str())
}

// byName also indexes by title, which manifests show in place of a name.
func byName(tools []*model.Tool) map[string][]*model.Tool {
	index := map[string][]*model.Tool{}
	for _, tool := range tools {
		index[tool.Name.Value] = append(index[tool.Name.Value], tool)
		if title := titleOf(tool); title != "" && title != tool.Name.Value {
			index[title] = append(index[title], tool)
		}
	}
	return index
}

// unlisted reports names that can be called and that no list shows. An old
// name for a listed tool's code offers nothing more.
func unlisted(pass *analysis.Pass) {
	listed := map[model.Span]bool{}
	for _, tool := range pass.Server.Tools {
		if tool.Handler != nil {
			listed[tool.Handler.Span] = true
		}
	}
	for _, tool := range pass.Server.Program.Unlisted {
		if name := tool.Name.Value; (tool.Handler == nil || !listed[tool.Handler.Span]) && !tool.Inferred {
			pass.Report(model.Finding{
				Rule: "dci/unlisted-tool", Span: tool.Span, Key: name, Tools: []string{name},
				Message: fmt.Sprintf("the server answers calls to %q, which its tool list omits", name),
			})
		}
	}
}
