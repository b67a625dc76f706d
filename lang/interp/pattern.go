package interp

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A pattern is a regular expression of the audited program, as a check sees it.
type pattern struct {
	source, flags string
	// respelled is the source as RE2 writes it.
	respelled string
	// tree is nil where RE2 cannot read the expression.
	tree *syntax.Regexp
	// refused holds what negative look-aheads at its start rule out.
	refused  value.Traits
	parsed   bool
	compiled *regexp.Regexp
}

// layout matches the spaces and comments of a verbose pattern, and as its group what must be kept.
var layout = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\\.|\[(?:\\.|[^\]])*\])|\s+|#.*`) })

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

var asRE2 = strings.NewReplacer(`\Z`, `\z`, `(?<!`, `(?!`, `(?<=`, `(?=`, `\u00`, `\x`, `[^]`, `[\s\S]`)

// parse reads the expression with RE2, which lacks look-arounds. Leaving them
// out can only admit more.
func (p *pattern) parse() *syntax.Regexp {
	const longest = 2000
	if p.parsed || len(p.source) > longest {
		return p.tree
	}
	p.parsed = true
	source := asRE2.Replace(p.source)
	if rest, inline := strings.CutPrefix(source, "(?x)"); inline || strings.ContainsAny(p.flags, "x") {
		source = layout().ReplaceAllString(rest, "$1")
	}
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
	p.respelled = source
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
		p.compiled, _ = regexp.Compile(p.respelled)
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
		if !dotsOf(tree).double {
			traits |= value.DotDot
		}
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
		return excluding(leadingTraits(singles(tree))|p.absolutes(), model.Denylist, span)
	}
	a := excluding(singles(tree)|p.absolutes(), model.Denylist, span)
	if anchored(tree, syntax.OpBeginText) {
		return a
	}
	return a.And(weak(textClasses, model.Denylist, span))
}

// absolutes returns the ways of starting an absolute URL that the pattern finds.
func (p *pattern) absolutes() (traits value.Traits) {
	if !strings.ContainsAny(p.source, ":/") || p.regexp() == nil {
		return 0
	}
	if p.compiled.MatchString("http://example.com") && p.compiled.MatchString("https://example.com") {
		traits |= value.OwnScheme
	}
	if p.compiled.MatchString("//example.com") {
		traits |= value.OwnHost
	}
	return traits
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
