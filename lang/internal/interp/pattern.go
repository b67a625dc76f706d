package interp

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/internal/value"
)

// A pattern is a regular expression of the audited program, as a check sees it.
type pattern struct {
	source, flags string
	// tree is nil where RE2 cannot read the expression.
	tree *syntax.Regexp
	// refused holds what negative look-aheads at its start rule out.
	refused  value.Traits
	parsed   bool
	compiled *regexp.Regexp
}

// An anchoring says where the function that applies a pattern makes it match.
type anchoring uint8

const (
	search anchoring = iota
	atStart
	whole
)

func (m *Machine) pattern(source, flags string) *pattern {
	key := flags + "/" + source
	p := m.patterns[key]
	if p == nil {
		p = &pattern{source: source, flags: flags}
		m.patterns[key] = p
	}
	return p
}

func (m *Machine) newPattern(source, flags string, span model.Span) *Value {
	object := m.NewObject(value.Pattern, span)
	object.Data = m.pattern(source, flags)
	return object.Value()
}

// PatternSource returns the text of a compiled regular expression, and whether v is one.
func PatternSource(v *Value) (string, bool) {
	if !v.Is(value.Pattern) {
		return v.Str()
	}
	p, _ := v.Obj.Data.(*pattern)
	return p.source, true
}

// patternOf returns the pattern that a value is or spells, or nil.
func (m *Machine) patternOf(v *Value) *pattern {
	if v.Is(value.Pattern) {
		p, _ := v.Obj.Data.(*pattern)
		return p
	}
	if source, ok := v.Str(); ok {
		return m.pattern(source, "")
	}
	return nil
}

// parse reads the expression with RE2, which lacks look-arounds. Leaving them
// out can only admit more.
func (p *pattern) parse() *syntax.Regexp {
	const longest = 2000
	if p.parsed || len(p.source) > longest {
		return p.tree
	}
	p.parsed = true
	source := strings.NewReplacer(`\Z`, `\z`, `(?<!`, `(?!`, `(?<=`, `(?=`, `\u00`, `\x`, `[^]`, `[\s\S]`).Replace(p.source)
	for _, opener := range [...]string{"(?!", "(?="} {
		for start := strings.Index(source, opener); start >= 0; start = strings.Index(source, opener) {
			end := groupEnd(source, start)
			if opener == "(?!" && start <= 1 {
				p.refused |= lookAheadRefuses(source[start+len(opener) : max(end-1, start+len(opener))])
			}
			source = source[:start] + source[end:]
		}
	}
	if strings.Contains(p.flags, "m") {
		source = "(?m)" + source
	}
	if strings.Contains(p.flags, "i") {
		source = "(?i)" + source
	}
	p.tree, _ = syntax.Parse(source, syntax.Perl)
	return p.tree
}

