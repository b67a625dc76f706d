package value

import "github.com/mcpaudit/mcpaudit/internal/model"

const (
	weaknesses = int(model.Bypassed) + 1
	classBits  = 16
	perWord    = 64 / classBits
)

// guards holds, for each weakness, the classes that it was tried for and the
// latest check that had it. It is immutable, and nil is none.
type guards struct {
	// packed has the classes of several weaknesses in each word, since every merge of two paths compares them all.
	packed [(weaknesses + perWord - 1) / perWord]uint64
	spans  [weaknesses]*model.Span
}

func (g *guards) of(weakness model.Weakness) model.Class {
	if g == nil {
		return 0
	}
	return model.Class(g.packed[weakness/perWord] >> (weakness % perWord * classBits))
}

// add may be called only until g is handed on.
func (g *guards) add(classes model.Class, weakness model.Weakness, span *model.Span) {
	g.packed[weakness/perWord] |= uint64(classes) << (weakness % perWord * classBits)
	g.spans[weakness] = span
}

func (g *guards) copy() *guards {
	if g == nil {
		return &guards{}
	}
	fresh := *g
	return &fresh
}

func (g *guards) covers(other *guards) bool {
	if g == other || other == nil || g == nil {
		return g == other || other == nil
	}
	var beyond uint64
	for i := range g.packed {
		beyond |= other.packed[i] &^ g.packed[i]
	}
	return beyond == 0
}

// classes returns those that any weakness was tried for.
func (g *guards) classes() model.Class {
	var all uint64
	for i := 0; g != nil && i < len(g.packed); i++ {
		all |= g.packed[i]
	}
	all |= all >> (2 * classBits)
	return model.Class(all | all>>classBits)
}

// skipped returns the classes whose check some path goes without.
func (g *guards) skipped() model.Class { return g.of(model.OffByDefault) | g.of(model.Bypassed) }

// Has reports whether a check with the weakness was seen.
func (a Assurance) Has(weakness model.Weakness) bool { return a.weak.of(weakness) != 0 }

// onlyDenies reports whether nothing but a list of what is refused was tried for a class.
func (a Assurance) onlyDenies(class model.Class) bool {
	for weakness := model.Weakness(0); a.weak != nil && weakness <= model.Bypassed; weakness++ {
		if a.weak.of(weakness)&class != 0 && weakness != model.Denylist {
			return false
		}
	}
	return a.Safe&class == 0
}

// Guards returns the checks that fall short, the most telling first.
func (a Assurance) Guards() []model.Guard {
	if a.weak == nil {
		return nil
	}
	found := make([]model.Guard, 0, weaknesses)
	for i, span := range &a.weak.spans {
		if weakness := model.Weakness(i); a.Has(weakness) && (weakness != model.OptionalRoot || a.isOptional()) {
			found = append(found, model.Guard{Classes: a.weak.of(weakness), Weakness: weakness, Span: *span})
		}
	}
	return append([]model.Guard(nil), found...)
}

// With returns the assurance with a further check that falls short.
func (a Assurance) With(classes model.Class, weakness model.Weakness, span *model.Span) Assurance {
	if classes&^a.weak.of(weakness) != 0 {
		a.weak = a.weak.copy()
		a.weak.add(classes, weakness, span)
	}
	return a
}

// withAll adds guards, as far as they concern the classes. That a root is optional always counts.
func (a Assurance) withAll(more *guards, classes model.Class) Assurance {
	switch {
	case a.weak.covers(more):
	case more.covers(a.weak) && more.classes()&^classes == 0:
		a.weak = more
	default:
		shared := a.weak
		for i, span := range &more.spans {
			if span == nil {
				continue
			}
			weakness := model.Weakness(i)
			added := more.of(weakness) &^ a.weak.of(weakness)
			if weakness != model.OptionalRoot {
				added &= classes
			}
			if added == 0 {
				continue
			}
			if a.weak == shared {
				a.weak = shared.copy()
			}
			a.weak.add(added, weakness, span)
		}
	}
	return a
}
