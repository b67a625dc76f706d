package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A check often reports through a value that is tested later: a flag, a message,
// a status, an entry of a table or a new object. Each remembers what was proved on the path that made it.

// seal makes a value carry what its path has learnt since an earlier point,
// for when the two part. A flag or verdict remembers why it was set, so that a
// later test of it proves the same again.
func (m *Machine) seal(v *Value, now, since path) *Value {
	if v == nil || now == since || !m.run.handler {
		return v
	}
	hasVerdict := slices.ContainsFunc(v.Choices(), value.IsVerdict)
	isStatus := func(v *Value) bool {
		return isShortText(v) || v.Kind == value.Ref && v.Obj.Kind <= value.List && m.IsShared(&v.Obj.Rest)
	}
	if slices.ContainsFunc(v.Choices(), isStatus) && now.facts.HasNewCheck(since.facts) {
		learnt := value.Outcome{Facts: now.facts.Since(since.facts).Proved()}
		v = v.Map(func(choice *Value) *Value {
			if isStatus(choice) {
				return value.WithProof(choice, learnt)
			}
			return choice
		})
	}
	if !hasVerdict && len(v.Taints) == 0 {
		return v
	}
	learnt := value.Outcome{Facts: now.facts.Since(since.facts)}
	if v = learnt.Facts.Apply(v); !hasVerdict {
		return v
	}
	var reasons []*value.Taint
	for c := now.conditions; c.level() > since.conditions.level(); c = c.outer {
		learnt = learnt.And(value.Outcome{Matches: c.matches})
		reasons = value.MergeTaints(reasons, value.Shadows(c.test.Taints))
	}
	if learnt.Facts == nil && len(reasons) == 0 {
		return v
	}
	return v.Map(func(choice *Value) *Value {
		if !value.IsVerdict(choice) {
			return choice
		}
		sealed := value.WithProof(choice, learnt)
		if choice.Kind != value.None {
			sealed.Taints = value.MergeTaints(sealed.Taints, reasons)
		}
		return sealed
	})
}

// isShortText reports whether a value is a constant, such as "" or "allowed".
func isShortText(v *Value) bool {
	const longest = 12
	return v.Kind == value.Literal && len(v.Text.Value) <= longest
}

// sealFields seals the flags of a new result such as {valid: false} or (True, "").
func (m *Machine) sealFields(result *Value, now, since path, started int32) {
	const smallResult = 6
	if result.Kind != value.Ref || result.Obj.Kind > value.List || result.Obj.Born() < started ||
		len(result.Obj.Fields)+len(result.Obj.Items) > smallResult {
		return
	}
	if result.Obj.Kind != value.List && now.facts.HasNewCheck(since.facts) {
		learnt := value.Outcome{Facts: value.Provenance(result).And(now.facts.Since(since.facts).Proved())}
		result.Obj.Proof = &value.Proof{True: learnt, False: learnt}
	}
	for _, field := range result.Obj.Fields {
		field.V = m.seal(field.V, now, since)
	}
	for i, item := range result.Obj.Items {
		result.Obj.Items[i] = m.seal(item, now, since)
	}
}

// mergeResults is merge for the two arms of an expression, which began at a time.
func (m *Machine) mergeResults(a, b arm, started int32) *Value {
	before := m.path
	m.sealFields(a.result, a.path, before, started+1)
	m.sealFields(b.result, b.path, before, started+1)
	a.result, b.result = asVerdict(a.result, b.result), asVerdict(b.result, a.result)
	result := m.merge(a, b)
	if result == nil || result.Kind != value.Union || !a.facts.HasNewCheck(before.facts) && !b.facts.HasNewCheck(before.facts) {
		return result
	}
	// Not every choice can carry a proof, so the whole has one too.
	result = result.Copy()
	result.Proof = &value.Proof{True: m.eitherArm(true, before, a, b), False: m.eitherArm(false, before, a, b)}
	return result
}

