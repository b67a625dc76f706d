package lang

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/index"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
)

// sweep accounts for what no way in has reached. It evaluates each function
// that still has a point, grades every site, and returns the gaps that are left.
func sweep(server *model.Server, m *eval.Machine, guard func(model.Span, func())) (gaps []model.Gap) {
	x, program := m.Sites(), server.Program
	judged := func(yield func(*model.Behavior) bool) {
		for _, behavior := range server.Behaviors() {
			if !yield(behavior) {
				return
			}
		}
		slices.Values(program.Swept)(yield)
	}
	m.Ledger.Reopen(judged)
	for _, f := range x.Functions {
		var swept *ledger.Swept
		guard(model.Span{File: f.Unit.Code.File}, func() { swept = m.Sweep(f) })
		if swept == nil {
			continue
		}
		if len(swept.Behavior.Effects) > 0 {
			program.Swept = append(program.Swept, swept.Behavior)
		}
		if f.IsReferenced() {
			gaps = append(gaps, unexplained(f, swept)...)
		}
		gaps = append(gaps, unswept(f, m.Ledger)...)
	}
	program.Sites = m.Ledger.Grade(x, judged)
	slices.SortStableFunc(gaps, func(a, b model.Gap) int { return a.Span.Compare(b.Span) })
	return slices.Compact(gaps)
}

// unexplained returns a gap for each shell line, program or code that a function's caller can choose.
func unexplained(f *index.Function, swept *ledger.Swept) (gaps []model.Gap) {
	for _, run := range swept.Runs {
		if !isOrdinary(f.Unit, run) {
			gaps = append(gaps, model.NewGap(model.GapUnexplained, run.Span, "%s is given text that is not constant, and what calls this code was not found", run.Name))
		}
	}
	return gaps
}

// isOrdinary reports whether a run is part of how other people's code works: a
// library that a bundler copied in, or a script for a browser.
func isOrdinary(unit *index.Unit, run ledger.Run) bool {
	const bundleNodes = 40_000 // Comments and long strings make no bundle.
	return eval.IsBundle(run.Span.File) && unit.Code.Nodes > bundleNodes || run.IsCode && unit.UsesGlobal("document")
}

// unswept returns a gap for a site that even the sweep did not get to.
func unswept(f *index.Function, l *ledger.Ledger) []model.Gap {
	for _, point := range f.Points {
		if span := f.Span(point.Pos); point.Kind == index.Site && l.VisitOf(span) == 0 {
			return []model.Gap{model.NewGap(model.GapUnswept, span, "the code around this use of %s could not be followed up to it", point.Name)}
		}
	}
	return nil
}
