package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Truth reports whether a value can be true, and whether it can be false.
func (m *Machine) Truth(v *Value) (canHold, canFail bool) {
	switch v.Kind {
	case value.None:
		return v.Absence == value.IsUnset, true
	case value.Bool:
		return v.Truth, !v.Truth
	case value.Number:
		return v.Num != 0, v.Num == 0
	case value.Literal:
		return v.Text.Value != "", v.Text.Value == ""
	case value.Concat:
		return true, !slices.ContainsFunc(v.Parts, func(part *Value) bool { return part.Kind == value.Literal })
	case value.Ref:
		return m.objectTruth(v.Obj)
	case value.Union:
		for _, choice := range v.Parts {
			hold, fail := m.Truth(choice)
			canHold, canFail = canHold || hold, canFail || fail
		}
		return canHold, canFail
	default:
		return true, !value.IsObject(v) && (!v.Truth || v.HasArgument())
	}
}

func (m *Machine) objectTruth(o *value.Object) (canHold, canFail bool) {
	if !m.Traits().EmptyIsFalse || o.Kind != value.List && o.Kind != value.Dict {
		return true, false
	}
	if n, exact := m.size(o); exact {
		return n > 0, n == 0
	}
	return true, o.Kind == value.Dict || o.Certain() == 0
}

// outcome returns what follows from a value being true, or false.
func (m *Machine) outcome(v *Value, holds bool) value.Outcome {
	if !m.run.handler {
		return value.Outcome{}
	}
	var met value.Outcome
	first := true
	for _, choice := range v.Choices() {
		if canHold, canFail := m.Truth(choice); holds && !canHold || !holds && !canFail {
			continue
		}
		if !holds && (isTruthy(choice) || isMessage(choice)) && slices.ContainsFunc(v.Parts, hasProof) {
			continue
		}
		one := choice.Proof.Of(holds)
		switch {
		case choice.Kind == value.Ref && (m.Traits().EmptyIsFalse || choice.Obj.Kind != value.List && choice.Proof == nil):
			one = one.And(choice.Obj.Proof.Of(holds))
		case len(choice.Taints) == 0 || choice.Proof != nil:
		case holds:
			one.Facts = guard.IfPresent(choice, v.Kind == value.Union)
		case choice.Kind == value.Unknown:
			one.Facts = guard.IfEmpty(choice)
		}
		if first {
			met, first = one, false
		} else {
			met = met.Meet(one)
		}
	}
	if v.Kind == value.Union && v.Proof != nil {
		met.Facts = met.Facts.And(v.Proof.Of(holds).Facts)
	}
	// In `x || default`, a choice that is absent says as much about x as x being empty.
	if !holds && v.Kind == value.Union && !slices.ContainsFunc(v.Parts, func(choice *Value) bool { return choice.Absence == value.IsFalsy }) {
		if present := v.Present(); present != nil && value.IsPlainArgument(present) {
			met.Facts = met.Facts.And(guard.IfEmpty(present))
		}
	}
	if stance, ok := m.stance(v, holds); ok && m.run.handler {
		met.Facts = met.Facts.And(m.facts.And(met.Facts).Under(stance))
	}
	return met
}

// settleTest goes back to the facts from before a test was worked out. What
// it found is in its result, and its having failed on some path is no bypass.
func (m *Machine) settleTest(result *Value, before *value.Facts) {
	if m.facts != before && m.isTest(result) && !m.facts.HasNewCheck(before) {
		m.facts = before
	}
}

// isTest reports whether a value, which may be nil, can go either way and proves something when it does.
func (m *Machine) isTest(v *Value) bool {
	if !slices.ContainsFunc(v.Choices(), hasProof) {
		return false
	}
	canHold, canFail := m.Truth(v)
	return canHold && canFail
}

// isMessage reports whether a value is JSON or an exception's text, which is never empty.
func isMessage(v *Value) bool {
	return v.Kind == value.Unknown && v.Hint != value.ABool && (value.IsJSON(v) || value.HasOrigin(v, model.FromError))
}

func hasProof(v *Value) bool { return v.Proof != nil }

// stance says how one outcome of a test depends on the operator's settings.
func (m *Machine) stance(test *Value, holds bool) (value.Stance, bool) {
	if slices.ContainsFunc(test.Taints, func(t *value.Taint) bool { return t.Source.IsArgument() }) {
		return 0, false
	}
	if value.IsSwitch(test) {
		usual := test.Usual.Or(value.False)
		if usuallyHolds, _ := m.Truth(usual); usuallyHolds != holds {
			return value.OptedOut, true
		}
		return value.SwitchedOff, true
	}
	return value.Unconfigured, !holds && test.Hint != value.ABool && value.IsConfigured(test)
}

// Not returns the negation of a value.
func (m *Machine) Not(v *Value) *Value {
	result := m.ToBool(v).Copy()
	result.Truth = result.Kind == value.Bool && !result.Truth
	if result.Proof != nil {
		result.Proof = &value.Proof{True: result.Proof.False, False: result.Proof.True}
	}
	if result.Usual != nil {
		result.Usual = value.OfBool(!result.Usual.Truth)
	}
	return result
}

// ToBool returns a value's truth as a value.
func (m *Machine) ToBool(v *Value) *Value {
	if v.Kind == value.Bool || v.Kind == value.Unknown && v.Hint == value.ABool {
		return v
	}
	canHold, canFail := m.Truth(v)
	var proof *value.Proof
	if m.run.handler {
		if p := (value.Proof{True: m.outcome(v, true), False: m.outcome(v, false)}); p.True.Facts != nil || p.False.Facts != nil || p.True.Matches != nil {
			proof = &p
		}
	}
	if canHold != canFail {
		return &Value{Kind: value.Bool, Truth: canHold, Proof: proof}
	}
	return value.Verdict(proof, v)
}

// narrow returns the choices of v that have the given truth. An unknown one keeps that in its Truth.
func (m *Machine) narrow(v *Value, holds bool) *Value {
	return v.Map(func(choice *Value) *Value {
		canHold, canFail := m.Truth(choice)
		switch {
		case holds && !canHold, !holds && !canFail:
			return nil
		case choice.Kind == value.Unknown && (choice.Hint == value.ABool || choice.Proof != nil && (choice.Made == nil || value.IsMeasure(choice))):
			return &Value{Kind: value.Bool, Truth: holds, Taints: value.Shadows(choice.Taints)}
		case choice.Kind == value.None && holds:
			return nil
		case !holds && choice.Kind != value.Bool && choice.Kind != value.Number && choice.Kind != value.Literal:
			return value.Falsy
		case holds && canFail && choice.Kind == value.Unknown && m.run.handler:
			choice = choice.Copy()
			choice.Truth = true
		}
		return choice
	})
}
