package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Much of a large server only computes: it formats, parses and converts, for
// every tool again. Once such a function has cost enough, one summary stands for
// its calls, whatever their constants and whichever tool they come from, until it
// is given code or a flag that it has not had. Its result is then unknown, with
// the origins and the proofs that the summarised call gave it.

// purity is what the calls of one function have shown of it.
type purity struct {
	// acts is set for good once a call has recorded or changed anything, or has checked what cannot be carried over.
	acts bool
	// spent counts the steps of the calls that did not.
	spent int
	// builds is set once one has returned a constant, or an object that may hold some.
	builds bool
	// had holds a sum for each piece of code and each flag that a summarised call was given.
	had map[uint64]bool
	// calls has a summary for each set of parameters that hold an argument of the tool.
	calls map[uint64]*pureCall
}

// A pureCall is the summary of a call that did not act.
type pureCall struct {
	*summary
	// own are the origins of the result that it was not given.
	own []*value.Taint
	// passes holds, by parameter, what became of its arguments in the result, and nil where that only depends on them.
	passes []*value.Taint
	// proves holds, by parameter, what was known of every argument in it once the call had returned.
	proves []value.Assurance
}

// A given is what a call is given, apart from its constants.
type given struct {
	// taints are by parameter, with the receiver last.
	taints [][]*value.Taint
	// pattern tells apart which parameters hold an argument, and what is proved of all those in each.
	pattern uint64
	// novel are the sums of the code and flags that the function has not had.
	novel []uint64
}

// purely returns the result of a call by its summary, which it makes if there
// is none. It returns nil where the call has to be made as it is.
func (m *Machine) purely(notes *functionNotes, c ownCall) *Value {
	// A cheap function that builds commands or looks things up is worth its constants.
	const budgets, cheapBuild = 6, 400
	if notes.acts || notes.builds && notes.maxSteps < cheapBuild ||
		!m.run.handler || m.Exhaustive || notes.spent < budgets*m.precisionBudget() || !m.IsShared(&c.fn.Rest) {
		return nil
	}
	in, ok := m.givenBy(notes, c)
	if !ok {
		return nil
	}
	if known := notes.calls[in.pattern]; known != nil && len(in.novel) == 0 && m.isCurrent(known.summary) {
		return m.replayPure(known, in)
	}
	// A sweep leaves out calls and records, so it cannot show that there are none.
	if m.Ledger.Muted || m.run.forces != nil && m.reachesSite(codeOf(c.fn.Value())) {
		return nil
	}
	// With its constants unknown, the call takes every arm that they could choose.
	c.args = mapArgs(c.args, m.blur)
	facts := m.facts
	result, s := m.summarise(c)
	if notes.acts = s == nil || s.exit != running || !s.journal.IsEmpty() || len(s.writes) > 0 || !isComputed(result, facts, notes.maxSteps); notes.acts {
		return result
	}
	call := &pureCall{summary: s}
	call.learnResult(result, in)
	if notes.acts = !m.learnProofs(call, in, facts); notes.acts {
		return result
	}
	if notes.calls == nil {
		notes.calls, notes.had = map[uint64]*pureCall{}, map[uint64]bool{}
	}
	if earlier := notes.calls[in.pattern]; earlier != nil {
		call.include(earlier)
	}
	notes.calls[in.pattern] = call
	for _, sum := range in.novel {
		notes.had[sum] = true
	}
	return result
}

// noteIdle takes in a call that was made as it is, and did not act.
func (p *purity) noteIdle(result *Value, steps int) {
	if steps > cheapCall {
		p.spent += steps
	}
	p.builds = p.builds || slices.ContainsFunc(result.Choices(), func(choice *Value) bool { return choice.Kind >= value.Literal })
}

func (call *pureCall) learnResult(result *Value, in given) {
	call.passes = make([]*value.Taint, len(in.taints))
	// Where an argument stands in a text or an object is not kept.
	var marks value.Marks
	if slices.ContainsFunc(result.Choices(), func(choice *Value) bool { return choice.Kind >= value.Concat && value.HoldsArgument(choice) }) {
		marks = value.Uncertain
	}
	for _, t := range value.DeepTaints(result) {
		isOwn := true
		for i, taints := range in.taints {
			if slices.ContainsFunc(taints, func(known *value.Taint) bool { return t.Source.IsWithin(known.Source) }) {
				if isOwn = false; t.Direct() {
					call.pass(i, t.As(t.View, marks))
				}
			}
		}
		if isOwn {
			call.own = append(call.own, t)
		}
	}
}

