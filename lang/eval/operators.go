package eval

import (
	"math"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Scan charges for going through a constant text.
func (m *Machine) Scan(v *Value) {
	const bytesPerStep = 128
	if v.Kind == value.Literal {
		m.steps += len(v.Text.Value) / bytesPerStep
	}
}

func (m *Machine) evalUnary(e *ir.Unary) *Value {
	v := m.eval(e.X)
	switch {
	case e.Op == ir.Not:
		return m.Not(v)
	case e.Op == ir.TypeOf:
		return m.Language().Operator(m, e.Op, v, nil, m.Span(e.Pos))
	case e.Op == ir.Negate && v.Kind == value.Number:
		return value.OfNumber(-v.Num)
	case e.Op == ir.ToNumber && v.Kind == value.Number:
		return v
	}
	return guard.AsNumber(v)
}

func (m *Machine) evalBinary(e *ir.Binary) *Value {
	if e.Op == ir.And || e.Op == ir.Or || e.Op == ir.Coalesce {
		before := m.facts
		result := m.evalLogical(e)
		m.settleTest(result, before)
		return result
	}
	x, y, span := m.eval(e.X), m.eval(e.Y), m.Span(e.Pos)
	m.runOperator(e.Op, x, y, span)
	switch e.Op {
	case ir.Add:
		return m.add(x, y, span)
	case ir.Equal:
		return m.Equal(x, y, span)
	case ir.In:
		return m.Contains(y, x, span)
	case ir.InstanceOf:
		return m.InstanceTest(x, y, span)
	case ir.Less, ir.LessEqual:
		return m.less(x, y, e.Op == ir.LessEqual, span)
	case ir.Greater, ir.GreaterEqual:
		return m.less(y, x, e.Op == ir.GreaterEqual, span)
	default:
	}
	if x.Kind == value.Number && y.Kind == value.Number {
		return arithmetic(e.Op, x.Num, y.Num)
	}
	if result := m.Language().Operator(m, e.Op, x, y, span); result != nil {
		return result
	}
	return guard.AsNumber(x, y)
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

// Repetition records a string or list being multiplied, as an allocation.
func (m *Machine) Repetition(count *Value, span model.Span) {
	const huge = 500 << 20
	if count.Kind == value.Number && count.Num >= huge && m.run.handler {
		m.Ledger.Call(&value.Site{Name: m.Name("operator.mul"), Args: value.Positional(count), Span: span}, "hoard")
	}
	if count.HasArgument() {
		site := &value.Site{Name: m.Name("operator.mul"), Args: value.Positional(count), Span: span}
		m.Ledger.Sink(&ledger.Recording{Site: site}, model.ClassSize, count)
	}
}

func (m *Machine) add(x, y *Value, span model.Span) *Value {
	if sum := m.Language().Operator(m, ir.Add, x, y, span); sum != nil {
		return sum
	}
	isText := (*Value).IsText
	isNumber := func(v *Value) bool { return v.Kind == value.Number || v.Hint == value.ANumber }
	either := func(test func(*Value) bool) bool {
		return slices.ContainsFunc(x.Choices(), test) || slices.ContainsFunc(y.Choices(), test)
	}
	switch {
	case x.Kind == value.Number && y.Kind == value.Number:
		return value.OfNumber(x.Num + y.Num)
	case !either(isText) && either(isNumber):
		return guard.AsNumber(x, y)
	}
	return m.Splice(span, x, y)
}

func (m *Machine) evalLogical(e *ir.Binary) *Value {
	x := m.eval(e.X)
	if !m.run.handler {
		m.noteSkippedOperand(e, x)
	}
	right := func() *Value { return m.eval(e.Y) }
	span := m.Span(e.X.Range())
	if e.Op == ir.And {
		return m.combined(x, m.Branch(x, span, right, func() *Value { return m.narrow(x, false) }), false)
	}
	test, left := x, func() *Value { return m.narrow(x, true) }
	if e.Op == ir.Coalesce {
		test, left = m.Not(m.Equal(x, value.Null, span)), x.Present
	}
	// A setting with a fallback is one value, whose default is the fallback.
	if x.Kind == value.Unknown && (x.Hint != value.ABool || e.Op == ir.Coalesce) && value.IsSetting(x) && !x.HasArgument() {
		return m.WithFallback(x, m.Optionally(right).Or(value.Any))
	}
	return m.combined(x, m.Branch(test, span, left, right), true)
}

// combined keeps the default of "x and y" or "x or y" where x, a switch, decides it.
func (m *Machine) combined(x, result *Value, decisive bool) *Value {
	if result == nil || !value.IsSwitch(x) || x.Usual.Truth != decisive || result.HasArgument() {
		return result
	}
	flag := m.ToBool(result).Copy()
	if flag.Kind == value.Unknown {
		flag.Usual = x.Usual
	}
	return flag
}

// WithFallback returns an unknown value that is fallback unless the operator sets it.
func (m *Machine) WithFallback(setting, fallback *Value) *Value {
	if !setting.Usual.Absent() {
		if usuallySet, _ := m.Truth(setting.Usual); usuallySet {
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
		return false, value.IsObject(x) || x.Hint == value.ABool && x.Usual == nil
	case x.Kind == value.Unknown || y.Kind == value.Union:
		return false, false
	case y.Kind == value.Concat && x.Kind == value.Literal:
		start, known := y.Parts[0].Str()
		return false, known && !strings.HasPrefix(x.Text.Value, start)
	case x.Kind == value.Bool && y.Kind == value.Number && y.Num == oneIf(x.Truth):
		return false, false // True == 1
	case x.Kind != y.Kind:
		// True may equal 1, and so may "1" in a loose test.
		mayConvert := x.Kind == value.Bool && y.Kind == value.Number || x.Kind == value.Number && y.Kind == value.Literal && value.ParseNumber(y.Text.Value).Num == x.Num
		return false, !mayConvert
	case x.Kind == value.Number && math.Abs(x.Num) >= 1<<53:
		return false, false // a language's integers may be exact where a float is not
	case x.Kind == value.Ref:
		return x.Obj == y.Obj, x.Obj == y.Obj || x.Obj.Kind != value.List && x.Obj.Kind != value.Dict
	case x.Kind == value.Concat:
		return false, false
	}
	return x.Truth == y.Truth && x.Num == y.Num && (x.Kind != value.Literal || x.Text.Value == y.Text.Value), true
}

// Equal is x == y, with what each outcome proves.
func (m *Machine) Equal(x, y *Value, span model.Span) *Value {
	m.noteComparison(x, y, span)
	if y.Kind == value.None && x.Kind == value.Union {
		// An argument's default of None says no more than the argument being None.
		if present := x.Present(); present != nil && present.Kind == value.Unknown && present.HasArgument() && !value.IsObject(present) {
			x = present
		}
	}
	if y.Kind == value.None && x.Kind != value.None && m.run.handler && value.IsSetting(x) && !x.HasArgument() {
		return value.Verdict(&value.Proof{True: value.Outcome{Facts: m.facts.Under(value.Unconfigured)}}, x)
	}
	if text, _ := y.Str(); text == "/" && m.run.handler && !x.IsConstant() && value.IsSetting(x) && !x.HasArgument() {
		// An operator whose root is the whole file system has opted out.
		return value.Verdict(&value.Proof{True: value.Outcome{Facts: m.facts.Under(value.OptedOut)}}, x)
	}
	return m.pairwise(x, y, func(a, b *Value) *Value {
		if equal, certain := same(a, b); certain {
			return value.OfBool(equal)
		}
		if len(a.Taints) == 0 || b.HasArgument() && !a.HasArgument() {
			a, b = b, a
		}
		if a.Kind == value.Unknown && a.Hint == value.ABool && b.Kind == value.Bool {
			return m.NegatedUnless(b.Truth, a)
		}
		if a.Kind == value.Unknown && a.Proof != nil && a.Hint == value.Anything && b.Kind == value.None {
			return m.Not(a) // a match, or what a table or search gave
		}
		if result := m.positionTest(a, b).Or(m.positionTest(b, a)); result != nil {
			return result
		}
		var proof *value.Proof
		if a.Is(value.List) && b.Is(value.List) {
			proof = m.sameItems(a.Obj.Items, b.Obj.Items, span)
		} else {
			proof = m.Prover().Equality(a, b, span)
		}
		return m.withDefault(value.Verdict(proof, a, b), a, b, func(a, b *Value) *Value { return m.Equal(a, b, span) })
	})
}

// NegatedUnless returns a verdict as it is, or negated.
func (m *Machine) NegatedUnless(truth bool, v *Value) *Value {
	if truth {
		return v
	}
	return m.Not(v)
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
		if subset := m.Language().Operator(m, ir.LessEqual, x, y, span); subset != nil {
			return subset
		}
	}
	if x.Kind == value.Number && y.Kind == value.Union && slices.ContainsFunc(y.Parts, isTruthy) {
		return y.Map(func(size *Value) *Value { return m.less(x, size, orEqual, span) })
	}
	// A length or a position compared with zero is a test for emptiness or presence.
	if n, ok := x.Int(); ok && value.IsMeasure(y) && float64(n)+oneIf(!orEqual) == y.Num {
		return m.ToBool(y)
	}
	if n, ok := y.Int(); ok && value.IsMeasure(x) && float64(n)+oneIf(orEqual) == x.Num {
		return m.Not(x)
	}
	result := value.Verdict(m.Prover().Ordering(x, y, span), x, y)
	if len(result.Taints) > 0 {
		// A loop's bound keeps its marks, so that a size is told from a length.
		result.Taints = value.MergeTaints(x.Taints, y.Taints)
	}
	return result
}

func oneIf(taken bool) float64 {
	if taken {
		return 1
	}
	return 0
}

// positionTest turns "length == 0" and "position == -1" into tests of absence, and "position == 0" into one of the start.
func (m *Machine) positionTest(v, n *Value) *Value {
	if n.Kind == value.Number && value.IsMeasure(v) && n.Num == v.Num-1 {
		return m.Not(v)
	}
	if n.Kind == value.Number && n.Num == 0 && value.IsMeasure(v) && v.Made != nil {
		return m.TestEnd(&Method{v.Made.From, "startsWith", v.Made.Args, v.Made.Span})
	}
	return nil
}
