package library

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/shell"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// lineOfWords returns the line that a program and its arguments hand to a
// shell, and else the words joined. It notes the shell in the effect.
func lineOfWords(m *eval.Machine, e *ledger.Effect, argv *value.Object, joined *Value) *Value {
	words := make([]string, len(argv.Items))
	for i, item := range argv.Items {
		words[i] = item.Render().Value
	}
	launcher := shell.LauncherOf(words)
	switch {
	case launcher.From < launcher.To:
		e.Shell, e.Payload = launcher.Shell, slices.Concat(e.Payload, argv.Items[launcher.To:])
		if launcher.From+1 == launcher.To {
			return innerLine(e, argv.Items[launcher.From])
		}
		return innerLine(e, commandText(m, m.NewList(argv.Span, argv.Items[launcher.From:launcher.To]...)))
	case launcher.Shell != "" && len(e.Payload) == 1 && e.Payload[0].Present() != nil:
		e.Shell = launcher.Shell
		return innerLine(e, e.Payload[0])
	}
	return joined
}

// innerLine strips the launchers, such as sh -c '…', from a line. It notes the last shell in the effect.
func innerLine(e *ledger.Effect, line *Value) *Value {
	return line.Map(func(choice *Value) *Value {
		const maxLaunchers = 8
		for range maxLaunchers {
			name, start, end := shell.InnerLine(choice.Render().Value)
			inner := cutText(choice, start, end)
			if name == "" || inner == nil {
				break
			}
			e.Shell, choice = name, inner
		}
		return choice
	})
}

// cutText returns the bytes [start, end) of a string as it is rendered, or nil where a computed part would be lost.
func cutText(v *Value, start, end int) *Value {
	var kept []*Value
	at := 0
	for _, piece := range v.Pieces() {
		text := piece.Render()
		from, to := max(start-at, 0), min(end-at, len(text.Value))
		at += len(text.Value)
		switch {
		case from == 0 && to == len(text.Value):
			kept = append(kept, piece)
		case piece.Kind != value.Literal:
			return nil
		case from < to:
			kept = append(kept, value.OfText(text.Slice(from, to)))
		}
	}
	return value.Splice(kept...)
}
