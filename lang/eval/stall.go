package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Objects that listen to each other, and the functions of an interpreter, can call
// one another without end and with nothing to show. Once a run has stalled so, a function
// that it has called is called again only with code or an origin that it has not had,
// or with an argument of which something else is proved.

// A stall measures how long a run has gone without progress.
type stall struct {
	// since is the count of steps at which progress was last seen to change.
	since, progress int
	// had holds what each function was given in the run, and results what it last returned.
	had     map[stalledCall]bool
	results map[*functionNotes]*Value
}

// A stalledCall is a function with one thing that it was given: code by its place,
// an argument with what is proved of it, or another origin by its kind and name.
type stalledCall struct {
	function *functionNotes
	position int
	code     model.Span
	source   *value.Source
	safe     model.Class
	lacks    value.Traits
	kind     model.OriginKind
	name     string
}

// hasStalled counts only a new place as progress, since such code also mixes its origins without end.
func (m *Machine) hasStalled() bool {
	const handlerSteps, startSteps, fewestSteps = 24_000, 200_000, 300
	s := &m.run.stall
	if progress := m.Ledger.Places + m.defined; s.since == 0 || s.progress != progress {
		s.since, s.progress = m.steps, progress
	}
	allowed := startSteps
	if m.run.handler {
		allowed = handlerSteps
	}
	return m.steps-s.since > max(allowed/m.pressure(), fewestSteps)
}

// callUnlessStalled makes a call, unless the run has stalled and the call brings nothing new.
func (m *Machine) callUnlessStalled(notes *functionNotes, c ownCall) *Value {
	if m.Exhaustive || !m.hasStalled() {
		return m.callCheaply(notes, c)
	}
	s := &m.run.stall
	if s.had == nil {
		s.had, s.results = map[stalledCall]bool{}, map[*functionNotes]*Value{}
	}
	if last := s.results[notes]; !m.bringsNews(notes, c) && last != nil {
		m.Ledger.Incomplete()
		return last
	}
	result := m.callCheaply(notes, ownCall{c.fn, c.this, mapArgs(c.args, m.blur), c.span})
	if m.exit == running {
		s.results[notes] = value.Join(s.results[notes], result)
	}
	return result
}

func (m *Machine) bringsNews(notes *functionNotes, c ownCall) (news bool) {
	note := func(given stalledCall) {
		news, m.run.stall.had[given] = news || !m.run.stall.had[given], true
	}
	given := c.args.Values()
	if m.run.handler && c.this != nil && (c.this.Kind != value.Ref || !m.IsShared(&c.this.Obj.Rest)) {
		given = append(slices.Clip(given), c.this)
	}
	for position, v := range given {
		// One definition must not stand for another. A callback that has made none for so long works on other data.
		news = news || !m.run.deferred && slices.ContainsFunc(v.Choices(), m.mayDefine)
		for _, choice := range v.Choices() {
			if choice.Kind == value.Ref && choice.Obj.Kind > value.List {
				note(stalledCall{function: notes, position: position, code: choice.Obj.Span})
			}
		}
		for _, t := range value.DeepTaints(v) {
			switch origin := t.Source.Origin; {
			case t.Direct():
				proved := m.Prover().Proved(t)
				note(stalledCall{function: notes, position: position, source: t.Source.Parameter(), safe: proved.Safe, lacks: proved.Lacks})
			case t.Marks&value.Indirect == 0 && origin.Kind != model.FromError:
				note(stalledCall{function: notes, position: position, kind: origin.Kind, name: origin.Name})
			}
		}
	}
	m.steps += 2
	return news
}
