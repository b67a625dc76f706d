package ledger

import (
	"cmp"
	"iter"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/index"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Visit says which runs have evaluated a place.
type Visit uint8

// The flags of a Visit. A run that records nothing sets none.
const (
	ByHandler Visit = 1 << iota
	ByStartup
	BySweep
	// UnknownReceiver marks a call of a method of a value of which nothing was known.
	UnknownReceiver
	// Reached is by any way in.
	Reached = ByHandler | ByStartup
)

// Visits has a Visit for each offset of a file. A node's is at its end.
type Visits []Visit

// At returns the Visit of the node that ends at an offset.
func (v Visits) At(end int32) Visit { return v[min(int(end), len(v)-1)] }

// Visits returns those of a file.
func (l *Ledger) Visits(file *model.File) Visits {
	if l.visits[file] == nil {
		l.visits[file] = make(Visits, len(file.Data)+1)
	}
	return l.visits[file]
}

// VisitOf returns how a call has been evaluated.
func (l *Ledger) VisitOf(call model.Span) Visit {
	if visits := l.visits[call.File]; call.End < len(visits) {
		return visits[call.End]
	}
	return 0
}

// Visit returns the flag that the open run sets.
func (s *Scope) Visit() Visit {
	switch {
	case s.Muted:
		return 0
	case s.Sweep != nil:
		return BySweep
	case s.Handler:
		return ByHandler
	}
	return ByStartup
}

func isSite(effect *model.Effect) bool {
	return effect.Kind != model.Opaque && effect.Kind != model.Env && effect.Kind != model.SelfModify && !effect.Call.Span.IsZero()
}

// Reopen takes the marks off each call whose effect is in none of the behaviours that will
// be judged. So a run whose records were dropped, for whatever reason, has accounted for nothing.
func (l *Ledger) Reopen(judged iter.Seq[*model.Behavior]) {
	for behavior := range judged {
		for _, effect := range behavior.Effects {
			delete(l.acted, effect.Call.Span)
		}
	}
	for span := range l.acted {
		if visits := l.visits[span.File]; span.End < len(visits) {
			visits[span.End] &^= Reached
		}
	}
}

// Grade gives every site exactly one grade. A site is one that the index
// names, or a call at which some run recorded an effect, or a candidate that no
// run has cleared by showing its receiver to be something else.
func (l *Ledger) Grade(x *index.Index, behaviors iter.Seq[*model.Behavior]) []model.Site {
	met := map[model.Span]string{}
	for behavior := range behaviors {
		for _, effect := range behavior.Effects {
			if isSite(effect) {
				met[effect.Call.Span] = cmp.Or(met[effect.Call.Span], effect.Call.Name)
			}
		}
	}
	var sites []model.Site
	graded := map[model.Span]bool{}
	for _, f := range x.Functions {
		for _, point := range f.Points {
			span := f.Span(point.Pos)
			name, hasEffect := met[span]
			visit := l.VisitOf(span)
			isOpen := point.Kind == index.Candidate && (visit == 0 || visit&UnknownReceiver != 0) && !f.Unit.IsBuiltinMethod(point.Name)
			if (hasEffect || isOpen || point.Kind == index.Site) && !graded[span] {
				graded[span] = true
				sites = append(sites, model.Site{
					Span: span, Name: cmp.Or(name, point.Name), Grade: gradeOf(visit, f.IsReferenced()),
					Unindexed: point.Kind == index.Harmless || point.Kind == index.Caller,
				})
			}
		}
	}
	for span, name := range met {
		if !graded[span] {
			sites = append(sites, model.Site{Span: span, Name: name, Grade: gradeOf(l.VisitOf(span), true), Unindexed: true})
		}
	}
	slices.SortFunc(sites, func(a, b model.Site) int { return a.Span.Compare(b.Span) })
	return sites
}

func gradeOf(visit Visit, isReferenced bool) model.Grade {
	switch {
	case visit&ByHandler != 0:
		return model.Attributed
	case visit&ByStartup != 0:
		return model.AtStartup
	case isReferenced:
		return model.Unexplained
	}
	return model.Unreferenced
}

// isSwept reports whether a sweep is the first to get to a call by the way that it has come.
func (l *Ledger) isSwept(call model.Span) bool {
	return l.VisitOf(call)&Reached == 0 || slices.ContainsFunc(l.witness.Via(), func(via model.Span) bool { return l.VisitOf(via)&Reached == 0 })
}

// Swept is what one function was seen to do when it was evaluated alone.
type Swept struct {
	Behavior *model.Behavior
	Runs     []Run
}

// A Run is a call that hands text which is not constant to a shell or an interpreter, or starts such a program.
type Run struct {
	// Span is the first call on the way that nothing else has reached.
	Span   model.Span
	Name   string
	IsCode bool
}

// Lost records a shell line, program or code of which a part has no known origin. It may well be an argument.
func (l *Ledger) Lost(site *value.Site, isCode bool) {
	switch {
	case l.Muted || !l.witness.Running():
	case l.Sweep != nil:
		l.addRun(site, isCode)
	case l.Owner != "" || !slices.ContainsFunc(l.Gaps, func(gap model.Gap) bool { return gap.Span == site.Span }):
		l.Gap(model.GapLost, site.Span, "the text that is run here could not be worked out")
	}
}

func (l *Ledger) addRun(site *value.Site, isCode bool) {
	way := append([]model.Span{site.Span}, l.witness.Via()...)
	if i := slices.IndexFunc(way, func(call model.Span) bool { return l.VisitOf(call)&Reached == 0 }); i >= 0 {
		l.Sweep.Runs = append(l.Sweep.Runs, Run{way[i], site.Name.Text, isCode})
	}
}

// sweptSink notes a sink of a sweep that is open to a shell or an interpreter. No other is kept.
func (l *Ledger) sweptSink(r *Recording, class model.Class, v *Value) {
	isRemote := r.Row != nil && r.Row.Tag != "" && r.Row.Tag != "pty"
	if class&(model.ClassShell|model.ClassCode) == 0 || isRemote || l.Muted || !l.witness.Running() {
		return
	}
	if slices.ContainsFunc(l.ExportSink(v, false).Flows, func(flow model.Flow) bool { return flow.IsArgument() && flow.Safe&class == 0 }) {
		l.addRun(r.Site, class == model.ClassCode)
	}
}
