package interp

import (
	"math"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func (m *Machine) evalUnary(e *ir.Unary) *Value {
	v := m.eval(e.X)
	switch {
	case e.Op == ir.Not:
		return m.not(v)
	case e.Op == ir.TypeOf:
		return m.typeOf(v, m.span(e.Pos))
	case e.Op == ir.Negate && v.Kind == value.Number:
		return value.OfNumber(-v.Num)
	case e.Op == ir.ToNumber && v.Kind == value.Number:
		return v
	}
	return number(v)
}

func (m *Machine) typeOf(v *Value, span model.Span) *Value {
	return v.Map(func(choice *Value) *Value {
		name := "object"
		switch {
		case choice.Kind == value.Unknown || choice.Absence == value.IsUnset:
			return viewed(markTested(choice), value.AString, value.TypeName, value.Indirect)
		case choice.Kind == value.None && choice.Absence != value.IsNull:
			name = "undefined"
		case choice.Kind == value.Bool:
			name = "boolean"
		case choice.Kind == value.Number:
			name = "number"
		case choice.IsText() && choice.Name == nil:
			name = "string"
		case choice.Is(value.Function) || choice.Is(value.Class):
			name = "function"
		}
		return value.OfString(name, span)
	})
}

func markTested(v *Value) *Value {
	for _, t := range v.Taints {
		t.Source.Tested = true
	}
	return v
}

// viewed returns an unknown value that is a view of the sources in v.
func viewed(v *Value, hint value.Hint, view value.View, marks value.Marks) *Value {
	taints, _ := value.MapTaints(v.Taints, func(t *value.Taint) *value.Taint { return t.As(view, marks) })
	return &Value{Hint: hint, Taints: taints}
}

// number returns a number computed from the values. It can still be too large.
func number(from ...*Value) *Value {
	return assure(value.Derive(value.ANumber, 0, from...), numeric)
}

// assure returns v with an assurance added to each argument in it.
func assure(v *Value, assurance value.Assurance) *Value {
	return v.Retaint(func(t *value.Taint) *value.Taint {
		if !t.Source.IsArgument() || t.Implies(assurance) {
			return t
		}
		t = t.Copy()
		t.Assurance = t.And(assurance)
		return t
	})
}

func (m *Machine) evalBinary(e *ir.Binary) *Value {
	if e.Op == ir.And || e.Op == ir.Or || e.Op == ir.Coalesce {
		before := m.facts
		result := m.evalLogical(e)
		m.settleTest(result, before)
		return result
	}
	x, y, span := m.eval(e.X), m.eval(e.Y), m.span(e.Pos)
	m.runOperator(e.Op, x, y, span)
	switch e.Op {
	case ir.Add:
		return m.add(x, y, span)
	case ir.Equal:
		return m.equal(x, y, span)
	case ir.In:
		return m.contains(y, x, span)
	case ir.InstanceOf:
		return m.instanceTest(x, y, span)
	case ir.Less, ir.LessEqual:
		return m.less(x, y, e.Op == ir.LessEqual, span)
	case ir.Greater, ir.GreaterEqual:
		return m.less(y, x, e.Op == ir.GreaterEqual, span)
	default:
	}
	if x.Kind == value.Number && y.Kind == value.Number {
		return arithmetic(e.Op, x.Num, y.Num)
	}
	if m.Python() {
		if result := m.overloaded(e.Op, x, y, span); result != nil {
			return result
		}
	}
	return number(x, y)
}

func arithmetic(op ir.Op, x, y float64) *Value {
	switch {
	case op == ir.Subtract:
		return value.OfNumber(x - y)
	case op == ir.Multiply:
		return value.OfNumber(x * y)
	case op == ir.Divide && y != 0:
		return value.OfNumber(x / y)
	case op == ir.Modulo && y > 0 && x >= 0:
		return value.OfNumber(math.Mod(x, y))
	case op == ir.Power:
		return value.OfNumber(math.Pow(x, y))
	}
	return value.AnyNumber
}

// overloaded applies the meanings that Python gives operators on other things than numbers.
func (m *Machine) overloaded(op ir.Op, x, y *Value, span model.Span) *Value {
	isNumber := func(v *Value) bool { return v.Kind == value.Number || v.Hint == value.ANumber }
	switch {
	case op == ir.Modulo && x.IsText():
		return x.Map(func(format *Value) *Value { return m.percentFormat(format, y, span) })
	case op == ir.Divide && !isNumber(y) && (isPathObject(x) || isPathObject(y) || y.IsText()):
		return m.asPathObject(m.joinPath(span, true, x, y))
	case op == ir.Multiply && (x.IsText() || x.Is(value.List)):
		m.repetition(y, span)
		return value.Derive(x.Hint, 0, x)
	case op == ir.BitOr && x.Is(value.Dict):
		both := m.NewObject(value.Dict, span)
		m.copyFields(both, x)
		m.copyFields(both, y)
		return both.Value()
	case op == ir.BitOr && x.Is(value.List):
		return m.add(x, y, span)
	case op == ir.BitOr && (x.IsLibrary() || x.Is(value.Class) || y.Kind == value.None):
		union := m.library(m.Name("typing.Union"))
		return &Value{Name: union.Name, Made: &value.Made{From: union, Args: value.Positional(x, y), Span: span, Subscript: true}}
	case x.Is(value.List):
		return m.sift(x, y, op != ir.Subtract, span)
	}
	return nil
}

// repetition records a string or list being multiplied, as an allocation.
func (m *Machine) repetition(count *Value, span model.Span) {
	const huge = 500 << 20
	if count.Kind == value.Number && count.Num >= huge && m.run.handler {
		m.RecordCall(&Site{Name: m.Name("operator.mul"), Args: value.Positional(count), Span: span}, "hoard")
	}
	if count.HasArgument() {
		site := &Site{Name: m.Name("operator.mul"), Args: value.Positional(count), Span: span}
		m.recordSink(&recording{site: site}, model.ClassSize, count)
	}
}

func (m *Machine) add(x, y *Value, span model.Span) *Value {
	isList := func(v *Value) bool { return v.Is(value.List) }
	isText := (*Value).IsText
	isNumber := func(v *Value) bool { return v.Kind == value.Number || v.Hint == value.ANumber }
	either := func(test func(*Value) bool) bool {
		return slices.ContainsFunc(x.Choices(), test) || slices.ContainsFunc(y.Choices(), test)
	}
	switch {
	case x.Kind == value.Number && y.Kind == value.Number:
		return value.OfNumber(x.Num + y.Num)
	case m.Python() && either(isList):
		both := m.NewObject(value.List, span)
		m.extend(both, x)
		m.extend(both, y)
		return both.Value()
	case !either(isText) && either(isNumber):
		return number(x, y)
	}
	return m.splice(span, x, y)
}

func (m *Machine) evalLogical(e *ir.Binary) *Value {
	x := m.eval(e.X)
	if !m.run.handler {
		m.noteSkippedOperand(e, x)
	}
	right := func() *Value { return m.eval(e.Y) }
	span := m.span(e.X.Range())
	if e.Op == ir.And {
		return m.combined(x, m.branch(x, span, right, func() *Value { return m.narrow(x, false) }), false)
	}
	test, left := x, func() *Value { return m.narrow(x, true) }
	if e.Op == ir.Coalesce {
		test, left = m.not(m.equal(x, value.Null, span)), x.Present
	}
	// A setting with a fallback is one value, whose default is the fallback.
	if x.Kind == value.Unknown && (x.Hint != value.ABool || e.Op == ir.Coalesce) && isSetting(x) && !x.HasArgument() {
		return m.usually(x, m.perhaps(right).Or(value.Any))
	}
	return m.combined(x, m.branch(test, span, left, right), true)
}

// combined keeps the default of "x and y" or "x or y" where x, a switch, decides it.
func (m *Machine) combined(x, result *Value, decisive bool) *Value {
	if result == nil || !isSwitch(x) || x.Usual.Truth != decisive || result.HasArgument() {
		return result
	}
	flag := m.toBool(result).Copy()
	if flag.Kind == value.Unknown {
		flag.Usual = x.Usual
	}
	return flag
}

// usually returns an unknown value that is fallback unless the operator sets it.
func (m *Machine) usually(setting, fallback *Value) *Value {
	if !setting.Usual.Absent() {
		if usuallySet, _ := m.truth(setting.Usual); usuallySet {
			return setting
		}
	}
	usual := fallback.Typical()
	if usual == nil && fallback.Kind == value.Concat && !fallback.HasArgument() {
		usual = fallback
	}
	if usual == nil {
		return value.Join(setting, fallback)
	}
	result := &Value{Taints: value.MergeTaints(setting.Taints, fallback.Taints), Usual: usual}
	if usual.Kind == value.Bool {
		result.Hint = value.ABool
	}
	return result
}

// pairwise applies a test to each pair of choices, and joins the verdicts.
func (m *Machine) pairwise(x, y *Value, test func(x, y *Value) *Value) *Value {
	m.steps += len(x.Parts) * len(y.Parts)
	return x.Map(func(a *Value) *Value {
		return y.Map(func(b *Value) *Value {
			result := test(a, b)
			if a.Kind != value.Unknown && a.Proof != nil && result.Kind == value.Bool {
				// A sealed None or flag passes on why it was set.
				known := a.Proof.Of(a.Truth)
				result = &Value{Kind: value.Bool, Truth: result.Truth, Taints: a.Taints, Proof: &value.Proof{True: known, False: known}}
			}
			return result
		})
	})
}

// same reports whether two values are equal, and whether that is certain.
func same(x, y *Value) (equal, certain bool) {
	if x.Kind > y.Kind {
		x, y = y, x
	}
	switch {
	case x.Absence == value.IsUnset || y.Absence == value.IsUnset:
		return false, false
	case x.Kind == value.Unknown && y.Kind == value.None:
		return false, isObject(x) || x.Hint == value.ABool && x.Usual == nil
	case x.Kind == value.Unknown || y.Kind == value.Union:
		return false, false
	case y.Kind == value.Concat && x.Kind == value.Literal:
		start, known := y.Parts[0].Str()
		return false, known && !strings.HasPrefix(x.Text.Value, start)
	case x.Kind == value.Bool && y.Kind == value.Number && y.Num == step(x.Truth):
		return false, false // True == 1
	case x.Kind != y.Kind:
		// True equals 1 in both languages, and so does "1" in JavaScript's loose test.
		mayConvert := x.Kind == value.Bool && y.Kind == value.Number || x.Kind == value.Number && y.Kind == value.Literal && toNumber(y.Text.Value).Num == x.Num
		return false, !mayConvert
	case x.Kind == value.Number && math.Abs(x.Num) >= 1<<53:
		return false, false // Python's integers are exact where a float is not
	case x.Kind == value.Ref:
		return x.Obj == y.Obj, x.Obj == y.Obj || x.Obj.Kind != value.List && x.Obj.Kind != value.Dict
	case x.Kind == value.Concat:
		return false, false
	}
	return x.Truth == y.Truth && x.Num == y.Num && (x.Kind != value.Literal || x.Text.Value == y.Text.Value), true
}

func (m *Machine) equal(x, y *Value, span model.Span) *Value {
	m.noteComparison(x, y, span)
	if y.Kind == value.None && x.Kind == value.Union {
		// An argument's default of None says no more than the argument being None.
		if present := x.Present(); present != nil && present.Kind == value.Unknown && present.HasArgument() && !isObject(present) {
			x = present
		}
	}
	if y.Kind == value.None && x.Kind != value.None && m.run.handler && isSetting(x) && !x.HasArgument() {
		return verdict(&value.Proof{True: value.Outcome{Facts: m.facts.Under(value.Unconfigured)}}, x)
	}
	if text, _ := y.Str(); text == "/" && m.run.handler && !x.IsConstant() && isSetting(x) && !x.HasArgument() {
		// An operator whose root is the whole file system has opted out.
		return verdict(&value.Proof{True: value.Outcome{Facts: m.facts.Under(value.OptedOut)}}, x)
	}
	return m.pairwise(x, y, func(a, b *Value) *Value {
		if equal, certain := same(a, b); certain {
			return value.OfBool(equal)
		}
		if len(a.Taints) == 0 || b.HasArgument() && !a.HasArgument() {
			a, b = b, a
		}
		if a.Kind == value.Unknown && a.Hint == value.ABool && b.Kind == value.Bool {
			return m.when(b.Truth, a)
		}
		if a.Kind == value.Unknown && a.Proof != nil && a.Hint == value.Anything && b.Kind == value.None {
			return m.not(a) // a match, or what a table or search gave
		}
		if result := m.positionTest(a, b).Or(m.positionTest(b, a)); result != nil {
			return result
		}
		return m.withDefault(verdict(m.equality(a, b, span), a, b), a, b, func(a, b *Value) *Value { return m.equal(a, b, span) })
	})
}

// when returns a verdict as it is, or negated.
func (m *Machine) when(truth bool, v *Value) *Value {
	if truth {
		return v
	}
	return m.not(v)
}

// withDefault gives a verdict on a setting the outcome that it has by default.
func (m *Machine) withDefault(result, x, y *Value, test func(x, y *Value) *Value) *Value {
	if x.Usual == nil || result.Kind != value.Unknown {
		return result
	}
	if usual := test(x.Usual, y.Typical().Or(y)); usual.Kind == value.Bool {
		result = result.Copy()
		result.Usual = usual
	}
	return result
}

// less is x < y, or x <= y.
func (m *Machine) less(x, y *Value, orEqual bool, span model.Span) *Value {
	if x.Kind == value.Number && y.Kind == value.Number {
		return value.OfBool(x.Num < y.Num || orEqual && x.Num == y.Num)
	}
	if orEqual && x.Is(value.List) && y.Is(value.List) {
		return m.not(m.sift(x, y, false, span))
	}
	// A length or a position compared with zero is a test for emptiness or presence.
	if n, ok := x.Int(); ok && isMeasure(y) && float64(n)+step(!orEqual) == y.Num {
		return m.toBool(y)
	}
	if n, ok := y.Int(); ok && isMeasure(x) && float64(n)+step(orEqual) == x.Num {
		return m.not(x)
	}
	result := verdict(m.ordering(x, y, span), x, y)
	if len(result.Taints) > 0 {
		// A loop's bound keeps its marks, so that a size is told from a length.
		result.Taints = value.MergeTaints(x.Taints, y.Taints)
	}
	return result
}

func step(taken bool) float64 {
	if taken {
		return 1
	}
	return 0
}

// measure returns an unknown length or position. Its truth is that of present,
// and least is its smallest value where present is true.
func measure(present *Value, least float64, taints []*value.Taint) *Value {
	return &Value{Hint: value.ANumber, Num: least, Taints: taints, Proof: present.Proof}
}

func isMeasure(v *Value) bool {
	return v.Kind == value.Unknown && v.Hint == value.ANumber && v.Proof != nil
}

// positionTest turns "length == 0" and "position == -1" into tests of absence, and "position == 0" into one of the start.
func (m *Machine) positionTest(v, n *Value) *Value {
	if n.Kind == value.Number && isMeasure(v) && n.Num == v.Num-1 {
		return m.not(v)
	}
	if n.Kind == value.Number && n.Num == 0 && isMeasure(v) && v.Made != nil {
		return m.testEnd(&method{v.Made.From, "startsWith", v.Made.Args, v.Made.Span})
	}
	return nil
}
