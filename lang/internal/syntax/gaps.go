package syntax

import "github.com/mcpaudit/mcpaudit/internal/model"

// addGap keeps the first gap of each reason, which is enough to send a reviewer to the file.
func (t *Tree) addGap(kind model.GapKind, span model.Span, reason string) {
	for _, gap := range t.Gaps {
		if gap.Reason == reason {
			return
		}
	}
	t.Gaps = append(t.Gaps, model.Gap{Kind: kind, Span: span, Reason: reason})
}

// reportFlaws adds gaps for the errors and the pruned subtrees.
func (t *Tree) reportFlaws(Grammar) {
	t.Root().Walk(func(n Node) bool {
		switch n.Kind() {
		case TooDeep:
			t.addGap(model.GapLimit, n.Span(), "the code is nested too deeply to follow")
		case Error, Missing:
			t.addGap(model.GapParseError, n.Span(), "a syntax error may hide code")
		}
		return true
	})
}
