package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Handlers share their preludes: each makes a client, reads the settings and
// reports to telemetry. A costly call that no argument reaches is run once, and
// its summary is replayed for as long as the state that it read stays the same.

// summaries are those of one function, by signature.
type summaries struct {
	// known has several for one signature, since a handler's first call often changes what its second reads.
	known        map[uint64][]*summary
	hits, misses int
}

// A summary is all that one call did.
type summary struct {
	// reads are the cells of the server's state that it depended on, with what they held.
	reads, writes []change
	// result is a private copy. The objects in it that were born from started on are its own.
	result  *Value
	started int32
	exit    exit

	journal *ledger.Journal
	// conditions are the tests that held when it returned, without those of its caller.
	conditions *condition
	// depth is how many calls led to it. Its records' traces start with those.
	depth int
}

// summarised makes a call, or replays an equal one.
func (m *Machine) summarised(notes *functionNotes, c ownCall) *Value {
	const costly, trials = 120, 24
	if m.run.handler && !m.Exhaustive && notes.maxSteps > costly && notes.misses < trials*(1+notes.hits) {
		if key, complete := m.signature(c, true); complete {
			if i := slices.IndexFunc(notes.known[key], m.isCurrent); i >= 0 {
				notes.hits++
				return m.replay(notes.known[key][i], c.span)
			}
			// A sweep leaves out calls and records, so it makes no summary.
			if m.run.forces == nil {
				notes.misses++
				result, s := m.summarise(c)
				notes.keep(key, s)
				return result
			}
		}
	}
	return m.enter(functionOf(c.fn.Value()), c.this, c.args, c.span)
}

func (m *Machine) isCurrent(s *summary) bool {
	return !slices.ContainsFunc(s.reads, func(read change) bool {
		now := read.cell.V
		return !covers(read.v, now) || now != read.v && slices.ContainsFunc(now.Choices(), m.isJob) ||
			read.cell.ChangedBy != 0 && m.grown[read.cell] >= s.started
	})
}

// covers reports whether what code did with one value includes all that it would do with another.
func covers(then, now *Value) bool {
	if then == now || then == nil || now == nil {
		return then == now
	}
	if now.HasArgument() && !then.HasArgument() {
		return false
	}
	return !slices.ContainsFunc(now.Choices(), func(choice *Value) bool {
		return !slices.ContainsFunc(then.Choices(), func(known *Value) bool {
			switch {
			case choice.Kind == value.Ref || known.Kind == value.Ref:
				return choice.Kind == known.Kind && choice.Obj.Span == known.Obj.Span
			case choice.IsLibrary():
				return choice.Name == known.Name
			case known.Kind == value.Unknown:
				return !known.IsLibrary()
			}
			equal, certain := same(choice, known)
			return equal && certain || choice.Kind == value.None && known.Kind == value.None
		})
	})
}

// summarise makes a call as if no test or loop led to it, and returns what it did. That is nil where it cannot be replayed.
func (m *Machine) summarise(c ownCall) (*Value, *summary) {
	r := m.run
	m.clock++
	s := &summary{started: m.clock, depth: m.stackDepth() + int(oneIf(!c.span.IsZero()))}
	outer, conditions, loops := r.baseline, m.conditions, m.loops
	reads, trail, gaps, progress, touched := len(r.of.reads), len(m.trail), len(m.Ledger.Gaps), m.Ledger.Progress, m.touched
	r.baseline = baseline{len(m.catches), m.catching, s.started}
	m.conditions, m.loops, m.touched = nil, nil, s.started

	var result *Value
	s.journal = m.Ledger.Capture(func() { result = m.enter(functionOf(c.fn.Value()), c.this, c.args, c.span) })

	reusable := m.touched >= s.started && len(m.Ledger.Gaps) == gaps && !s.journal.HasSinks() && m.exit != aborted
	s.exit, s.conditions = m.exit, m.conditions
	r.baseline, m.conditions, m.loops = outer, conditions, loops
	m.Ledger.Progress, m.touched = progress, min(touched, m.touched)
	m.exit = running
	m.adopt(s, c.span)
	if m.exit = s.exit; !reusable {
		return result, nil
	}
	s.noteState(r.of.reads[reads:], m.trail[trail:])
	s.result = m.copyResult(result, s.started)
	return result, s
}

