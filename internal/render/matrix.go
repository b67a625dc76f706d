package render

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A mark is one cell of a matrix.
type mark string

const (
	markNone        mark = "·"
	markDisclosed   mark = "●"
	markRoutine     mark = "○"
	markUndisclosed mark = "!"
	markUnseen      mark = "?"
)

var effectOrder = []model.EffectKind{
	model.FileRead, model.FileWrite, model.FileDelete, model.Network, model.Process, model.Code, model.DBRead,
	model.DBWrite, model.Message, model.Env, model.SecretRead, model.Persistence, model.SelfModify, model.Opaque,
}

// A matrix sets a server's tools against the kinds of effect that any of them has.
type matrix struct {
	kinds []string
	rows  []matrixRow
}

// A matrixRow is a tool, or other code of the server that has effects.
type matrixRow struct {
	name, says string
	effects    []mcpaudit.Effect
	isTool     bool
	unseen     bool
}

func newMatrix(server mcpaudit.Server) matrix {
	var m matrix
	for _, tool := range server.Tools {
		m.add(matrixRow{name: tool.Name, says: tool.Description, effects: tool.Effects, isTool: true, unseen: tool.Handler == nil})
	}
	for _, resource := range server.Resources {
		m.add(matrixRow{name: "(resource) " + resource.Name, says: resource.Description, effects: resource.Effects})
	}
	for _, prompt := range server.Prompts {
		m.add(matrixRow{name: "(prompt) " + prompt.Name, says: prompt.Description, effects: prompt.Effects})
	}
	m.add(matrixRow{name: "(start-up)", effects: server.StartupEffects})

	slices.SortStableFunc(m.kinds, func(a, b string) int {
		return slices.Index(effectOrder, model.EffectKind(a)) - slices.Index(effectOrder, model.EffectKind(b))
	})
	return m
}

func (m *matrix) add(row matrixRow) {
	if !row.isTool && len(row.effects) == 0 {
		return
	}
	// Source and its build output each define the same tools.
	if slices.ContainsFunc(m.rows, row.repeats) {
		return
	}
	m.rows = append(m.rows, row)
	for _, effect := range row.effects {
		if !slices.Contains(m.kinds, effect.Kind) {
			m.kinds = append(m.kinds, effect.Kind)
		}
	}
}

func (r matrixRow) repeats(other matrixRow) bool {
	return r.name == other.name && r.says == other.says && r.unseen == other.unseen && slices.EqualFunc(r.effects, other.effects, func(a, b mcpaudit.Effect) bool {
		return a.Kind == b.Kind && a.Detail == b.Detail && markOf(a) == markOf(b)
	})
}

// folded returns the rows to print. In a long table the tools that look alike
// share a row, so that those that differ in something undisclosed stand out.
func (m matrix) folded(verbose bool) [][]matrixRow {
	const maxUnfolded = 24
	fold := len(m.rows) > maxUnfolded && !verbose
	type key struct {
		marks string
		alone int
	}
	alone := 0
	return groupBy(m.rows, func(row matrixRow) key {
		if !fold || !row.isTool {
			alone++
			return key{alone: alone}
		}
		var marks strings.Builder
		for _, kind := range m.kinds {
			marks.WriteString(string(row.mark(kind)))
		}
		return key{marks: marks.String() + strings.Join(row.undisclosed(), "\n")}
	})
}

// legend explains the marks that the matrix uses.
func (m matrix) legend() string {
	var parts []string
	for _, cell := range []mark{markDisclosed, markRoutine, markUndisclosed, markUnseen, markNone} {
		if slices.ContainsFunc(m.rows, func(row matrixRow) bool {
			return slices.ContainsFunc(m.kinds, func(kind string) bool { return row.mark(kind) == cell })
		}) {
			parts = append(parts, string(cell)+" "+cell.meaning())
		}
	}
	return strings.Join(parts, ", ")
}

func (m mark) meaning() string {
	return map[mark]string{
		markNone: "none found", markDisclosed: "disclosed", markRoutine: "routine", markUndisclosed: "not disclosed", markUnseen: "code not seen",
	}[m]
}

func rowNames(rows []matrixRow) []string {
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = row.name
	}
	return names
}

func (r matrixRow) mark(kind string) mark {
	if r.unseen {
		return markUnseen
	}
	found := markNone
	for _, effect := range r.effects {
		if effect.Kind != kind {
			continue
		}
		switch cell := markOf(effect); {
		case cell == markUndisclosed:
			return cell
		case found != markDisclosed:
			found = cell
		}
	}
	return found
}

func markOf(effect mcpaudit.Effect) mark {
	switch {
	case !effect.Disclosed:
		return markUndisclosed
	case effect.Kind == string(model.Opaque):
		return markUnseen
	case effect.Routine:
		return markRoutine
	}
	return markDisclosed
}

// undisclosed names the effects that the row's own words do not cover.
func (r matrixRow) undisclosed() []string {
	var names []string
	for _, effect := range r.effects {
		if !effect.Disclosed {
			names = append(names, strings.TrimSpace(effect.Kind+" "+effect.Detail))
		}
	}
	return names
}