func groupEnd(source string, start int) int {
	depth := 0
	for i := start; i < len(source); i++ {
		switch source[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(source)
}

func lookAheadRefuses(inside string) (traits value.Traits) {
	if strings.HasPrefix(inside, ".*") && strings.Contains(inside, `\.\.`) {
		return value.DotDot
	}
	if tree, err := syntax.Parse(inside, syntax.Perl); err == nil {
		traits = leadingTraits(singles(tree))
	}
	return traits
}

func leadingTraits(characters value.Traits) (traits value.Traits) {
	if characters&value.Characters("-") != 0 {
		traits |= value.LeadingDash
	}
	if characters&value.Characters("/") != 0 {
		traits |= value.LeadingSlash
	}
	return traits
}

// regexp returns the pattern ready to run on a constant, or nil.
func (p *pattern) regexp() *regexp.Regexp {
	if p.compiled == nil && p.parse() != nil && !strings.Contains(p.source, "(?<") && !strings.Contains(p.source, "(?!") && !strings.Contains(p.source, "(?=") {
		p.compiled, _ = regexp.Compile(p.tree.String())
	}
	return p.compiled
}

// matched returns what it proves of a string that the pattern matches it.
func (p *pattern) matched(how anchoring, span model.Span) value.Assurance {
	tree := p.parse()
	if tree == nil {
		return none
	}
	traits := p.refused
	fromStart := how != search || anchored(tree, syntax.OpBeginText)
	if fromStart {
		first, _ := firstCharacters(tree)
		traits |= leadingTraits(^first)
	}
	if fromStart && (how == whole || anchored(tree, syntax.OpEndText)) {
		traits |= value.AllCharacters &^ characters(tree)
	}
	a := excluding(traits, model.LoosePattern, span)
	if fromStart && fixesHost(tree) {
		a.Safe |= model.ClassURL
	}
	return a
}

// unmatched returns what it proves of a string that the pattern is not found in it.
func (p *pattern) unmatched(how anchoring, span model.Span) value.Assurance {
	tree := p.parse()
	if tree == nil {
		return none
	}
	if how != search {
		return excluding(leadingTraits(singles(tree)), model.Denylist, span)
	}
	a := excluding(singles(tree), model.Denylist, span)
	if anchored(tree, syntax.OpBeginText) {
		return a
	}
	return a.And(weak(textClasses, model.Denylist, span))
}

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
				return traits, tree.Op == syntax.OpStar || tree.Op == syntax.OpQuest || tree.Op == syntax.OpRepeat && tree.Min == 0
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
		return part.Op == syntax.OpBeginText || part.Op == syntax.OpStar || part.Op == syntax.OpQuest
	})
	switch {
	case len(needed) == 1 && atStart:
		return leadingTraits(singles(needed[0]))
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

// fixesHost reports whether a pattern for URLs spells out the end of the host, up to the slash after it.
func fixesHost(tree *syntax.Regexp) bool {
	if tree.Op != syntax.OpConcat {
		return false
	}
	seen := ""
	for _, sub := range tree.Sub {
		switch {
		case sub.Op == syntax.OpLiteral:
			seen += string(sub.Rune)
		case sub.Op == syntax.OpCapture && characters(sub)&^value.Characters(".-"+value.Letter) == 0 && !strings.Contains(sub.String(), "+"):
			seen += "x.x"
		case characters(sub)&value.Characters(hostSpecials) != 0:
			return false
		case strings.Contains(seen, "//"):
			seen = "//"
		}
		if _, rest, _ := strings.Cut(seen, "//"); strings.Contains(rest, "/") {
			host, _, _ := strings.Cut(rest, "/")
			return strings.Contains(strings.Trim(host, "."), ".")
		}
	}
	return false
}

// match applies a pattern to a string. The result is true where it matches,
// and holds pieces of the string.
func (m *Machine) match(p *pattern, subject *Value, how anchoring, span model.Span) *Value {
	subject = subject.Or(value.Any)
	if text, constant := subject.Str(); constant && p != nil && len(text) < 1000 && p.regexp() != nil {
		m.steps += len(text)
		if found := p.compiled.FindStringSubmatchIndex(text); found == nil {
			return value.Null
		} else if how == search && !m.Python() {
			return m.groups(subject, found, span)
		}
	}
	result := m.piece(subject, "#match").Copy()
	if p == nil {
		return result
	}
	result.Proof = m.proof(subject, func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case t.View == value.Address:
			return none, public(span)
		case t.View == value.Host && p.parse() != nil && anchored(p.tree, syntax.OpEndText) && strings.Contains(p.source, `\.`) && !strings.Contains(p.source, `\d`):
			return sufficient(model.ClassURL, span), weak(model.ClassURL, model.HostText, span)
		case t.View == value.Host:
			return none, weak(model.ClassURL, model.HostText, span)
		case t.View == value.Relative && strings.Contains(p.source, `\.\.`):
			return none, sufficient(model.ClassPath, span)
		case t.View > value.Canonical:
			return none, none
		}
		if ifFalse = p.unmatched(how, span); ifFalse.Lacks&value.DotDot != 0 && t.Marks&value.Rooted != 0 {
			ifFalse = withoutDots(t, span)
		}
		return p.matched(how, span), ifFalse
	})
	if result.Proof != nil && p.parse() != nil {
		// A group holds only what the pattern admits, wherever it matched.
		result = assure(result, value.Assurance{Lacks: value.AllCharacters &^ groupCharacters(p.tree)})
	}
	return result
}

func groupCharacters(tree *syntax.Regexp) (traits value.Traits) {
	if tree.Op == syntax.OpCapture || tree.MaxCap() == 0 {
		return characters(tree)
	}
	for _, sub := range tree.Sub {
		if sub.MaxCap() > 0 {
			traits |= groupCharacters(sub)
		}
	}
	return traits
}

func (m *Machine) groups(subject *Value, found []int, span model.Span) *Value {
	list := m.NewObject(value.List, span)
	for i := 0; i < len(found); i += 2 {
		if found[i] < 0 {
			m.push(list, value.Undefined)
		} else {
			m.push(list, value.OfText(subject.Text.Slice(found[i], found[i+1])))
		}
	}
	return list.Value()
}