func (all *summaries) keep(key uint64, s *summary) {
	const kept = 8
	if s == nil {
		return
	}
	if all.known == nil {
		all.known = map[uint64][]*summary{}
	}
	all.known[key] = append([]*summary{s}, all.known[key][:min(len(all.known[key]), kept-1)]...)
}

// noteState keeps what a call read and wrote. The trail has the values from before its writes.
func (s *summary) noteState(reads []*value.Cell, trail []change) {
	before := map[*value.Cell]*Value{}
	for _, old := range trail {
		if _, again := before[old.cell]; !again && old.cell.Born < s.started {
			before[old.cell] = old.v
			s.writes = append(s.writes, change{old.cell, old.cell.V, old.local, old.field})
		}
	}
	s.reads = make([]change, len(reads))
	for i, cell := range reads {
		held, written := before[cell]
		if !written {
			held = cell.V
		}
		s.reads[i] = change{cell: cell, v: held}
	}
}

func (m *Machine) replay(s *summary, span model.Span) *Value {
	m.steps += len(s.reads)/8 + s.journal.Len()
	for _, read := range s.reads {
		m.read(read.cell)
	}
	for _, written := range s.writes {
		m.write(written)
	}
	m.adopt(s, span)
	if m.exit = s.exit; m.exit == thrown {
		m.call.throws++
	}
	return m.copyResult(s.result, s.started)
}

// adopt records what a summarised call did as done here, and goes on under the tests that it passed.
func (m *Machine) adopt(s *summary, span model.Span) {
	m.Ledger.Replay(s.journal, s.depth, span)
	m.conditions = graft(m.conditions, s.conditions)
}

// graft returns the conditions of inner on top of those of outer.
func graft(outer, inner *condition) *condition {
	if inner == nil {
		return outer
	}
	fresh := *inner
	fresh.outer = graft(outer, inner.outer)
	fresh.depth = fresh.outer.level() + 1
	return &fresh
}

// A copier copies the data that a call made, so that each caller can change its own.
type copier struct {
	m       *Machine
	started int32
	copies  map[*value.Object]*value.Object
}

func (m *Machine) copyResult(v *Value, started int32) *Value {
	c := copier{m: m, started: started}
	return c.value(v)
}

func (c *copier) value(v *Value) *Value {
	switch {
	case v == nil:
		return nil
	case v.Kind == value.Union:
		return v.WithChoices(c.value)
	case v.Proof != nil:
		v = v.Copy()
		v.Proof = v.Proof.After(c.m.facts)
	case v.Kind == value.Ref && v.Made == nil:
		return c.object(v.Obj).Value()
	case v.Kind == value.Unknown && v.Made != nil && v.Made.Call:
		made := *v.Made
		if made.Fields != nil {
			made.Fields = c.object(made.Fields)
		}
		v = v.Copy()
		v.Made = &made
	}
	return v
}

func (c *copier) object(o *value.Object) *value.Object {
	if o.Born() < c.started || o.Kind > value.List {
		return o
	}
	if known := c.copies[o]; known != nil {
		return known
	}
	if c.copies == nil {
		c.copies = map[*value.Object]*value.Object{}
	}
	fresh := c.m.NewObject(o.Kind, o.Span)
	c.copies[o] = fresh
	c.m.steps += 1 + (len(o.Items)+len(o.Fields))/4
	fresh.Inexact, fresh.Sure, fresh.Bases, fresh.Data = o.Inexact, o.Sure, slices.Clip(o.Bases), o.Data
	fresh.Rest.V = c.value(o.Rest.V)
	fresh.Items = make([]*Value, len(o.Items))
	for i, item := range o.Items {
		fresh.Items[i] = c.value(item)
	}
	for _, field := range o.Fields {
		copied := fresh.Field(field.Name)
		copied.Key, copied.V = field.Key, c.value(field.V)
	}
	return fresh
}
