// Package needles finds many short strings in one pass over a text.
package needles

import (
	"iter"
	"strings"
)

// A Set is the strings to look for.
type Set struct {
	// groups holds the needles by the pair of bytes that they begin with, so that
	// most places cost one lookup. The first group is empty.
	groups  [][]string
	groupOf [1 << 13]uint16
	fold    bool
}

// New returns a set of needles, each at least two bytes long.
func New(needles ...string) *Set {
	s := &Set{groups: [][]string{nil}}
	for _, needle := range needles {
		group := &s.groupOf[pair(needle[0], needle[1])]
		if *group == 0 {
			*group, s.groups = uint16(len(s.groups)), append(s.groups, nil)
		}
		s.groups[*group] = append(s.groups[*group], needle)
	}
	return s
}

// IgnoringCase is New for ASCII needles that may be written in any case.
func IgnoringCase(needles ...string) *Set {
	s := New(needles...)
	s.fold = true
	return s
}

// pair is the same for both cases of a letter.
func pair(a, b byte) uint { return uint(a&0x5f)<<6 ^ uint(b&0x5f) }

// In yields each needle that text holds with its offset, in the order of the text.
func (s *Set) In(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for at := range len(text) - 1 {
			group := s.groupOf[pair(text[at], text[at+1])]
			if group == 0 {
				continue
			}
			for _, needle := range s.groups[group] {
				if s.begins(text[at:], needle) && !yield(needle, at) {
					return
				}
			}
		}
	}
}

func (s *Set) begins(text, needle string) bool {
	last := len(needle) - 1
	if len(text) <= last || text[last]|0x20 != needle[last]|0x20 {
		return false
	}
	return text[:last+1] == needle || s.fold && strings.EqualFold(text[:last+1], needle)
}
