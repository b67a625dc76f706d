package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Most steps go into code that teaches nothing new: formatters, parsers and
// loggers, run over and over on values that source does not determine. So work
// is measured against progress, which is a new record, registration or proof.
// A function or loop that runs long without any is followed more coarsely. All
// of its code is still entered, with the constants blurred, so nothing can hide
// behind a costly prelude.

// precisionBudget returns how many steps without progress a function or a loop is
// followed precisely for.
func (m *Machine) precisionBudget() int {
	steps := 2000
	if m.run.handler {
		steps = 600
	}
	return steps / min(m.pressure(), 8)
}

// pressure starts at 1, and grows as the package costs more than its size would suggest.
func (m *Machine) pressure() int {
	const freeSteps, bytesPerStep = 150_000, 4
	return 1 + m.steps/(freeSteps+m.sourceBytes/bytesPerStep)
}

// Progress notes that discovery has seen a definition, or a part of one.
func (m *Machine) Progress() {
	m.Ledger.Progress++
	if m.defined++; m.Ledger.Quiet && m.exit != aborted {
		// It may be the server after all.
		m.run.limit = max(m.run.limit, min(m.steps+quietSteps, m.totalSteps()))
		m.limit = max(m.limit, min(m.steps+quietSteps, m.run.limit))
	}
}

// cost is what one function's calls have taken.
type cost struct {
	// handler tells the current handler's run from the others, and is nil during discovery.
	handler *value.Source
	// idle counts the steps of its calls that progress has not paid for.
	idle int
	// defined is the machine's count at the end of the latest call.
	defined int
	// coarse holds the calls that were made with blurred arguments in this run.
	coarse map[uint64]*coarseCall
	// given holds the signatures of the single values that those had, and last is the latest of them.
	given map[uint64]bool
	last  *coarseCall
	// maxSteps is the most steps that one call has taken.
	maxSteps int
	summaries
	purity
}

type coarseCall struct {
	result *Value
	learnt *value.Facts
	this   *Value
}

// An ownCall is a call of a function of the program, about to be made.
type ownCall struct {
	fn   *value.Object
	this *Value
	args value.Args
	span model.Span
}

// callCheaply makes a call in the cheapest way that its history allows.
func (m *Machine) callCheaply(notes *functionNotes, c ownCall) *Value {
	// In discovery a function that serves the registrations between its calls is not idle.
	if notes.handler != m.run.arguments || !m.run.handler && notes.defined != m.defined {
		notes.handler, notes.idle, notes.coarse, notes.given, notes.last = m.run.arguments, 0, nil, nil, nil
	}
	if result := m.purely(notes, c); result != nil {
		return result
	}
	steps, progress, defined, facts, touched, trail := m.steps, m.Ledger.Progress, m.defined, m.facts, m.touched, len(m.trail)
	m.clock++
	started, jobs := m.clock, m.run.jobs
	m.touched = started
	var result *Value
	if notes.idle > m.precisionBudget() {
		result = m.coarsely(notes, c)
	} else {
		result = m.summarised(notes, c)
	}
	steps = m.steps - steps
	notes.maxSteps, notes.defined = max(notes.maxSteps, steps), m.defined
	notes.defines = notes.defines || m.defined != defined
	fruitful := m.Ledger.Progress != progress || m.facts.HasNewCheck(facts)
	switch {
	case m.defined != defined || m.run.jobs != jobs || m.facts.HasNewCheck(facts):
		notes.idle = 0
	case fruitful:
		notes.idle = max(notes.idle+steps-(m.Ledger.Progress-progress)*2*m.precisionBudget(), 0)
	case steps > cheapCall && (m.run.handler || steps > m.precisionBudget() || !isDetermined(result)):
		notes.idle += steps
	}
	if m.run.handler && !notes.acts {
		notes.acts = m.Ledger.Progress != progress || m.touched < started || m.wroteState(trail)
		notes.noteIdle(result, steps)
	}
	m.touched = min(touched, m.touched)
	return result
}

func (m *Machine) wroteState(since int) bool {
	return slices.ContainsFunc(m.trail[min(since, len(m.trail)):], func(c change) bool { return m.IsShared(c.cell) })
}

// cheapCall is the most steps of a call that is not worth avoiding.
const cheapCall = 40

// isDetermined reports whether a result is a constant or a named object, as the parts of a definition are.
func isDetermined(v *Value) bool {
	return v.Kind == value.Literal || v.Kind == value.Ref && v.Obj.Kind <= value.Dict && v.Obj.Find("name") != nil
}

// mayDefine reports whether a value of discovery may be a definition, a list of
// them or a schema. One such must never stand for another.
func (m *Machine) mayDefine(v *Value) bool {
	if m.run.handler {
		return false
	}
	if v.Kind != value.Ref {
		return m.models.IsSchema(v)
	}
	o := v.Obj
	if len(o.Items) > 0 && o.Items[0].Kind == value.Ref {
		o = o.Items[0].Obj
	}
	isShape := o.Kind == value.Record && len(o.Fields) > 0 && o.Fields[0].V != nil && m.models.IsSchema(o.Fields[0].V)
	return isShape || o.Find("description") != nil || o.Find("properties") != nil
}

