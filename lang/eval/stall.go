package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Objects that listen to each other, and the functions of an interpreter, can call
// one another without end and with nothing to show. Once a run has stalled so, a function
// that it has called is called again only with code or an argument that it has not had.

// A stall measures how long a run has gone without progress.
type stall struct {
	// since is the count of steps at which progress was last seen to change.
	since, progress int
	// had holds what each function was given in the run, and results what it last returned.
	had     map[stalledCall]bool
	results map[*functionNotes]*Value
}

// A stalledCall is a function with one thing that it was given: code by its place, or an argument.
type stalledCall struct {
	function *functionNotes
	position int
	code     model.Span
	source   *value.Source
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
	for position, v := range c.args.Values() {
		// One definition must not stand for another. A callback that has made none for so long works on other data.
		news = news || !m.run.deferred && slices.ContainsFunc(v.Choices(), m.mayDefine)
		for _, choice := range v.Choices() {
			if choice.Kind == value.Ref && choice.Obj.Kind > value.List {
				note(stalledCall{function: notes, position: position, code: choice.Obj.Span})
			}
		}
		if !m.run.handler {
			continue
		}
		for _, t := range value.DeepTaints(v) {
			if t.Direct() {
				note(stalledCall{function: notes, position: position, source: t.Source.Parameter()})
			}
		}
	}
	m.steps += 2
	return news
}
