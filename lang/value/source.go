package value

import "github.com/mcpaudit/mcpaudit/internal/model"

// A Source is an outside value, or a part of one. Checks prove things about
// sources, not variables, so that a check on a copy or on a derived value counts.
type Source struct {
	// Origin is nil for the object that holds all the arguments of a call.
	Origin *model.Origin
	Parent *Source
	// Piece marks a part cut out of a string, as against a field or an item.
	Piece bool
	// Used and UsedAs are as in model.Input. Escaped marks an arguments object
	// that was handed on whole, and Tested a value whose type was asked.
	Used, Escaped, Tested bool
	UsedAs                string
	// Serial is the interpreter's number for it, or 0.
	Serial uint32

	// Children are in the order of their first use.
	Children []*Source
	key      string
	depth    int
	stored   bool
	// These cache group, lineage, and the latest results of Shadow and As.
	sort           uint8
	line           []*Source
	shadow, viewed *Taint
}

// Retire notes that the handler that took these arguments has ended.
func (s *Source) Retire() {
	s.stored, s.sort = true, 0
	for _, child := range s.Children {
		child.Retire()
	}
}

// IsStored reports whether the source is an earlier handler's argument, which the server's state kept.
func (s *Source) IsStored() bool { return s.stored }

// IsArgument reports whether the caller chooses the value.
func (s *Source) IsArgument() bool { return s.Origin == nil || s.Origin.Kind == model.FromArgument }

// Child returns the part of the source under a key, and whether it is new.
func (s *Source) Child(key string) (child *Source, added bool) {
	const maxDepth, maxChildren = 5, 24
	for _, child := range s.Children {
		if child.key == key {
			return child, false
		}
	}
	child = &Source{Origin: s.Origin, Parent: s, key: key, depth: s.depth + 1, stored: s.stored}
	if s.Origin != nil && (s.depth >= maxDepth || len(s.Children) >= maxChildren) {
		return s, false
	}
	s.Children = append(s.Children, child)
	return child, true
}

// DecodedKey is the key of a source's decoded form, which may hold what the source was found to lack.
const DecodedKey = "#decoded"

// Field returns the innermost named field of an argument that the source lies in, or "".
func (s *Source) Field() string {
	for ; s.depth > 1; s = s.Parent {
		if !s.Piece && s.key != "" && s.key[0] >= 'A' && s.key[0] != '[' {
			return s.key
		}
	}
	return ""
}

// Key returns the key under which the source lies in its parent.
func (s *Source) Key() string { return s.key }

// EntryKey is the key of the names in an archive, of which nothing that is proved of the archive holds.
const EntryKey = "#entry"

// lineage returns, by depth, the source and those of its parents whose facts may hold of it.
func (s *Source) lineage() []*Source {
	if s.line == nil {
		s.line = make([]*Source, s.depth+1)
		for at := s; at != nil; at = at.Parent {
			if s.line[at.depth] = at; at.key == EntryKey {
				break
			}
		}
	}
	return s.line
}

// group returns a number that sources of one sort share. It is never zero.
func (s *Source) group() uint8 {
	if s.sort == 0 {
		s.sort = 1
		if s.Origin != nil {
			s.sort += 8 * uint8(s.Origin.Kind+1)
		}
		if s.stored || s.Origin != nil && s.Origin.Kind == model.FromError && s.Origin.Name != "" {
			s.sort++
		}
		if s.isDeep() {
			s.sort += 2
		}
	}
	return s.sort
}

// isDeep reports whether the source lies below the fields of the running handler's
// argument. Code that walks a value of any shape makes hundreds of these.
func (s *Source) isDeep() bool { return s.depth > 3 && !s.stored && s.IsArgument() }

// isField reports whether the source is the running handler's argument or a field of one, and no piece of text.
func (s *Source) isField() bool { return !s.stored && !s.Piece && !s.isDeep() }

// IsWithin reports whether the source is another, or a part of it.
func (s *Source) IsWithin(whole *Source) bool {
	for s != nil && s != whole {
		s = s.Parent
	}
	return s != nil
}

// Parameter returns the parameter of the tool that an argument's source lies in.
func (s *Source) Parameter() *Source {
	for s.depth > 1 {
		s = s.Parent
	}
	return s
}
