package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A formula stands for a costly function that only turns data into data, such
// as a Markdown converter: its result is made of its arguments. It is adopted
// once many calls, the last with the constants blurred, have done nothing else.
type formula struct {
	// acts is set for good once a call has recorded, checked, changed or thrown
	// anything, or returned more than data.
	acts bool
	// spent counts the steps of the calls that did not.
	spent int
	// adopted holds the result's own origins and type, for calls without and with an argument in them.
	adopted [2]*Value
	// passes is set where the result holds the arguments, and does not only depend on them.
	passes bool
}

// The steps after which a formula is tried: of all calls, and of the dearest.
const formulaTotal, formulaMaxSteps = 4000, 400

func (c *cost) wantsFormula() bool {
	return !c.acts && c.spent > formulaTotal && c.maxSteps > formulaMaxSteps && c.adopted[1] == nil
}

// dataOf returns the origins in a call's arguments, and whether the arguments are only data.
func dataOf(c ownCall) (taints []*value.Taint, plain bool) {
	given := c.args.Values()
	if slices.ContainsFunc(given, func(v *Value) bool { return !isData(v) }) {
		return nil, false
	}
	return value.DeepTaints(given...), true
}

func isData(v *Value) bool {
	return !slices.ContainsFunc(v.Choices(), func(choice *Value) bool {
		return choice.Kind == value.Ref && !choice.Obj.IsPlain(2) || choice.IsLibrary() && value.IsObject(choice) || choice.Proof != nil
	})
}

func hasDirect(taints []*value.Taint) int {
	return int(oneIf(slices.ContainsFunc(taints, (*value.Taint).Direct)))
}

// byFormula returns the result of a call that need not be made, or nil.
func (m *Machine) byFormula(notes *functionNotes, c ownCall) *Value {
	if notes.acts || notes.adopted == [2]*Value{} {
		return nil
	}
	taints, plain := dataOf(c)
	own := notes.adopted[hasDirect(taints)]
	if !plain || own == nil {
		return nil
	}
	given := value.Derive(value.Anything, value.Uncertain, c.args.Values()...)
	if hasDirect(taints) == 1 && !notes.passes {
		given = given.Retaint(func(t *value.Taint) *value.Taint {
			if t.Direct() {
				return value.Shadows([]*value.Taint{t})[0]
			}
			return t
		})
	}
	return value.Derive(own.Hint, 0, own, given)
}

// learnFormula takes in a call that did not act.
func (notes *functionNotes) learnFormula(c ownCall, result *Value, steps int, coarse bool) {
	if notes.spent += steps; !coarse || steps <= cheapCall || !notes.wantsFormula() {
		return
	}
	given, plain := dataOf(c)
	made := value.DeepTaints(result)
	// The place of an argument in a text, and what was done to make it safe, must not be lost.
	const shapeless = 8 * formulaMaxSteps
	shaped := slices.ContainsFunc(made, func(t *value.Taint) bool {
		return t.Direct() && notes.maxSteps < shapeless
	})
	if notes.acts = !plain || !isData(result) || shaped; notes.acts {
		return
	}
	own := &Value{Taints: slices.DeleteFunc(slices.Clone(made), func(t *value.Taint) bool {
		return t.Source.IsArgument() || slices.ContainsFunc(given, func(known *value.Taint) bool { return known.Source == t.Source })
	})}
	if result.IsText() {
		own.Hint = value.AString
	}
	notes.adopted[0] = own
	if hasDirect(given) == 1 {
		notes.adopted[1], notes.passes = own, hasDirect(made) == 1
	}
}
