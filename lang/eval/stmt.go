package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// exec runs statements until one of them leaves. It returns nil, so that it can be an arm.
func (m *Machine) exec(body []ir.Node) *Value {
	if m.isForced() && m.exit == running {
		m.execForced(body)
		return nil
	}
	for _, node := range body {
		if m.exit != running {
			break
		}
		m.statement(node)
	}
	return nil
}

func (m *Machine) statement(node ir.Node) {
	switch s := node.(type) {
	case *ir.If:
		m.execIf(s)
	case *ir.Block:
		m.inFrame(s.Slots, func() { m.exec(s.Body) })
	case *ir.Return:
		m.execReturn(s)
	case *ir.Throw:
		m.execThrow(s)
	case *ir.Try:
		m.execTry(s)
	case *ir.Switch:
		m.execSwitch(s)
	case *ir.While:
		m.execWhile(s)
	case *ir.ForEach:
		m.execForEach(s)
	case *ir.Labeled:
		m.breakable(&target{label: s.Label}, func() { m.exec(s.Body) })
	case *ir.Break:
		m.jump(s.Label, false)
	case *ir.Continue:
		m.jump("", true)
	case *ir.Import:
		m.execImport(s)
	case *ir.Export:
		m.execExport(s)
	default:
		before := m.facts
		if m.eval(node); m.facts != before && m.exit == running && m.Language().Swallows(m, node) {
			m.facts = before.Meet(m.facts.ChosenBy(nil))
		}
	}
}

func (m *Machine) inFrame(slots int, body func()) {
	if slots == 0 {
		body()
		return
	}
	outer := m.frame
	m.frame = m.newFrame(outer, slots)
	body()
	m.frame = outer
}

func (m *Machine) execIf(s *ir.If) {
	test := m.eval(s.Test)
	if !m.run.handler {
		m.noteSkipped(s.Test, test, s.Then, s.Else)
	}
	m.recordCheck(s, s.Test, test, endsPath(s.Then) || endsPath(s.Else))
	m.Branch(test, m.Span(s.Test.Range()),
		func() *Value { return m.execArm(s, test, true, s.Then) },
		func() *Value { return m.execArm(s, test, false, s.Else) })
}

func (m *Machine) execArm(s *ir.If, test *Value, holds bool, body []ir.Node) *Value {
	m.narrowVariable(s.Test, holds)
	m.noteFilled(s.Test, holds, test)
	return m.exec(body)
}

func (m *Machine) execReturn(s *ir.Return) {
	result := value.Undefined
	if s.X != nil {
		result = m.eval(s.X)
	}
	if m.exit == running {
		m.leave(result)
	}
}

// leave ends the function's path with a result.
func (m *Machine) leave(result *Value) {
	call := m.call
	m.exit = returned
	if m.path != call.entered {
		m.sealFields(result, m.path, call.entered, call.started)
	}
	// An object that several paths return says nothing of which one was taken.
	if (result.Is(value.Record) || result.Is(value.Dict)) && slices.ContainsFunc(call.result.Choices(), func(earlier *Value) bool { return earlier.Obj == result.Obj }) {
		result.Obj.Proof = nil
	}
	call.result = value.Join(call.result, m.seal(result, m.path, call.entered))
	call.exits.add(m.path)
}

func (m *Machine) execThrow(s *ir.Throw) {
	if s.X != nil {
		if v := m.eval(s.X); m.tries == 0 && m.run.handler && m.exit == running {
			m.Ledger.Thrown(v, m.Span(s.Pos))
		}
	}
	m.Throw()
}

// Throw ends the path. Discovery goes on where no unknown test led here: a
// start-up that always fails is far less likely than a value that we misjudged.
func (m *Machine) Throw() {
	if m.exit == running && (m.run.handler || m.epoch > m.call.started) {
		m.exit = thrown
		m.call.throws++
	}
}