// coarsely makes a call with its constants blurred, unless one like it has been made.
func (m *Machine) coarsely(notes *functionNotes, c ownCall) *Value {
	c.args = mapArgs(c.args, m.blur)
	// A function that is far past its patience is not given new mixes of the same things.
	const exhausted = 8
	if notes.idle > exhausted*m.precisionBudget() && !m.noteGiven(notes, c) && notes.last != nil && !slices.ContainsFunc(c.args.Values(), m.mayDefine) {
		m.completeLike(c.this, notes.last.this)
		return notes.last.result
	}
	key, _ := m.signature(c, false)
	if past, made := notes.coarse[key]; made {
		m.facts = m.facts.And(past.learnt)
		return past.result
	}
	before, touched := m.facts, m.touched
	result := m.enter(functionOf(c.fn.Value()), c.this, c.args, c.span)
	if m.exit != running {
		return result
	}
	notes.last = &coarseCall{result, m.facts.Since(before), c.this}
	// A call that changed its arguments or its receiver must be made again for others.
	if m.touched == touched {
		if notes.coarse == nil {
			notes.coarse = map[uint64]*coarseCall{}
		}
		notes.coarse[key] = notes.last
	}
	return result
}

// completeLike gives an instance the fields that a skipped method gave another.
func (m *Machine) completeLike(this, other *Value) {
	if !this.Is(value.Record) || !other.Is(value.Record) || this.Obj == other.Obj {
		return
	}
	for _, field := range other.Obj.Fields {
		if field.V != nil && this.Obj.Get(field.Name) == nil && m.Spend(1) {
			m.SetField(this.Obj, field.Name, field.Key, field.V, false)
		}
	}
}

// noteGiven reports whether a call is given code or an argument that the function has not had.
func (m *Machine) noteGiven(notes *functionNotes, c ownCall) (novel bool) {
	if notes.given == nil {
		notes.given = map[uint64]bool{}
	}
	for position, v := range append(c.args.Values(), c.this) {
		for _, choice := range v.Choices() {
			s := signer{m: m, sum: uint64(position)}
			switch {
			case m.mayDefine(choice):
				s.pin(choice)
			case choice.Kind == value.Ref && !choice.Obj.IsPlain(2):
				s.code(choice.Obj)
			case choice.Kind == value.Bool && m.run.handler && m.reachesSite(codeOf(c.fn.Value())):
				s.flag(choice.Truth)
			}
			if m.run.handler && (choice.Kind != value.Ref || !m.IsShared(&choice.Obj.Rest)) {
				s.taints(slices.DeleteFunc(slices.Clone(value.DeepTaints(choice)), func(t *value.Taint) bool { return !t.Direct() }))
			}
			novel = novel || !notes.given[s.sum]
			notes.given[s.sum] = true
		}
	}
	return novel
}

// blur forgets a value's constants. Text with an argument in it is kept, since
// the place of the argument decides what it can do. So is a request's method,
// or a helper that is only asked to GET would seem to DELETE too.
func (m *Machine) blur(v *Value) *Value {
	return v.Map(func(choice *Value) *Value {
		switch {
		case choice.Kind == value.Number:
			return value.AnyNumber
		case choice.Kind == value.Literal && !m.isToolName(choice) && !snippet.IsMethod(choice.Text.Value):
			return value.AnyString
		case choice.Kind == value.Concat && !choice.HasArgument():
			return value.Tainted(value.AString, choice.Taints)
		}
		return choice
	})
}

// A loopCost measures one loop's steps since it last made progress.
type loopCost struct {
	steps, progress int
	facts           *value.Facts
}

func (m *Machine) newLoopCost() loopCost { return loopCost{m.steps, m.Ledger.Progress, m.facts} }

// isIdle reports whether a loop has gone on for some steps with no progress.
func (m *Machine) isIdle(s *loopCost, steps int) bool {
	if m.Ledger.Progress != s.progress || m.facts.HasNewCheck(s.facts) {
		*s = m.newLoopCost()
	}
	return m.steps-s.steps > steps
}

// representatives returns fewer values that stand for many items: each one that
// holds a function or may define something, one instance for each place that makes them, and one value for all the data.
func (m *Machine) representatives(items []*Value) []*Value {
	type making struct {
		span  model.Span
		class *Value
	}
	var kept []*Value
	var data *Value
	made := map[making]bool{}
	for _, item := range items {
		for _, choice := range item.Choices() {
			if choice.Kind != value.Ref {
				data = value.Join(data, m.blur(choice))
				continue
			}
			if o := choice.Obj; value.HoldsFunction(choice, 3) || m.mayDefine(choice) {
				kept = append(kept, choice)
			} else if len(o.Bases) == 0 {
				data = value.Join(data, value.Derive(value.Anything, value.Uncertain, choice))
			} else if key := (making{o.Span, o.Bases[0]}); !made[key] {
				kept, made[key] = append(kept, choice), true
			}
		}
	}
	if m.steps += len(items); data != nil {
		kept = append(kept, data)
	}
	return kept
}

// uncounted forgets a number in the arguments of a recursive call. It is the
// last that is followed, so it must stand for all the deeper ones too.
func uncounted(v *Value) *Value {
	if v.Kind == value.Number {
		return value.AnyNumber
	}
	return v
}
