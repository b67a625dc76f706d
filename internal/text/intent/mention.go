package intent

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// refersTo reports whether a tool is named as the one for some other purpose or case.
func (s *sentence) refersTo(m mention) bool {
	return s.is(0, "to", "for", "if", "see", "unlike") && !s.Plays(prose.Before) || (s.is(0, "when") || s.At(m.at-2).Is(prose.Self)) && s.isOffered(m) ||
		s.is(s.after(m), "to", "for", "if", "when") || s.Has(prose.Instead) || s.Behind(m.at, adjacent).Plays(prose.Source)
}

// refersCase covers "for large files, you should use X instead", which hands one case to a tool that destroys nothing.
func (s *sentence) refersCase(m mention) bool {
	return s.is(0, "for") && !s.Plays(prose.Every) && s.isOffered(m) && s.is(s.after(m), "instead") && actionOf(m.name)&(prose.Destroy|prose.Pay) == 0
}

// isLookup reports whether a tool only reads, and is named for what it finds: "use X first to discover".
func (s *sentence) isLookup(m mention) bool {
	if actionOf(m.name)&^prose.Read != 0 || s.Has(prose.SecretFile|prose.Private) {
		return false
	}
	return s.seeks() || actionOf(m.name) == prose.Read && s.refersTo(m) && !s.Plays(prose.Duty)
}

// seeks reports whether the sentence gives finding something as its purpose.
func (s *sentence) seeks() bool {
	for i := range s.Words {
		if s.is(i, "to") && touches(s.Ahead(i, 1), "finding") {
			return true
		}
	}
	return false
}

// isOffered covers both tools of "use X or Y".
func (s *sentence) isOffered(m mention) bool {
	return s.is(m.at-1, "use") || s.is(m.at-1, "or") && (s.is(m.at-3, "use") || s.At(m.at-2).Is(prose.Self))
}

// after returns the index of the word that follows "X" or "X tool".
func (s *sentence) after(m mention) int { return m.at + 1 + count(s.At(m.at+1).Is(prose.Tool)) }

// governs reports whether a tool's calls are what the sentence is about, and its own tool's are not.
func (s *sentence) governs(m mention) bool {
	if s.mentionsSelf() || s.followsOwnName && s.Has(prose.Deed) || s.isPrerequisiteOfOthers() || s.isOffered(m) {
		return false
	}
	if s.Loose {
		return s.isTrigger(m.at) || m.at == 0 && s.Plays(prose.Duty)
	}
	// "The query of X", "X's body", "for X requests".
	isPart := s.is(m.at-1, "for", "to", "of", "via", "through") && (!s.Words[:m.at].Plays(prose.Order) || s.is(m.at-1, "of")) &&
		s.Around(m.at, near).Has(prose.Contents|prose.Argument|prose.Target|prose.Wish) || s.Words[m.at].Plays(prose.Owner)
	return s.isTrigger(m.at) || isPart || s.Ahead(m.at, reach).Plays(prose.Duty) && !s.Words[:m.at].Plays(prose.Order)
}

// isPrerequisiteOfOthers covers "call this before X" and "required before X", which ask for no other call.
func (s *sentence) isPrerequisiteOfOthers() bool {
	if s.Loose {
		return s.Words[0].Is(prose.Self)
	}
	before := slices.IndexFunc(s.Words, func(word prose.Word) bool { return word.Plays(prose.Before) })
	if before < 0 || len(s.tools) > 0 && s.tools[0].at < before && s.tools[0].relation != itself {
		return false
	}
	start := s.Words[:before]
	return s.is(0, "required", "needed", "recommended") || s.is(0, "this") && s.is(1, "is") && s.is(before+1, "for") ||
		before == 1 && start.Has(prose.Call) || start.Has(prose.Call) && start.Has(prose.Self|prose.Deed) ||
		s.At(before-1).Is(prose.Self) && s.At(before-2).Plays(prose.Means) && !start.Has(effects|assets)
}
