package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A loop is an enclosing loop whose length source does not fix.
type loop struct {
	outer *loop
	span  model.Span
	// bound is what its length depends on, or nil.
	bound    *Value
	exported *model.Loop
}

// UnrollLimits returns how many rounds of a counted loop, and how many items
// of a known collection, are followed one by one. Discovery needs each tool
// of a table; a handler gains nothing from three rounds of a retry loop.
func (m *Machine) UnrollLimits() (rounds, items int) {
	if m.run.handler {
		return 1, 256
	}
	return 512, MaxItems
}

func (m *Machine) execWhile(s *ir.While) {
	t := &target{isLoop: true}
	round := func() *Value {
		m.exec(s.Body)
		m.arrive(&t.continues)
		return m.exec(s.Post)
	}
	test := func() *Value {
		if s.Test == nil {
			return value.True
		}
		return m.eval(s.Test)
	}
	m.breakable(t, func() {
		if s.BodyFirst {
			round()
		}
		forever := isAlwaysTrue(s.Test)
		rounds, _ := m.UnrollLimits()
		effort := m.newLoopCost()
		for i := 0; !forever && m.exit == running && !m.isForced(); i++ {
			canHold, canFail := m.Truth(test())
			if !canHold {
				m.exec(s.Else)
				return
			}
			if canFail || i == rounds || t.breaks.count > 0 || m.isIdle(&effort, 4*m.precisionBudget()) {
				break
			}
			round()
		}
		m.openLoop(s, t, forever, test, round)
	})
}

func isAlwaysTrue(test ir.Node) bool {
	switch test := test.(type) {
	case *ir.Bool:
		return test.Value
	case *ir.Number:
		return test.Value != 0
	}
	return test == nil
}

// openLoop stands for the rounds of a while loop that were not unrolled.
func (m *Machine) openLoop(s *ir.While, t *target, forever bool, test, round func() *Value) {
	if m.exit != running {
		return
	}
	l := &loop{outer: m.loops, span: m.Span(s.Pos)}
	leaves := m.call.exits.count + m.call.throws
	m.repeat(l, func() *Value {
		l.bound = test()
		return m.Branch(l.bound, l.span, round, Nothing)
	})
	left := m.call.exits.count+m.call.throws > leaves || t.breaks.count > 0
	switch {
	case !forever:
		if l.bound != nil && l.bound.Proof != nil && t.breaks.count == 0 {
			m.facts = m.facts.And(l.bound.Proof.False.Facts.Proved())
		}
		m.exec(s.Else)
	case left && m.exit == running:
		m.exit = returned
	case l.exported != nil:
		l.exported.Endless = !left
	case !left && m.run.handler:
		m.Ledger.Call(&value.Site{Name: m.Name("while"), Span: l.span}, "spin")
	}
}

// repeat runs a round that may happen any number of times. It runs again if
// the first round changed a constant, since that may have decided a test.
func (m *Machine) repeat(l *loop, round func() *Value) {
	m.loops = l
	for again := true; m.exit == running; again = false {
		a := m.attempt(round)
		unsettled := false
		for i := range a.changes {
			c := &a.changes[i]
			if old := c.cell.V; old != nil && old.Kind == value.Number && c.v.Kind == value.Number && old.Num != c.v.Num {
				c.v, unsettled = value.AnyNumber, true
			} else if old != nil && old.Kind == value.Bool && c.v != old {
				unsettled = true
			}
		}
		// What the round proved about an item holds for all, even if there are none.
		skipped := arm{path: m.path}
		if a.exit == running {
			skipped.facts = a.facts
		}
		m.merge(a, skipped)
		if !again || !unsettled || l.outer != nil {
			break
		}
	}
	m.loops = l.outer
}

func (m *Machine) execForEach(s *ir.ForEach) {
	collection := m.eval(s.X)
	if s.Keys {
		collection = m.Entries(collection, KeysOnly, m.Span(s.X.Range()))
	}
	t, ran := &target{isLoop: true}, false
	m.breakable(t, func() {
		m.Each(collection, m.Span(s.Pos), func(item, _ *Value) {
			ran = true
			m.inFrame(s.Slots, func() {
				m.assign(s.Target, item)
				m.exec(s.Body)
			})
			m.arrive(&t.continues)
		})
		m.exec(s.Else)
	})
	if !ran && !m.run.handler {
		m.noteSkippedLoop(s)
	}
}

// Each runs body for every item of a collection, with its index.
func (m *Machine) Each(collection *Value, span model.Span, body func(item, index *Value)) {
	items, certain := m.Items(collection)
	if items = splitUnions(items, certain); len(items) == 0 && m.isForced() {
		items = []*Value{value.Any}
	}
	if _, limit := m.UnrollLimits(); len(items) > limit {
		items, certain = []*Value{value.JoinAll(items)}, 0
	}
	effort, coarse := m.newLoopCost(), false
	for i := 0; i < len(items) && m.Spend(1); i++ {
		if !coarse && len(items)-i > 2 && m.isIdle(&effort, m.precisionBudgetFor(items[i], i < certain)) {
			items, certain, i, coarse = m.representatives(items[i:]), 0, 0, true
		}
		item := items[i]
		if i < certain {
			body(item, value.OfNumber(float64(i)))
			continue
		}
		l := &loop{outer: m.loops, span: span}
		if collection.Is(value.List) {
			l.bound, _ = collection.Obj.Data.(*Value)
		}
		m.repeat(l, func() *Value { body(item, value.AnyNumber); return nil })
	}
}

