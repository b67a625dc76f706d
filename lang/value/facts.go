package value

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// Facts are what the checks on a path have proved. They are immutable, and nil is none.
type Facts struct {
	list []fact
	// setting is the innermost operator's setting that the path depends on.
	setting *setting
	// met caches the latest results of Meet. The choices of a value mostly have the same few proofs.
	met [2]meeting
}

// maxFacts bounds the sources that one path knows anything about.
const maxFacts = 48

type fact struct {
	source *Source
	Assurance
}

// Stance says how a path depends on one of the operator's settings. It decides
// whether a check that the path skips still counts.
type Stance uint8

// The stances.
const (
	// OptedOut is a path taken only once the operator has changed a switch.
	OptedOut Stance = iota
	// SwitchedOff is the path taken while a switch has its default.
	SwitchedOff
	// Unconfigured is the path taken where the operator gave no value.
	Unconfigured
)

type setting struct {
	stance Stance
	outer  *setting
	depth  int
}

var optedOut = &setting{stance: OptedOut}

func (s *setting) level() int {
	if s == nil {
		return 0
	}
	return s.depth
}

func (f *Facts) parts() ([]fact, *setting) {
	if f == nil {
		return nil, nil
	}
	return f.list, f.setting
}

// About returns what is proved about a source, through its parents too.
func (f *Facts) About(source *Source) Assurance {
	var known Assurance
	list, _ := f.parts()
	if len(list) == 0 {
		return known
	}
	line := source.lineage()
	for i := range list {
		if about := list[i].source; about.depth < len(line) && line[about.depth] == about {
			known = known.And(list[i].inheritedBy(source))
		}
	}
	return known
}

// inheritedBy returns a fact as it holds of a part. How a string starts says
// nothing of its pieces, and decoding can bring back whatever was escaped.
func (f *fact) inheritedBy(part *Source) Assurance {
	assurance := f.Assurance
	for ; part != f.source; part = part.Parent {
		if part.key == DecodedKey && f.Lacks&Characters("%") == 0 {
			return Assurance{}
		}
		if part.Piece && assurance.Safe != model.AllClasses {
			assurance.Lacks &^= Leading
		}
	}
	return assurance
}

// Add returns the facts with one more.
func (f *Facts) Add(source *Source, assurance Assurance) *Facts {
	return f.with([]fact{{source, assurance}}, nil)
}

// with returns the facts with more, under the inner of the two settings, and f itself where nothing is new.
func (f *Facts) with(more []fact, inner *setting) *Facts {
	list, setting := f.parts()
	owned := false
	for n := range more {
		known := &more[n]
		i := indexOf(list, known.source)
		if known.IsZero() || i >= 0 && list[i].Implies(known.Assurance) || i < 0 && len(list) >= maxFacts {
			continue
		}
		if !owned {
			list, owned = append(make([]fact, 0, len(list)+len(more)-n), list...), true
		}
		if i >= 0 {
			list[i].Assurance = list[i].And(known.Assurance)
		} else {
			list = append(list, *known)
		}
	}
	switch {
	case inner.level() > setting.level():
		return &Facts{list: list, setting: inner}
	case owned:
		return &Facts{list: list, setting: setting}
	}
	return f
}

// indexOf is slices.IndexFunc without a copy of each fact.
func indexOf(list []fact, source *Source) int {
	for i := range list {
		if list[i].source == source {
			return i
		}
	}
	return -1
}

// Under returns what a path with these facts adds by taking a stance on a setting.
func (f *Facts) Under(stance Stance) *Facts {
	_, outer := f.parts()
	return &Facts{setting: &setting{stance, outer, outer.level() + 1}}
}

// Proved returns the facts without the path's stance on settings.
func (f *Facts) Proved() *Facts {
	if f == nil || f.setting == nil {
		return f
	}
	return &Facts{list: f.list}
}

// And returns the facts of both.
func (f *Facts) And(other *Facts) *Facts {
	if f == nil || f == other {
		return other
	}
	if other == nil {
		return f
	}
	return f.with(other.list, other.setting)
}

// Meet returns what holds after two paths join.
func (f *Facts) Meet(other *Facts) *Facts {
	if f == nil || f == other {
		return f.meet(other, false)
	}
	for _, past := range f.met {
		if past.made && past.other == other {
			return past.result
		}
	}
	result := f.meet(other, false)
	f.met[0], f.met[1] = meeting{other, result, true}, f.met[0]
	return result
}

// A meeting is the result of a Meet.
type meeting struct {
	other, result *Facts
	made          bool
}

// ChosenBy returns the facts of a path that the caller can avoid, by way of an argument or,
// where that is nil, by failing a test. Its lookups of other arguments then count for no other path.
func (f *Facts) ChosenBy(argument *Source) *Facts {
	list, setting := f.parts()
	avoidable := func(known fact) bool {
		return known.Resolved && (argument == nil || known.source.Origin != argument.Origin)
	}
	if !slices.ContainsFunc(list, avoidable) {
		return f
	}
	list = slices.Clone(list)
	for i := range list {
		list[i].Resolved = list[i].Resolved && !avoidable(list[i])
	}
	return &Facts{list: list, setting: setting}
}

// MeetOptional is Meet for paths that the operator chooses between. Confinement on one of them is then an optional root.
func (f *Facts) MeetOptional(other *Facts) *Facts { return f.meet(other, true) }

