package guard

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/value"
)

// This file works out what the matches of a regular expression can look like.

func anchored(tree *syntax.Regexp, anchor syntax.Op) bool {
	switch tree.Op {
	case syntax.OpConcat, syntax.OpCapture:
		if anchor == syntax.OpBeginText {
			return anchored(tree.Sub[0], anchor)
		}
		return anchored(tree.Sub[len(tree.Sub)-1], anchor)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(tree.Sub, func(sub *syntax.Regexp) bool { return !anchored(sub, anchor) })
	default:
		return tree.Op == anchor
	}
}

// characters returns the special characters that a match can hold.
func characters(tree *syntax.Regexp) (traits value.Traits) {
	switch tree.Op {
	case syntax.OpLiteral:
		return value.Characters(string(tree.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return value.AllCharacters
	case syntax.OpCharClass:
		return value.CharactersWhere(func(r rune) bool {
			for i := 0; i < len(tree.Rune); i += 2 {
				if tree.Rune[i] <= r && r <= tree.Rune[i+1] {
					return true
				}
			}
			return false
		})
	default:
		for _, sub := range tree.Sub {
			traits |= characters(sub)
		}
		return traits
	}
}

// firstCharacters returns those that a match can start with, and whether it can be empty.
func firstCharacters(tree *syntax.Regexp) (traits value.Traits, empty bool) {
	switch tree.Op {
	case syntax.OpLiteral:
		return value.Characters(string(tree.Rune[:1])), false
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpCharClass:
		return characters(tree), false
	case syntax.OpAlternate:
		for _, sub := range tree.Sub {
			some, none := firstCharacters(sub)
			traits, empty = traits|some, empty || none
		}
		return traits, empty
	default:
		for _, sub := range tree.Sub {
			some, none := firstCharacters(sub)
			if traits |= some; !none {
				return traits, isOptional(tree)
			}
		}
		return traits, true
	}
}

// singles returns the traits that are each enough for a match.
func singles(tree *syntax.Regexp) (traits value.Traits) {
	switch tree.Op {
	case syntax.OpLiteral:
		if strings.TrimSuffix(string(tree.Rune), "/") == ".." {
			return value.DotDot
		}
		if len(tree.Rune) == 1 {
			return characters(tree)
		}
	case syntax.OpCharClass:
		return characters(tree)
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range tree.Sub {
			traits |= singles(sub)
		}
	case syntax.OpConcat:
		return singlesInSequence(tree.Sub)
	case syntax.OpRepeat:
		if tree.Min == 2 && singles(tree.Sub[0]) == value.Characters(".") {
			return value.DotDot
		}
	default:
	}
	return traits
}

// singlesInSequence is singles for one part among optional ones, and for ".." between separators.
func singlesInSequence(parts []*syntax.Regexp) value.Traits {
	atStart := parts[0].Op == syntax.OpBeginText
	needed := slices.DeleteFunc(slices.Clone(parts), func(part *syntax.Regexp) bool {
		return part.Op == syntax.OpBeginText || isOptional(part)
	})
	switch {
	case len(needed) == 1 && atStart:
		return LeadingTraits(singles(needed[0]))
	case len(needed) == 1:
		return singles(needed[0])
	case atStart:
		return 0
	}
	var traits value.Traits
	for _, part := range needed {
		if singles(part) == value.DotDot {
			traits = value.DotDot
		} else if characters(part)&^value.Characters(`/\`) != 0 {
			return 0
		}
	}
	return traits
}

// fixesHost reports whether a pattern for URLs spells out the last two labels of the host, up to its end.
func fixesHost(tree *syntax.Regexp) bool {
	_, rest, _ := strings.Cut(sketch(tree), "//")
	host, _, ends := strings.Cut(rest, "/")
	labels := strings.Split(host, ".")
	return ends && len(labels) > 1 && !strings.Contains(host, "!") && !strings.Contains(strings.Join(labels[len(labels)-2:], ""), "*")
}

// sketch spells a pattern's matches as a URL: "/" is anything that ends a host,
// "*" is free text that stays inside one, and "!" is text that need not.
func sketch(tree *syntax.Regexp) string {
	var parts []string
	for _, sub := range tree.Sub {
		parts = append(parts, sketch(sub))
	}
	joined := strings.Join(parts, "")
	switch admitted := characters(tree); {
	case tree.Op == syntax.OpLiteral:
		return string(tree.Rune)
	case tree.Op == syntax.OpEndText, tree.Op == syntax.OpCharClass && admitted&value.Characters("/") != 0 && admitted&^value.Characters("/?#") == 0:
		return "/"
	case tree.Op == syntax.OpAnyCharNotNL:
		return "."
	case tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture || tree.Op == syntax.OpBeginText || tree.Op == syntax.OpEmptyMatch:
		return joined
	case tree.Op == syntax.OpAlternate && !slices.ContainsFunc(parts, func(part string) bool {
		return strings.ContainsAny(part, "*!") || strings.HasPrefix(part, "/") != strings.HasPrefix(joined, "/")
	}):
		return parts[0]
	case tree.Op == syntax.OpQuest && (strings.HasPrefix(joined, "/") || strings.HasPrefix(joined, ":")):
		return ""
	case admitted&value.Characters(hostSpecials) != 0:
		return "!"
	case strings.HasSuffix(joined, "."):
		return "*."
	}
	return "*"
}

// dots says where a match can have dots, and whether it can be empty.
type dots struct{ first, last, double, empty bool }

func dotsOf(tree *syntax.Regexp) dots {
	switch tree.Op {
	case syntax.OpLiteral:
		text := string(tree.Rune)
		return dots{first: text[0] == '.', last: text[len(text)-1] == '.', double: strings.Contains(text, "..")}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpCharClass:
		dot := characters(tree)&value.Characters(".") != 0
		return dots{first: dot, last: dot}
	case syntax.OpAlternate:
		var all dots
		for _, sub := range tree.Sub {
			d := dotsOf(sub)
			all = dots{all.first || d.first, all.last || d.last, all.double || d.double, all.empty || d.empty}
		}
		return all
	default:
	}
	all := dots{empty: true}
	for _, sub := range tree.Sub {
		d := dotsOf(sub)
		all = dots{all.first || all.empty && d.first, d.last || d.empty && all.last, all.double || d.double || all.last && d.first, all.empty && d.empty}
	}
	if tree.Op == syntax.OpStar || tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat {
		all.double = all.double || all.first && all.last
	}
	all.empty = all.empty || isOptional(tree)
	return all
}

func isOptional(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpStar || tree.Op == syntax.OpQuest || tree.Op == syntax.OpRepeat && tree.Min == 0
}