// eitherArm returns what the arms whose result can have a truth have proved, since an earlier point.
func (m *Machine) eitherArm(holds bool, since path, arms ...arm) value.Outcome {
	var met *value.Facts
	first := true
	for _, a := range arms {
		if canHold, canFail := m.Truth(a.result); a.exit != running || holds && !canHold || !holds && (!canFail || isTruthy(a.result)) {
			continue
		}
		learnt := a.facts.Since(since.facts).And(m.outcome(a.result, holds).Facts).Proved()
		if first {
			met, first = learnt, false
		} else {
			met = met.Meet(learnt)
		}
	}
	return value.Outcome{Facts: met}
}

// isTruthy reports whether an unknown value is the left side of an "or", which is the result only where it is true.
func isTruthy(v *Value) bool { return v.Kind == value.Unknown && v.Truth }

// asVerdict makes a verdict of what a library's call gives, where the alternative
// is a flag. In "valid(x) && exists(x)", the second result then proves the first.
func asVerdict(v, alternative *Value) *Value {
	if alternative.Kind != value.Bool {
		return v
	}
	return v.Map(func(choice *Value) *Value {
		if choice.Kind != value.Unknown || choice.Hint != value.Anything || choice.Proof != nil || choice.Usual != nil || choice.Made == nil && len(choice.Taints) > 0 || value.IsPlainArgument(choice) {
			return choice
		}
		choice = choice.Copy()
		choice.Proof = &value.Proof{}
		return choice
	})
}

// InstanceTest is isInstance, with what the outcome proves.
func (m *Machine) InstanceTest(v, class *Value, span model.Span) *Value {
	if test := m.Prover().NodeTest(v, span); test != nil {
		return test
	}
	return v.Map(func(choice *Value) *Value {
		if choice.IsLibrary() && class.IsLibrary() && choice.Name == class.Name.Call() && choice.Made != nil && choice.Made.Call && value.StartsUpper(class.Name.Last) {
			return value.True
		}
		return value.WithProvenance(choice, m.isInstance(choice, class))
	})
}

// narrowVariable drops from a variable what a test of it has ruled out. An error that is
// passed on, as in "if (error) return error", is then no sign of success, and a setting is not empty.
func (m *Machine) narrowVariable(test ir.Node, holds bool) {
	switch e := test.(type) {
	case *ir.Unary:
		if e.Op == ir.Not {
			m.narrowVariable(e.X, !holds)
		}
	case *ir.Binary:
		if _, isNone := e.Y.(*ir.None); isNone && e.Op == ir.Equal && !holds {
			m.narrowVariable(e.X, true)
		}
	case *ir.Assign:
		m.narrowVariable(e.Target, holds)
	case *ir.Name:
		if !holds || !m.run.handler || e.Slot == ir.Global || e.Depth > 1 {
			return
		}
		if v := m.slot(e).V; v != nil && v.Kind == value.Union && slices.ContainsFunc(v.Parts, func(choice *Value) bool { return choice.Kind == value.None && choice.Proof != nil }) {
			m.assign(e, v.Present().Or(v))
		}
	}
}

// noteFilled marks a local setting, or a local list whose size was tested, as not empty where the test has passed.
func (m *Machine) noteFilled(test ir.Node, holds bool, tested *Value) {
	if not, ok := test.(*ir.Unary); ok && not.Op == ir.Not {
		test, holds, tested = not.X, !holds, nil
	}
	size, isSize := test.(*ir.Attr)
	if isSize {
		test = size.X
	}
	name, _ := test.(*ir.Name)
	if name == nil || !holds || !m.run.handler || name.Slot == ir.Global || name.Depth > 0 {
		return
	}
	switch v := m.slot(name).V; {
	case v == nil || v.Truth:
	case isSize && tested != nil && value.IsMeasure(tested) && v.Is(value.List) && !m.IsShared(&v.Obj.Rest),
		!isSize && v.Kind == value.Unknown && v.Hint != value.ABool && value.IsSetting(v) && !v.HasArgument():
		v = v.Copy()
		v.Truth = true
		m.assign(name, v)
	}
}

// IsFilled reports whether a value is a list that cannot be empty.
func (m *Machine) IsFilled(v *Value) bool {
	return !slices.ContainsFunc(v.Choices(), func(list *Value) bool {
		return !list.Is(value.List) || list.Obj.Shrunk || m.IsShared(&list.Obj.Rest) || !list.Truth && list.Obj.Certain() == 0
	})
}