// splitUnions takes the objects out of the unions among the uncertain items, each
// once, so that a test of an item selects the object that passes it.
func splitUnions(items []*Value, certain int) []*Value {
	isObjects := func(item *Value) bool {
		return item.Kind == value.Union && slices.ContainsFunc(item.Parts, func(choice *Value) bool { return value.HoldsFunction(choice, 1) })
	}
	const few = 8
	if len(items)-certain <= few && !slices.ContainsFunc(items[certain:], isObjects) {
		return items
	}
	single, seen := slices.Clone(items[:certain]), map[*Value]bool{}
	for _, item := range items[certain:] {
		choices := []*Value{item}
		if isObjects(item) {
			choices = item.Present().Choices()
		}
		for _, choice := range choices {
			if !seen[choice] {
				single, seen[choice] = append(single, choice), true
			}
		}
	}
	return single
}

// precisionBudgetFor returns how long a loop may go without progress before the next
// item. Discovery may be building a table of tools, to be registered later.
func (m *Machine) precisionBudgetFor(item *Value, certain bool) int {
	switch {
	case !m.run.handler && (certain || item.Kind == value.Ref && item.Obj.Find("description") != nil):
		return 20 * m.precisionBudget()
	case certain:
		return 4 * m.precisionBudget()
	}
	return m.precisionBudget()
}

// Items returns what iterating over a value gives. The items from certain on
// may be absent or repeated, and an unknown one may stand for many.
func (m *Machine) Items(v *Value) (items []*Value, certain int) {
	switch v.Kind {
	case value.Ref:
		return m.objectItems(v.Obj)
	case value.Union:
		if present := v.Present(); present != v && present != nil {
			return m.Items(present)
		}
		for _, choice := range v.Parts {
			some, _ := m.Items(choice)
			m.steps += len(some) * (1 + len(items)/64)
			for _, item := range some {
				if len(items) < MaxItems && !slices.Contains(items, item) {
					items = append(items, item)
				}
			}
		}
		return items, 0
	case value.Literal:
		const short = 80
		if len(v.Text.Value) > short {
			return []*Value{value.AnyString}, 0
		}
		for _, r := range v.Text.Value {
			items = append(items, value.OfString(string(r), v.Text.Span))
		}
		return items, len(items)
	case value.None:
		if v.Absence != value.IsUnset {
			return nil, 0
		}
	default:
		if v.Hint == value.AString && v.HasArgument() {
			v = value.Cut(v, value.SplitKey)
		} else if len(v.Taints) == 1 && v.Taints[0].Schema.Get("type").Str() == "object" && m.Traits().IteratesKeys {
			return []*Value{m.keyOf(v, model.Span{})}, 0
		}
	}
	return []*Value{m.Part(v, "[]", model.Span{})}, 0
}

func (m *Machine) objectItems(o *value.Object) (items []*Value, certain int) {
	switch o.Kind {
	case value.List:
		items = slices.Clip(o.Items)
		if rest := m.read(&o.Rest); rest != nil {
			items = append(items, rest)
		}
		return items, o.Certain()
	case value.Dict:
		what := KeysAndValues
		if m.Traits().IteratesKeys {
			what = KeysOnly
		}
		return m.objectItems(m.Entries(o.Value(), what, o.Span).Obj)
	case value.Class:
		if members := m.EnumMembers(o.Value()); members != nil {
			return members, len(members)
		}
	default:
	}
	return []*Value{value.Derive(value.Anything, 0, o.Value())}, 0
}

func (m *Machine) evalCollect(e *ir.Collect) *Value {
	span := m.Span(e.Pos)
	list := m.NewObject(value.List, span)
	outer, yields := m.frame, m.call.yields
	m.frame, m.call.yields = m.newFrame(outer, e.Slots), list
	m.exec(e.Body)
	m.frame, m.call.yields = outer, yields
	if e.Pairs {
		return m.FromPairs(list.Value(), value.Dict, span)
	}
	return list.Value()
}

func (m *Machine) evalYield(e *ir.Yield) *Value {
	v := value.Any // It is what the generator is sent.
	if e.X != nil {
		v = m.eval(e.X)
	}
	switch list := m.call.yields; {
	case list == nil || m.exit != running:
	case e.Each:
		m.Extend(list, v)
	default:
		m.Push(list, m.seal(v, m.path, m.call.entered))
	}
	// Compilers turn await into yield, whose result is then the awaited value.
	return v
}
