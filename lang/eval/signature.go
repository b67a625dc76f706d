package eval

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// signatureSeed is random, so that a target cannot make two calls collide.
var signatureSeed = maphash.MakeSeed()

// A signer sums up what a call is given.
type signer struct {
	m   *Machine
	sum uint64
	// exact takes in every field of data. Otherwise data counts by its place in the source and its origins.
	exact bool
	// nodes is how many more values it will look at. It is negative once the sum is known to fall short.
	nodes int
	seen  []*value.Object
}

// signature returns a number that is equal for calls that do the same. For an
// exact one it also reports whether that holds across handlers, which needs a
// call that no argument reaches and that is given no closure of this run.
func (m *Machine) signature(c ownCall, exact bool) (sum uint64, complete bool) {
	const maxNodes = 150
	s := signer{m: m, exact: exact, nodes: maxNodes}
	if exact {
		s.flag(m.tries == 0)
		s.flag(m.inWrapper())
	}
	s.flag(m.Ledger.Muted)
	s.object(c.fn)
	s.value(c.this)
	s.args(c.args)
	m.steps += (maxNodes - s.nodes) / 4
	return s.sum, s.nodes >= 0
}

func (s *signer) number(n uint64) { s.sum = (s.sum<<23 | s.sum>>41 ^ n + 1) * 0x9e3779b97f4a7c15 }

func (s *signer) text(text string) { s.number(maphash.String(signatureSeed, text)) }

func (s *signer) flag(set bool) { s.number(uint64(oneIf(set))) }

// identify takes in an address, which must outlive the sum. The collector gives
// a dead one to something else, and the audit would then differ from run to run.
func identify[T comparable](s *signer, v T) { s.number(maphash.Comparable(signatureSeed, v)) }

// pin identifies a value for a sum that is not exact, and so lasts no longer than one handler or than discovery.
func (s *signer) pin(v *Value) {
	pinned := &s.m.pinned
	if s.m.run.handler {
		pinned = &s.m.run.pinned
	}
	*pinned = append(*pinned, v)
	identify(s, v)
}

// serial takes in the number of an object or a source, and gives it one if it has none yet.
func (s *signer) serial(number *uint32) {
	if *number == 0 {
		s.m.serials++
		*number = s.m.serials
	}
	s.number(uint64(*number) | 1<<63)
}

func (s *signer) args(args value.Args) {
	s.number(uint64(len(args.List)))
	for _, v := range args.List {
		s.value(v)
	}
	for _, keyword := range args.Keywords {
		s.text(keyword.Name)
		s.value(keyword.Value)
	}
	s.value(args.More)
	s.value(args.MoreKeywords)
}

func (s *signer) value(v *Value) {
	if v == nil {
		s.number(math.MaxUint64)
		return
	}
	if s.nodes--; s.nodes < 0 {
		if !s.exact {
			s.pin(v)
		}
		return
	}
	if s.m.mayDefine(v) {
		s.pin(v)
		return
	}
	s.number(uint64(v.Kind)<<24 | uint64(v.Hint)<<16 | uint64(v.Absence)<<8 | uint64(oneIf(v.Truth)))
	switch v.Kind {
	case value.Number:
		s.number(math.Float64bits(v.Num))
	case value.Literal:
		s.text(v.Text.Value)
		s.refuse(s.m.isToolName(v))
	case value.Ref:
		s.object(v.Obj)
	case value.Unknown:
		if v.Name.Resolved() {
			identify(s, v.Name)
		}
		s.value(v.Usual)
	default:
	}
	for _, part := range v.Parts {
		s.value(part)
	}
	if v.Parts == nil {
		s.taints(v.Taints)
	}
	if v.Made != nil && (v.Kind == value.Ref || s.exact && v.IsLibrary()) {
		s.made(v.Made)
	}
}

// refuse makes an exact signature incomplete.
func (s *signer) refuse(refused bool) {
	if refused && s.exact {
		s.nodes = -1
	}
}

func (s *signer) made(made *value.Made) {
	s.value(made.From)
	if made.Call {
		s.args(made.Args)
	}
	if made.Fields != nil {
		s.object(made.Fields)
	}
}

func (s *signer) taints(taints []*value.Taint) {
	// The order of the taints says nothing, so their sums are added.
	outer, total := s.sum, uint64(0)
	for _, t := range taints {
		s.sum = uint64(t.View)<<8 | uint64(t.Marks)
		switch origin := t.Source.Origin; {
		case t.Direct():
			s.refuse(true)
			proved := s.m.Prover().Proved(t)
			s.serial(&t.Source.Serial)
			s.number(uint64(proved.Safe))
			s.number(uint64(proved.Lacks))
		case !s.exact && t.Marks&value.Indirect != 0:
			continue
		case origin != nil && (origin.Kind == model.FromRequest || !s.exact):
			s.number(uint64(origin.Kind))
			s.text(origin.Name)
		default:
			s.serial(&t.Source.Serial)
		}
		total += s.sum
	}
	s.sum = outer
	s.number(total)
}

func (s *signer) object(o *value.Object) {
	if i := slices.Index(s.seen, o); i >= 0 {
		s.number(uint64(i))
		return
	}
	switch {
	case s.m.IsShared(&o.Rest) || o.Kind == value.Class || o.Kind == value.Module:
		s.serial(&o.Serial)
	case o.Kind == value.Pattern:
		identify(s, s.m.Patterns.Of(o.Value()))
	case o.Kind == value.Function:
		s.refuse(true)
		s.serial(&o.Serial)
	case s.exact:
		s.seen = append(s.seen, o)
		s.contents(o)
	default:
		s.code(o)
		// In discovery, an instance can reach most of the heap and holds no argument.
		if s.m.run.handler || len(o.Bases) == 0 {
			s.taints(value.DeepTaints(o.Value()))
		}
	}
}

// code takes in where an object was made, and the first of the code that can be reached through it.
func (s *signer) code(o *value.Object) {
	const looked = 40
	identify(s, o.Span)
	queue := append(make([]*value.Object, 0, 8), o)
	left := looked
	take := func(v *Value) {
		for _, choice := range v.Choices() {
			if left--; left >= 0 && choice.Kind == value.Ref && choice.Obj.Kind > value.List {
				s.number(uint64(choice.Obj.Span.Start)<<32 | uint64(choice.Obj.Span.End))
			} else if left >= 0 && choice.Kind == value.Ref {
				queue = append(queue, choice.Obj)
			}
		}
	}
	for i := 0; i < len(queue) && queue[i].Kind <= value.List && left > 0; i++ {
		o := queue[i]
		for _, base := range o.Bases {
			take(base)
		}
		for j := 0; j < len(o.Items) && left > 0; j++ {
			take(o.Items[j])
		}
		for j := 0; j < len(o.Fields) && left > 0; j++ {
			take(o.Fields[j].V)
		}
	}
	s.m.steps += (looked - left) / 8
}

func (s *signer) contents(o *value.Object) {
	s.number(uint64(o.Kind)<<32 | uint64(len(o.Items))<<16 | uint64(o.Certain()))
	_, isLabel := o.Data.(Label)
	s.refuse(o.Data != nil && !isLabel || len(o.Items)+len(o.Fields) > s.nodes)
	for i := 0; s.nodes >= 0 && i < len(o.Items); i++ {
		s.value(o.Items[i])
	}
	for i := 0; s.nodes >= 0 && i < len(o.Fields); i++ {
		s.text(o.Fields[i].Name)
		s.value(o.Fields[i].V)
	}
	for _, base := range o.Bases {
		s.value(base)
	}
	s.value(o.Rest.V)
}