func (m *Machine) execTry(s *ir.Try) {
	if len(s.Catches) == 0 {
		m.exec(s.Body)
		m.exec(s.Else)
	} else {
		m.execCatches(s)
	}
	if left := m.exit; len(s.Finally) > 0 && left != aborted {
		m.exit = running
		if m.exec(s.Finally); m.exit == running {
			m.exit = left
		}
	}
}

func (m *Machine) execCatches(s *ir.Try) {
	var failed *value.Facts
	body := m.attempt(func() *Value {
		m.tries++
		m.catches = append(m.catches, enclosingTry{s, m.frame.module.Code.File})
		m.Lookups().Addresses = nil
		m.exec(s.Body)
		m.catches = m.catches[:len(m.catches)-1]
		failed, m.Lookups().Addresses = guard.FailedLookup(m.Lookups().Addresses), nil
		m.tries--
		return m.exec(s.Else)
	})
	// A handler that takes every exception and goes on takes a check's refusal too.
	if last := &s.Catches[len(s.Catches)-1]; failed != nil && len(s.Catches) == 1 && body.facts.HasNewCheck(m.facts) && m.swallowsAll(last) {
		failed, body.facts = nil, body.facts.ChosenBy(nil)
	}
	arms := []arm{body}
	for i := range s.Catches {
		handler := &s.Catches[i]
		arms = append(arms, m.attempt(func() *Value {
			m.facts = m.facts.And(failed)
			// The exception may have come after any of the body's writes.
			for _, c := range body.changes {
				c.v = value.Join(c.cell.V, c.v)
				m.write(c)
			}
			if handler.Target != nil {
				m.assign(handler.Target, m.caught(handler))
			}
			m.catching++
			defer func() { m.catching-- }()
			return m.exec(handler.Body)
		}))
	}
	m.merge(arms...)
}

// execSwitch runs the cases as a chain of tests, each falling through to the end.
func (m *Machine) execSwitch(s *ir.Switch) {
	subject := m.eval(s.Subject)
	from := func(first int) {
		for i := first; i < len(s.Cases) && m.exit == running; i++ {
			m.exec(s.Cases[i].Body)
		}
	}
	var try func(i, fallback int) *Value
	try = func(i, fallback int) *Value {
		for ; i < len(s.Cases) && m.exit == running; i++ {
			c := &s.Cases[i]
			if c.Test == nil {
				fallback = i
				continue
			}
			span := m.Span(c.Test.Range())
			test := m.Equal(subject, m.eval(c.Test), span)
			if canHold, _ := m.Truth(test); canHold || m.isForced() {
				return m.Branch(test, span, func() *Value { from(i); return nil }, func() *Value { return try(i+1, fallback) })
			}
		}
		from(fallback)
		return nil
	}
	m.breakable(&target{}, func() { try(0, len(s.Cases)) })
}

// joining collects the paths that arrive at one place.
type joining struct {
	path
	count int
}

func (j *joining) add(p path) {
	if j.count++; j.count > 1 {
		p = j.meet(p)
	}
	j.path = p
}

// A target is a statement that break or continue can jump out of.
type target struct {
	outer             *target
	label             string
	isLoop            bool
	breaks, continues joining
}

func (m *Machine) breakable(t *target, body func()) {
	call := m.call
	t.outer, call.target = call.target, t
	body()
	call.target = t.outer
	m.arrive(&t.breaks)
}

// arrive goes on with the paths that jumped here, and the current one if it runs.
func (m *Machine) arrive(jumps *joining) {
	if jumps.count == 0 || m.exit == aborted {
		return
	}
	if m.exit == running {
		jumps.add(m.path)
	}
	m.path, m.exit = jumps.path, running
	*jumps = joining{}
}

func (m *Machine) jump(label string, again bool) {
	for t := m.call.target; t != nil; t = t.outer {
		if t.label != label || again && !t.isLoop {
			continue
		}
		if again {
			t.continues.add(m.path)
		} else {
			t.breaks.add(m.path)
		}
		m.exit = jumped
		return
	}
}