func (f *Facts) meet(other *Facts, optional bool) *Facts {
	if f == other {
		return f
	}
	mine, a := f.parts()
	theirs, b := other.parts()
	// Each path's first stance since the two parted is the one that parted them.
	var myStance, theirStance *setting
	for a != b {
		if a.level() >= b.level() {
			myStance, a = a, a.outer
		} else {
			theirStance, b = b, b.outer
		}
	}
	// Where one path is that of an operator who gave no value, the other is that of one who did.
	if myStance == nil && theirStance != nil && theirStance.stance == Unconfigured {
		myStance = optedOut
	} else if theirStance == nil && myStance != nil && myStance.stance == Unconfigured {
		theirStance = optedOut
	}
	// Both lists usually start with the facts from before they parted.
	shared := 0
	for shared < len(mine) && shared < len(theirs) && mine[shared] == theirs[shared] {
		shared++
	}
	met := &Facts{list: mine[:shared:shared], setting: a}
	for side, list := range [...][]fact{mine[shared:], theirs[shared:]} {
		for i := range list {
			known := &list[i]
			if side > 0 && indexOf(met.list[shared:], known.source) >= 0 {
				continue
			}
			// A fact that both have stays. What a parent adds to it is met under the parent.
			if at := shared + i; at < len(mine) && at < len(theirs) && mine[at] == theirs[at] {
				met.list = append(met.list, *known)
				continue
			}
			x, y := f.About(known.source), other.About(known.source)
			if optional && myStance == nil && theirStance == nil {
				x, y = withOptionalRoot(x, y), withOptionalRoot(y, x)
			}
			if both := excuse(x, y, myStance).Meet(excuse(y, x, theirStance)); !both.IsZero() {
				met.list = append(met.list, fact{known.source, both})
			}
		}
	}
	switch {
	case len(met.list) == 0 && met.setting == nil:
		return nil
	case f != nil && f.setting == a && slices.Equal(met.list, mine):
		return f
	case other != nil && other.setting == a && slices.Equal(met.list, theirs):
		return other
	}
	return met
}

// excuse credits a path with the check of another, as far as the operator's
// setting that made it skip the check allows.
func excuse(skipping, checking Assurance, s *setting) Assurance {
	if s == nil || checking.Check == nil || skipping.Implies(checking) {
		return skipping
	}
	if s.stance == OptedOut {
		return skipping.And(checking)
	}
	lost := checking.proved() &^ skipping.proved()
	if s.stance == Unconfigured && checking.confinesBeyond(skipping) {
		return withOptionalRoot(skipping, checking)
	}
	return skipping.With(lost|checking.weak.classes()&^skipping.weak.classes(), model.OffByDefault, checking.Check)
}

func withOptionalRoot(skipping, checking Assurance) Assurance {
	if !checking.confinesBeyond(skipping) {
		return skipping
	}
	skipping.Safe |= model.ClassPath
	return skipping.With(model.ClassPath, model.OptionalRoot, checking.Check)
}

// Since returns the facts that an earlier point of the path did not have.
func (f *Facts) Since(earlier *Facts) *Facts {
	if f == earlier || f == nil {
		return nil
	}
	old, oldSetting := earlier.parts()
	fresh := &Facts{}
	if f.setting != oldSetting {
		fresh.setting = f.setting
	}
	for i, known := range f.list {
		if i >= len(old) || old[i] != known {
			fresh.list = append(fresh.list, known)
		}
	}
	if fresh.list == nil && fresh.setting == nil {
		return nil
	}
	return fresh
}

// HasNewCheck reports whether a check has proved something since an earlier point of the path.
func (f *Facts) HasNewCheck(earlier *Facts) bool {
	return f.hasNewCheck(earlier, func(*Source) bool { return true })
}

// HasNewGuard is HasNewCheck for the running handler's arguments and their fields, without the pieces cut from them.
func (f *Facts) HasNewGuard(earlier *Facts) bool {
	return f.hasNewCheck(earlier, (*Source).isField)
}

// Implies reports whether f says all that the other's checks have proved of those arguments and fields.
func (f *Facts) Implies(other *Facts) bool {
	list, _ := other.parts()
	return !slices.ContainsFunc(list, func(known fact) bool {
		if known.Check == nil || !known.source.isField() {
			return false
		}
		about := f.About(known.source)
		return known.Safe&^about.Safe != 0 || known.Lacks&^about.Lacks != 0
	})
}

func (f *Facts) hasNewCheck(earlier *Facts, counts func(*Source) bool) bool {
	if f == earlier || f == nil {
		return false
	}
	old, _ := earlier.parts()
	for i, known := range f.list {
		var before Assurance
		if i < len(old) && old[i].source == known.source {
			before = old[i].Assurance
		}
		if known.Check != nil && (known.Safe&^before.Safe != 0 || known.Lacks&^before.Lacks != 0) && counts(known.source) {
			return true
		}
	}
	return false
}

// Apply writes the facts into a value, for when it outlives the path.
func (f *Facts) Apply(v *Value) *Value {
	if f == nil || v == nil || len(f.list) == 0 {
		return v
	}
	if !slices.ContainsFunc(v.Taints, func(t *Taint) bool { return t.Direct() && !t.Implies(f.About(t.Source)) }) {
		return v
	}
	return v.Retaint(func(t *Taint) *Taint {
		if !t.Direct() {
			return t
		}
		known := f.About(t.Source)
		if t.Implies(known) {
			return t
		}
		fresh := t.Copy()
		fresh.Assurance = t.And(known)
		return fresh
	})
}