func (call *pureCall) pass(parameter int, t *value.Taint) {
	known := call.passes[parameter]
	if known == nil {
		call.passes[parameter] = t.Copy()
		return
	}
	known.Assurance, known.Marks = known.Meet(t.Assurance), known.Marks|t.Marks
	if known.View != t.View {
		known.View = value.Derived
	}
}

// include makes a summary stand for the calls of an earlier one too.
func (call *pureCall) include(earlier *pureCall) {
	call.own, call.result = value.MergeTaints(call.own, earlier.own), value.Join(call.result, earlier.result)
	for i, t := range earlier.passes {
		if t != nil {
			call.pass(i, t)
		}
	}
	call.proves = call.proves[:min(len(call.proves), len(earlier.proves))]
	for i := range call.proves {
		call.proves[i] = call.proves[i].Meet(earlier.proves[i])
	}
}

// learnProofs keeps what a call has proved of its parameters, and reports whether that is all that it has proved.
func (m *Machine) learnProofs(call *pureCall, in given, before *value.Facts) bool {
	if !m.facts.HasNewGuard(before) {
		return true
	}
	learnt := m.facts.Since(before)
	call.proves = make([]value.Assurance, len(in.taints))
	for i, taints := range in.taints {
		direct := slices.DeleteFunc(slices.Clone(taints), func(t *value.Taint) bool { return !t.Direct() })
		for j, t := range direct {
			if about := learnt.About(t.Source); j == 0 {
				call.proves[i] = about
			} else {
				call.proves[i] = call.proves[i].Meet(about)
			}
		}
	}
	return call.prove(before, in).Implies(m.facts)
}

// prove returns some facts with those that the call adds.
func (call *pureCall) prove(facts *value.Facts, in given) *value.Facts {
	for i := range min(len(call.proves), len(in.taints)) {
		for _, t := range in.taints[i] {
			if t.Direct() && t.View <= value.Derived {
				facts = facts.Add(t.Source, call.proves[i])
			}
		}
	}
	return facts
}

// isComputed reports whether a result can be stood for by an unknown one. Code, a library's
// object and a verdict cannot. Nor can a text or a list around an argument, whose place decides what it
// can do, unless the function is so costly that the place is lost anyway.
func isComputed(result *Value, facts *value.Facts, steps int) bool {
	const shapeless = 3200
	proves := func(outcome value.Outcome) bool { return outcome.Facts.HasNewGuard(facts) }
	return !slices.ContainsFunc(result.Choices(), func(choice *Value) bool {
		return choice.Kind == value.Ref && (choice.Obj.Kind > value.List || value.HoldsFunction(choice, 2)) ||
			choice.IsLibrary() && value.IsObject(choice) || proves(choice.Proof.Of(true)) || proves(choice.Proof.Of(false)) ||
			steps < shapeless && (choice.Kind == value.Concat || choice.Is(value.List)) && value.HoldsArgument(choice)
	})
}

// givenBy fails for a call that is given a closure or all of the tool's arguments, since what it takes from them cannot be told.
func (m *Machine) givenBy(notes *functionNotes, c ownCall) (in given, ok bool) {
	pattern, choosesArms := signer{m: m}, m.reachesSite(codeOf(c.fn.Value()))
	pattern.serial(&c.fn.Serial)
	for _, keyword := range c.args.Keywords {
		pattern.text(keyword.Name)
	}
	for position, v := range append(c.args.Values(), c.this) {
		for _, choice := range v.Choices() {
			if choice.Is(value.Function) && !m.IsShared(&choice.Obj.Rest) {
				return in, false
			}
			s := signer{m: m, sum: uint64(position)}
			if s.choice(choice, choosesArms); s.sum != uint64(position) && !notes.had[s.sum] {
				in.novel = append(in.novel, s.sum)
			}
		}
		var taints []*value.Taint
		if v != nil && (v.Kind != value.Ref || !m.IsShared(&v.Obj.Rest)) {
			taints = value.DeepTaints(v)
		}
		if slices.ContainsFunc(taints, func(t *value.Taint) bool { return t.Source.Origin == nil && t.View == value.Whole }) {
			return in, false
		}
		pattern.flag(slices.ContainsFunc(taints, (*value.Taint).Direct))
		least := value.Harmless
		for _, t := range taints {
			if t.Direct() {
				proved := m.Prover().Proved(t)
				least.Safe, least.Lacks = least.Safe&proved.Safe, least.Lacks&proved.Lacks
			}
		}
		pattern.number(uint64(least.Safe))
		pattern.number(uint64(least.Lacks))
		in.taints = append(in.taints, taints)
		m.steps += 1 + len(taints)/sizePerStep
	}
	in.pattern = pattern.sum
	return in, true
}

