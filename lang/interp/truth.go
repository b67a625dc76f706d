package interp

import (
	"slices"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// truth reports whether a value can be true, and whether it can be false.
func (m *Machine) truth(v *Value) (canHold, canFail bool) {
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
			hold, fail := m.truth(choice)
			canHold, canFail = canHold || hold, canFail || fail
		}
		return canHold, canFail
	default:
		return true, !isObject(v)
	}
}

func (m *Machine) objectTruth(o *value.Object) (canHold, canFail bool) {
	if !m.Python() || o.Kind != value.List && o.Kind != value.Dict {
		return true, false
	}
	if n, exact := m.size(o); exact {
		return n > 0, n == 0
	}
	return true, o.Kind == value.Dict || o.Certain() == 0
}

// isObject reports whether an unknown value is certainly an object: a library's
// module, or what one of its classes made.
func isObject(v *Value) bool {
	if v.Hint == value.AnObject {
		return true
	}
	if !v.IsLibrary() || !v.Name.Imported || len(v.Taints) > 0 && !v.Name.Called {
		return false
	}
	return v.Made == nil || v.Name.Called && startsUpper(v.Name.Last)
}

func startsUpper(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// outcome returns what follows from a value being true, or false.
func (m *Machine) outcome(v *Value, holds bool) value.Outcome {
	if !m.run.handler {
		return value.Outcome{}
	}
	var met value.Outcome
	first := true
	for _, choice := range v.Choices() {
		if canHold, canFail := m.truth(choice); holds && !canHold || !holds && !canFail {
			continue
		}
		if !holds && (isTruthy(choice) || isMessage(choice)) && slices.ContainsFunc(v.Parts, hasProof) {
			continue
		}
		one := choice.Proof.Of(holds)
		switch {
		case choice.Kind == value.Ref && (m.Python() || choice.Obj.Kind != value.List && choice.Proof == nil):
			one = choice.Obj.Proof.Of(holds)
		case len(choice.Taints) == 0 || choice.Proof != nil:
		case holds:
			one.Facts = presence(choice, v.Kind == value.Union)
		case choice.Kind == value.Unknown:
			one.Facts = m.emptiness(choice)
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
		if present := v.Present(); present != nil && isPlainArgument(present) {
			met.Facts = met.Facts.And(m.emptiness(present))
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
	canHold, canFail := m.truth(v)
	return canHold && canFail
}

// isMessage reports whether a value is JSON or an exception's text, which is never empty.
func isMessage(v *Value) bool {
	return v.Kind == value.Unknown && v.Hint != value.ABool && (isJSON(v) || hasOrigin(v, model.FromError))
}

func hasProof(v *Value) bool { return v.Proof != nil }

// isPlainArgument reports whether a value is one argument, as it was given.
func isPlainArgument(v *Value) bool {
	return v.Kind == value.Unknown && v.Proof == nil && len(v.Taints) == 1 && v.Taints[0].View == value.Whole && v.Taints[0].Tried == 0
}

// holdsAll reports whether a value is known to hold all of the source, so that a test of the one is a test of the other.
func holdsAll(t *value.Taint) bool {
	return t.View <= value.Derived && t.Marks&(value.Indirect|value.Uncertain) == 0
}

// emptiness is what follows from an argument being empty or absent.
func (m *Machine) emptiness(v *Value) *value.Facts {
	if len(v.Taints) == 1 && isAllArguments(v.Taints[0]) && holdsAll(v.Taints[0]) {
		return (*value.Facts)(nil).Add(v.Taints[0].Source, value.Harmless)
	}
	return prove(v, func(t *value.Taint) value.Assurance {
		switch {
		case holdsAll(t), t.View == value.Length:
			return value.Harmless
		case t.View == value.Address:
			return value.Assurance{Lacks: value.PrivateAddress}
		case t.View == value.Host:
			return value.Assurance{Lacks: value.OwnScheme | value.OwnHost}
		}
		return none
	})
}

// presence is what follows from there being a value. Where there might have been
// none, it is the result of a validator, whose checks then hold of what it was given.
func presence(v *Value, optional bool) *value.Facts {
	return prove(v, func(t *value.Taint) value.Assurance {
		switch {
		case t.View == value.Listing:
			return value.Assurance{Safe: model.ClassSQL}
		case optional && t.Tried&t.Safe != 0:
			return value.Assurance{Safe: t.Tried & t.Safe, Check: t.Check}
		}
		return none
	})
}

// stance says how one outcome of a test depends on the operator's settings.
func (m *Machine) stance(test *Value, holds bool) (value.Stance, bool) {
	if slices.ContainsFunc(test.Taints, func(t *value.Taint) bool { return t.Source.IsArgument() }) {
		return 0, false
	}
	if isSwitch(test) {
		usual := test.Usual.Or(value.False)
		if usuallyHolds, _ := m.truth(usual); usuallyHolds != holds {
			return value.OptedOut, true
		}
		return value.SwitchedOff, true
	}
	return value.Unconfigured, !holds && test.Hint != value.ABool && isConfigured(test)
}

func isSwitch(v *Value) bool {
	return v.Kind == value.Unknown && v.Hint == value.ABool && v.Usual != nil && isSetting(v)
}

// isSetting reports whether the operator supplies the value, or may leave it out.
func isSetting(v *Value) bool {
	if slices.ContainsFunc(v.Choices(), func(choice *Value) bool { return choice.Absence == value.IsUnset }) {
		return true
	}
	taints := v.Taints
	if v.Is(value.List) {
		taints = value.DeepTaints(v)
	}
	return slices.ContainsFunc(taints, func(t *value.Taint) bool {
		return t.Source.Origin != nil && t.Source.Origin.Kind == model.FromEnvironment
	})
}

// isConfigured is isSetting, for settings that are read from a file too.
func isConfigured(v *Value) bool {
	return isSetting(v) || hasOrigin(v, model.FromFile) && !slices.ContainsFunc(v.Taints, func(t *value.Taint) bool { return t.Source.IsArgument() })
}

// prove returns the facts that judge finds for the arguments in a value.
func prove(v *Value, judge func(*value.Taint) value.Assurance) *value.Facts {
	var facts *value.Facts
	for _, t := range v.Taints {
		if t.Source.Origin == nil || !t.Source.IsArgument() || t.Marks&value.Indirect != 0 && t.View <= value.Fragment {
			continue
		}
		assurance := judge(t).AsTried()
		if assurance.IsZero() {
			continue
		}
		assurance.Resolved = t.Marks&value.LookedUp != 0 && assurance.Tried == model.ClassURL
		facts = proveOfWhole(facts.Add(t.Source, assurance), t.Source, assurance)
	}
	return facts
}

// wholeOf returns the string from which a piece was cut.
func wholeOf(source *value.Source) *value.Source {
	for source.Piece {
		source = source.Parent
	}
	return source
}

// verdict returns the unknown result of a test of the operands.
func verdict(proof *value.Proof, operands ...*Value) *Value {
	var taints []*value.Taint
	for _, operand := range operands {
		taints = value.MergeTaints(taints, indirect(operand.Taints))
	}
	if len(taints) == 0 && proof == nil {
		return value.AnyBool
	}
	return &Value{Hint: value.ABool, Taints: taints, Proof: proof}
}

// not returns the negation of a value.
func (m *Machine) not(v *Value) *Value {
	result := m.toBool(v).Copy()
	result.Truth = result.Kind == value.Bool && !result.Truth
	if result.Proof != nil {
		result.Proof = &value.Proof{True: result.Proof.False, False: result.Proof.True}
	}
	if result.Usual != nil {
		result.Usual = value.OfBool(!result.Usual.Truth)
	}
	return result
}

// toBool returns a value's truth as a value.
func (m *Machine) toBool(v *Value) *Value {
	if v.Kind == value.Bool || v.Kind == value.Unknown && v.Hint == value.ABool {
		return v
	}
	canHold, canFail := m.truth(v)
	var proof *value.Proof
	if m.run.handler {
		if p := (value.Proof{True: m.outcome(v, true), False: m.outcome(v, false)}); p.True.Facts != nil || p.False.Facts != nil || p.True.Matches != nil {
			proof = &p
		}
	}
	if canHold != canFail {
		return &Value{Kind: value.Bool, Truth: canHold, Proof: proof}
	}
	return verdict(proof, v)
}

// narrow returns the choices of v that have the given truth. An unknown one keeps that in its Truth.
func (m *Machine) narrow(v *Value, holds bool) *Value {
	return v.Map(func(choice *Value) *Value {
		canHold, canFail := m.truth(choice)
		switch {
		case holds && !canHold, !holds && !canFail:
			return nil
		case choice.Kind == value.Unknown && (choice.Hint == value.ABool || choice.Proof != nil && (choice.Made == nil || isMeasure(choice))):
			return &Value{Kind: value.Bool, Truth: holds, Taints: indirect(choice.Taints)}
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
