package value

import "slices"

// DeepTaints returns the taints of the values and of the data inside them.
func DeepTaints(values ...*Value) []*Taint {
	// A client object can reach most of the heap, so the walk is cut short.
	const maxNodes, maxDepth = 400, 5
	if len(values) == 1 && values[0] != nil && values[0].Kind < Ref && values[0].Made == nil {
		return values[0].Taints
	}
	walk := taintWalk{budget: maxNodes}
	for _, v := range values {
		walk.visit(v, maxDepth)
	}
	return walk.taints
}

type taintWalk struct {
	taints []*Taint
	budget int
	// recent holds the last of the objects that were visited.
	recent  [16]*Object
	objects int
	offered [61]*Taint
	// lists holds the last of the lists that were merged.
	lists  [8]list
	merged int
}

// A list tells a slice of taints from others.
type list struct {
	first **Taint
	size  int
}

func (w *taintWalk) visit(v *Value, depth int) {
	if v == nil {
		return
	}
	w.merge(v.Taints)
	w.visitInside(v, depth)
}

// merge passes over the origins that were offered before, which is most of them. Arguments
// are always merged, since what is proved of them differs from place to place.
func (w *taintWalk) merge(taints []*Taint) {
	if len(w.taints) == 0 {
		w.taints = taints
		return
	}
	if len(taints) > 1 {
		// Values that were derived from one another share their list.
		if slices.Contains(w.lists[:], list{&taints[0], len(taints)}) {
			return
		}
		w.lists[w.merged%len(w.lists)] = list{&taints[0], len(taints)}
		w.merged++
	}
	for i, t := range taints {
		if origin := t.Source.Origin; origin != nil && !t.Direct() {
			slot := &w.offered[(origin.Span.Start+origin.Span.End*7+int(t.Marks))%len(w.offered)]
			if known := *slot; known != nil && known.Source == t.Source && known.Marks == t.Marks {
				continue
			}
			*slot = t
		}
		w.taints = MergeTaints(w.taints, taints[i:i+1:i+1])
	}
}

func (w *taintWalk) visitInside(v *Value, depth int) {
	if w.budget--; w.budget < 0 || depth == 0 {
		return
	}
	switch {
	case v.Kind == Union:
		for _, part := range v.Parts {
			w.visitInside(part, depth)
		}
	case v.Kind == Ref && v.Obj.Kind <= List:
		w.visitObject(v.Obj, depth-1)
	case v.Made != nil && v.Made.Fields != nil:
		w.visitObject(v.Made.Fields, depth-1)
	}
}

func (w *taintWalk) visitObject(o *Object, depth int) {
	// Data often holds the same object many times.
	if slices.Contains(w.recent[:], o) {
		return
	}
	w.recent[w.objects%len(w.recent)] = o
	w.objects++
	for _, item := range o.Items {
		w.visit(item, depth)
	}
	for _, field := range o.Fields {
		w.visit(field.V, depth)
	}
	w.visit(o.Rest.V, depth)
	for _, base := range o.Bases {
		w.merge(base.Taints)
	}
}
