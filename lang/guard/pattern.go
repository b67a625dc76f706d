package guard

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Pattern is a regular expression of the audited program, as a check sees it.
type Pattern struct {
	Source, Flags string
	// respelled is the source as RE2 writes it.
	respelled string
	// tree is nil where RE2 cannot read the expression.
	tree *syntax.Regexp
	// refused holds what negative look-aheads at its start rule out.
	refused value.Traits
	parsed  bool
	program *regexp.Regexp
}

// layout matches the spaces and comments of a verbose pattern, and as its group what must be kept.
var layout = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\\.|\[(?:\\.|[^\]])*\])|\s+|#.*`) })

// An Anchoring says where the function that applies a pattern makes it match.
type Anchoring uint8

// The anchorings.
const (
	Anywhere Anchoring = iota
	AtStart
	Throughout
)

// Patterns holds each regular expression of a package once.
type Patterns map[string]*Pattern

// Get returns the pattern of a source.
func (c Patterns) Get(source, flags string) *Pattern {
	key := flags + "/" + source
	p := c[key]
	if p == nil {
		p = &Pattern{Source: source, Flags: flags}
		c[key] = p
	}
	return p
}

// PatternSource returns the text of a compiled regular expression, and whether v is one.
func PatternSource(v *Value) (string, bool) {
	if !v.Is(value.Pattern) {
		return v.Str()
	}
	p, _ := v.Obj.Data.(*Pattern)
	return p.Source, true
}

// Of returns the pattern that a value is or spells, or nil.
func (c Patterns) Of(v *Value) *Pattern {
	if v.Is(value.Pattern) {
		p, _ := v.Obj.Data.(*Pattern)
		return p
	}
	if source, ok := v.Str(); ok {
		return c.Get(source, "")
	}
	return nil
}

var asRE2 = strings.NewReplacer(`\Z`, `\z`, `(?<!`, `(?!`, `(?<=`, `(?=`, `[^]`, `[\s\S]`)

// codePoint matches the escapes by which other engines name a character, and an escaped backslash, which starts none.
var codePoint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\(?:\\|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|u\{[[:xdigit:]]+\})`)
})

// parse reads the expression with RE2, which lacks look-arounds. Leaving them
// out can only admit more.
func (p *Pattern) parse() *syntax.Regexp {
	const longest = 2000
	if p.parsed || len(p.Source) > longest {
		return p.tree
	}
	p.parsed = true
	source := codePoint().ReplaceAllStringFunc(asRE2.Replace(p.Source), func(escape string) string {
		if len(escape) == len(`\\`) {
			return escape
		}
		return `\x{` + strings.Trim(escape[len(`\u`):], "{}") + "}"
	})
	if rest, inline := strings.CutPrefix(source, "(?x)"); inline || strings.ContainsAny(p.Flags, "x") {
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
	if strings.Contains(p.Flags, "m") {
		source = "(?m)" + source
	}
	if strings.Contains(p.Flags, "i") {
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
		traits = LeadingTraits(singles(tree))
	}
	return traits
}

// LeadingTraits returns what a string lacks if it starts with none of the characters.
func LeadingTraits(characters value.Traits) (traits value.Traits) {
	if characters&value.Characters("-") != 0 {
		traits |= value.LeadingDash
	}
	if characters&value.Characters("/") != 0 {
		traits |= value.LeadingSlash
	}
	return traits
}

// Compiled returns the pattern ready to run on a constant, or nil.
func (p *Pattern) Compiled() *regexp.Regexp {
	if p.program == nil && p.parse() != nil && !strings.Contains(p.Source, "(?<") && !strings.Contains(p.Source, "(?!") && !strings.Contains(p.Source, "(?=") {
		p.program, _ = regexp.Compile(p.respelled)
	}
	return p.program
}

// matched returns what it proves of a string that the pattern matches it.
func (p *Pattern) matched(how Anchoring, span model.Span) value.Assurance {
	tree := p.parse()
	if tree == nil {
		return Nothing
	}
	traits := p.refused
	fromStart := how != Anywhere || anchored(tree, syntax.OpBeginText)
	if fromStart {
		first, _ := firstCharacters(tree)
		traits |= LeadingTraits(^first)
	}
	if fromStart && (how == Throughout || anchored(tree, syntax.OpEndText)) {
		traits |= value.AllCharacters &^ characters(tree)
		if !dotsOf(tree).double {
			traits |= value.DotDot
		}
	}
	a := Excluding(traits, model.LoosePattern, span)
	if fromStart && fixesHost(tree) {
		a.Safe |= model.ClassURL
	}
	return a
}

// unmatched returns what it proves of a string that the pattern is not found in it.
func (p *Pattern) unmatched(how Anchoring, span model.Span) value.Assurance {
	tree := p.parse()
	if tree == nil {
		return Nothing
	}
	if how != Anywhere {
		return Excluding(LeadingTraits(singles(tree))|p.absolutes(), model.Denylist, span)
	}
	a := Excluding(singles(tree)|p.absolutes(), model.Denylist, span)
	if anchored(tree, syntax.OpBeginText) {
		return a
	}
	return a.And(Weak(TextClasses, model.Denylist, span))
}

// absolutes returns the ways of starting an absolute URL that the pattern finds.
func (p *Pattern) absolutes() (traits value.Traits) {
	if !strings.ContainsAny(p.Source, ":/") || p.Compiled() == nil {
		return 0
	}
	if p.program.MatchString("http://example.com") && p.program.MatchString("https://example.com") {
		traits |= value.OwnScheme
	}
	if p.program.MatchString("//example.com") {
		traits |= value.OwnHost
	}
	return traits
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

// Test is that the pattern matches.
func (p *Pattern) Test(how Anchoring, span model.Span) Test {
	return func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
		switch {
		case t.View == value.Address:
			return Nothing, Public(span)
		case t.View == value.Host && p.parse() != nil && anchored(p.tree, syntax.OpEndText) && strings.Contains(p.Source, `\.`) && !strings.Contains(p.Source, `\d`):
			return Sufficient(model.ClassURL, span), Weak(model.ClassURL, model.HostText, span)
		case t.View == value.Host:
			return Nothing, Weak(model.ClassURL, model.HostText, span)
		case t.View == value.Relative && strings.Contains(p.Source, `\.\.`):
			return Nothing, Sufficient(model.ClassPath, span)
		case t.View > value.Canonical:
			return Nothing, Nothing
		}
		if ifFalse = p.unmatched(how, span); ifFalse.Lacks&value.DotDot != 0 && t.Marks&value.Rooted != 0 {
			ifFalse = withoutDots(t, span)
		}
		return p.matched(how, span), ifFalse
	}
}

// InGroups returns the special characters that a group of a match can hold.
func (p *Pattern) InGroups() value.Traits { return groupCharacters(p.parse()) }

// Alphabet returns the special characters that a match can hold, and the traits that are each enough for one.
func (p *Pattern) Alphabet() (held, enough value.Traits) {
	return characters(p.parse()), singles(p.parse())
}

// IsUnderstood reports whether anything can be said of the pattern's matches.
func (p *Pattern) IsUnderstood() bool { return p.parse() != nil }
