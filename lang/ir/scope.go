package ir

// Global is the Slot of a Name that belongs to the module.
const Global = -1

// A Scope maps names to slots while a module is lowered.
//
// Only the lowering that made a scope declares in it, and that ends before any
// function inside can be lowered. So lazy lowerings share their outer scopes
// read-only, and need no lock.
type Scope struct {
	parent *Scope
	// frame is the scope that counts this one's slots, and nil outside all frames.
	frame *Scope
	level int32 // frames between here and the module
	slots int32
	// A class's names are hidden from every scope inside it but a header.
	class, header bool

	// Most scopes are small, and searched in order; index serves the large ones.
	variables []variable
	index     map[string]int32
}

type variable struct {
	name string
	slot int32
}

const maxUnindexed = 12

// NewScope returns the scope of a module, in which every name is a global.
func NewScope() *Scope { return &Scope{} }

// Frame returns an inner scope with a frame of its own.
func (s *Scope) Frame() *Scope {
	inner := &Scope{parent: s, level: s.level + 1}
	inner.frame = inner
	return inner
}

// Block returns an inner scope that keeps its variables in the frame of s.
func (s *Scope) Block() *Scope { return &Scope{parent: s, frame: s.frame, level: s.level} }

// Beside returns a scope in the frame of s that does not see the names of s itself.
func (s *Scope) Beside() *Scope { return &Scope{parent: s.parent, frame: s.frame, level: s.level} }

// Class returns the frame of a Python class body, which its methods do not see.
func (s *Scope) Class() *Scope {
	inner := s.Frame()
	inner.class = true
	return inner
}

// Header returns a scope that is one frame further in but sees just what s
// sees. It is for code that the IR runs inside a frame and Python outside it:
// defaults, annotations, and the first iterable of a comprehension.
func (s *Scope) Header() *Scope {
	inner := s.Frame()
	inner.header = true
	return inner
}

// InFrame reports whether variables declared here get slots.
func (s *Scope) InFrame() bool { return s.frame != nil }

// Slots returns the size so far of the frame that s made.
func (s *Scope) Slots() int { return int(s.slots) }

// Declare gives name a slot, unless this very scope has it already.
func (s *Scope) Declare(name string) {
	if s.frame != nil && !s.Declares(name) {
		s.add(name, s.frame.slots)
		s.frame.slots++
	}
}

// DeclareGlobal makes name mean the module's global here and further in.
func (s *Scope) DeclareGlobal(name string) {
	if !s.Declares(name) {
		s.add(name, Global)
	}
}

// Declares reports whether this very scope has name.
func (s *Scope) Declares(name string) bool {
	_, found := s.find(name)
	return found
}

// Resolve returns the variable that name means here. One that is declared nowhere is a global.
func (s *Scope) Resolve(name string, pos Pos) *Name {
	seesClass := true
	for outer := s; outer != nil; outer = outer.parent {
		if slot, found := outer.find(name); found && (seesClass || !outer.class) {
			if slot == Global {
				break
			}
			return &Name{Pos: pos, Name: name, Depth: s.level - outer.level, Slot: slot}
		}
		seesClass = seesClass && outer.header
	}
	return &Name{Pos: pos, Name: name, Slot: Global}
}

func (s *Scope) find(name string) (slot int32, found bool) {
	if s.index != nil {
		slot, found = s.index[name]
		return slot, found
	}
	for _, v := range s.variables {
		if v.name == name {
			return v.slot, true
		}
	}
	return 0, false
}

func (s *Scope) add(name string, slot int32) {
	if len(s.variables) < maxUnindexed {
		s.variables = append(s.variables, variable{name, slot})
		return
	}
	if s.index == nil {
		s.index = make(map[string]int32, 2*maxUnindexed)
		for _, v := range s.variables {
			s.index[v.name] = v.slot
		}
	}
	s.index[name] = slot
}