// choice takes in the code in a value. Where arms matter, it also takes in the constants that blurring leaves.
func (s *signer) choice(v *Value, choosesArms bool) {
	switch {
	case v.Kind == value.Ref && v.Obj.Kind > value.List:
		identify(s, v.Obj.Span)
	case v.Is(value.Record) && len(v.Obj.Bases) > 0 && v.Obj.Bases[0].Kind == value.Ref:
		identify(s, v.Obj.Bases[0].Obj.Span)
	case v.IsLibrary():
		identify(s, v.Name)
	case !choosesArms:
	case v.Kind == value.Ref && value.HoldsFunction(v, 2):
		s.code(v.Obj)
	case v.Kind == value.Ref:
		for _, field := range v.Obj.Fields[:min(len(v.Obj.Fields), sizePerStep)] {
			if field.V != nil && (field.V.Kind == value.Literal || field.V.Kind == value.Bool) {
				s.flag(field.V.Truth)
				s.text(field.V.Render().Value)
			}
		}
	case v.Kind == value.Bool || v.Kind == value.None:
		s.number(uint64(v.Kind)<<1 | uint64(oneIf(v.Truth)))
	case v.Kind == value.Literal && s.m.blur(v) == v:
		s.text(v.Text.Value)
	}
}

// replayPure returns an unknown result with the origins that a call like the summarised one would give it.
func (m *Machine) replayPure(known *pureCall, in given) *Value {
	m.steps += len(known.reads) / 8
	for _, read := range known.reads {
		m.read(read.cell)
	}
	if !known.journal.IsResolved() {
		m.Ledger.Incomplete()
	}
	m.facts = known.prove(m.facts, in)
	taints := known.own
	for i, given := range in.taints {
		passed, _ := value.MapTaints(given, func(t *value.Taint) *value.Taint {
			like := known.passes[i]
			switch {
			case !t.Direct():
				return t.As(max(t.View, value.Derived), value.Uncertain)
			case like == nil:
				return t.Shadow()
			case slices.ContainsFunc(given, func(other *value.Taint) bool { return other.Direct() && other.Source != t.Source }):
				t = t.As(t.View, value.Uncertain) // Which of them gets through is not known.
			}
			t = t.As(max(like.View, value.Derived), like.Marks).Copy()
			t.Assurance = like.Assurance
			return t
		})
		taints = value.MergeTaints(taints, passed)
	}
	hint := value.Anything
	if known.result.IsText() {
		hint = value.AString
	}
	data := value.Tainted(hint, taints)
	// An instance keeps its class, so that its methods are still found.
	result := data
	for _, choice := range known.result.Choices() {
		if choice.Is(value.Record) && len(choice.Obj.Bases) > 0 && m.Spend(1+len(choice.Obj.Fields)/4) {
			instance := m.NewObject(value.Record, choice.Obj.Span)
			instance.Bases = slices.Clip(choice.Obj.Bases)
			for _, field := range choice.Obj.Fields {
				if field.V != nil && (field.V.IsLibrary() || field.V.Kind == value.Ref && !field.V.Obj.IsPlain(2)) {
					instance.Put(field.Name, field.V)
				} else {
					instance.Put(field.Name, value.Tainted(value.Anything, taints))
				}
			}
			result = value.Join(result, instance.Value())
		}
	}
	return result
}
