package syntax

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// addGap keeps the first gap of each reason, which is enough to send a reviewer to the file.
func (t *Tree) addGap(kind model.GapKind, span model.Span, reason string) {
	if !slices.ContainsFunc(t.Gaps, func(gap model.Gap) bool { return gap.Reason == reason }) {
		t.Gaps = append(t.Gaps, model.Gap{Kind: kind, Span: span, Reason: reason})
	}
}

// firstError returns the first syntax error of a file that met no limit.
func (t *Tree) firstError() (model.Span, bool) {
	if len(t.Gaps) == 0 || slices.ContainsFunc(t.Gaps, func(gap model.Gap) bool { return gap.Kind == model.GapLimit }) {
		return model.Span{}, false
	}
	return t.Gaps[0].Span, true
}

// soundUpTo returns the offset of the first gap that may hide code, or one beyond the file.
func (t *Tree) soundUpTo() int {
	for _, gap := range t.Gaps {
		if gap.Kind != model.GapHarmlessParseError {
			return gap.Span.Start
		}
	}
	return len(t.File.Data) + 1
}

// reportFlaws adds gaps for the errors and the pruned subtrees.
func (t *Tree) reportFlaws(grammar Grammar) {
	wasCut := len(t.Gaps) > 0 // which leaves errors of its own
	var typeEnd int32         // of the outermost type that the walk is in
	contained := false
	t.Root().Walk(func(n Node) bool {
		if n.index >= typeEnd && isType(n, grammar) {
			typeEnd, contained = n.index+n.record().size, isContained(n)
		}
		switch kind := n.Kind(); {
		case kind == TooDeep:
			t.addGap(model.GapLimit, firstLine(n), "the code is nested too deeply to follow")
		case kind != Error && kind != Missing || wasCut:
		case n.index < typeEnd && contained:
			t.addGap(model.GapHarmlessParseError, firstLine(n), "a type could not be parsed")
		default:
			t.addGap(model.GapParseError, firstLine(n), "a syntax error may hide code")
		}
		return true
	})
}

func isType(n Node, grammar Grammar) bool {
	if grammar == Python {
		// Annotations are evaluated, but type parameters are not unless they call something.
		return n.Kind() == TypeParameter && !strings.Contains(n.Text(), "(")
	}
	return n.Kind() == TypeOnly || n.Kind() == TypeAnnotation || n.Kind() == TypeArguments
}

// isContained reports whether a type with an error in it ends where it should.
// One that recovery left open has swallowed the statements after it.
func isContained(n Node) bool {
	text := n.Text()
	return nextTopLevelLine(text, 1) == len(text) && strings.Count(text, "{") == strings.Count(text, "}") &&
		strings.Count(text, "(") == strings.Count(text, ")")
}

// firstLine keeps a report short, since an error may run to the end of the file.
func firstLine(n Node) model.Span {
	span := n.Span()
	if end := strings.IndexAny(n.Text(), "\r\n"); end >= 0 {
		span.End = span.Start + end
	}
	return span
}
