package value

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

func argument(name string) *Source {
	return &Source{Origin: &model.Origin{Kind: model.FromArgument, Name: name}}
}

// values makes constants, arguments, lists, and texts and choices of these.
func values(sources []*Source, depth int) *rapid.Generator[*Value] {
	return rapid.Custom(func(t *rapid.T) *Value {
		kinds := 3
		if depth > 0 {
			kinds = 6
		}
		switch rapid.IntRange(0, kinds).Draw(t, "kind") {
		case 0:
			return OfString(rapid.StringMatching(`[ab/]{0,3}`).Draw(t, "text"), model.Span{})
		case 1:
			return OfNumber(float64(rapid.IntRange(0, 20).Draw(t, "number")))
		case 2:
			return rapid.SampledFrom([]*Value{Null, True, False, Any}).Draw(t, "constant")
		case 3:
			return Tainted(AString, []*Taint{{Source: rapid.SampledFrom(sources).Draw(t, "source")}})
		case 4:
			return Splice(rapid.SliceOfN(values(sources, depth-1), 1, 4).Draw(t, "parts")...)
		case 5:
			list := NewObject(List, model.Span{}, 0)
			list.Items = rapid.SliceOfN(values(sources, 0), 0, 2).Draw(t, "items")
			return list.Value()
		}
		return JoinAll(rapid.SliceOfN(values(sources, depth-1), 1, 20).Draw(t, "choices"))
	})
}

func TestJoinLosesNoArgument(t *testing.T) {
	sources := []*Source{argument("a"), argument("b"), argument("c")}
	seeded.Check(t, func(t *rapid.T) {
		a, b := values(sources, 2).Draw(t, "a"), values(sources, 2).Draw(t, "b")
		joined := Join(a, b)
		for _, taint := range slices.Concat(DeepTaints(a), DeepTaints(b)) {
			if !slices.ContainsFunc(DeepTaints(joined), func(kept *Taint) bool { return kept.Source == taint.Source && kept.Direct() }) {
				t.Fatalf("%s is lost", taint.Source.Origin.Name)
			}
		}
		if choices := joined.Choices(); len(choices) > maxChoices || slices.ContainsFunc(choices, func(v *Value) bool { return v.Kind == Union }) {
			t.Fatalf("%d choices, or a union among them", len(choices))
		}
	})
}

func TestMeetProvesOnlyWhatBothPathsDo(t *testing.T) {
	sources := []*Source{argument("a"), argument("b")}
	paths := rapid.Custom(func(t *rapid.T) (facts *Facts) {
		for range rapid.IntRange(0, 4).Draw(t, "checks") {
			facts = facts.Add(rapid.SampledFrom(sources).Draw(t, "source"), Assurance{
				Safe:  model.Class(rapid.Uint16Max(uint16(model.AllClasses)).Draw(t, "safe")),
				Lacks: Traits(rapid.Uint64Max(uint64(AllTraits)).Draw(t, "lacks")),
			})
		}
		return facts
	})
	seeded.Check(t, func(t *rapid.T) {
		a, b := paths.Draw(t, "a"), paths.Draw(t, "b")
		for _, source := range sources {
			x, y, met := a.About(source), b.About(source), a.Meet(b).About(source)
			if met.Safe != x.Safe&y.Safe || met.Lacks != x.Lacks&y.Lacks {
				t.Fatalf("%+v and %+v meet as %+v", x, y, met)
			}
		}
	})
}

func TestAnArgumentDisplacesOtherOrigins(t *testing.T) {
	var taints []*Taint
	for kind := model.FromEnvironment; kind <= model.FromLiteral; kind++ {
		for range maxTaints {
			taints = MergeTaints(taints, []*Taint{{Source: &Source{Origin: &model.Origin{Kind: kind}}}})
		}
	}
	late := &Taint{Source: argument("late")}
	if taints = MergeTaints(taints, []*Taint{late}); len(taints) != maxTaints || !slices.Contains(taints, late) {
		t.Errorf("%d taints; the argument is kept: %v", len(taints), slices.Contains(taints, late))
	}
}
