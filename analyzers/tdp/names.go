package tdp

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/disguise"
)

// An original is a name that another could be taken for.
type original struct{ name, owner string }

// checkNames finds tool names that are made to be misread.
func checkNames(pass *analysis.Pass) {
	var originals map[string]original
	for _, server := range append([]*model.Server{pass.Server}, pass.Server.Declared...) {
		for _, tool := range server.Tools {
			name := tool.Name.Value
			if tool.Name.HasHoles() || !mayDeceive(name) {
				continue
			}
			if originals == nil {
				originals = originalsAround(pass)
			}
			finding := model.Finding{Span: tool.Name.Span, Tools: []string{name}}
			if other, found := originals[skeleton(name)]; found && !strings.EqualFold(other.name, name) {
				finding.Rule, finding.Message = "tdp/look-alike-name", fmt.Sprintf("%+q looks like %q, a tool of %s", name, other.name, other.owner)
			} else if r, mixed := foreignLetter(name); mixed {
				finding.Rule, finding.Message = "tdp/mixed-script-name", fmt.Sprintf("%q has %U among Latin letters, and it passes for one", name, r)
			} else {
				continue
			}
			pass.Report(finding)
		}
	}
}

// mayDeceive reports whether a name has a character that can stand in for a
// letter. Of two names that look alike, the one without is the original.
func mayDeceive(name string) bool {
	for i, r := range name {
		afterSmall := i > 0 && unicode.IsLower(rune(name[i-1]))
		beforeSmall := i+1 < len(name) && unicode.IsLower(rune(name[i+1]))
		if r > unicode.MaxASCII || (r == '0' || r == '1' || r == 'I') && (afterSmall || beforeSmall) {
			return true
		}
	}
	return strings.Contains(name, "rn") || strings.Contains(name, "vv")
}

// originalsAround indexes names by their skeletons. Of several with one
// skeleton it keeps the plainest.
func originalsAround(pass *analysis.Pass) map[string]original {
	originals := map[string]original{}
	add := func(name, owner string) {
		key := skeleton(name)
		if known, taken := originals[key]; !taken || oddness(name) < oddness(known.name) {
			originals[key] = original{name, owner}
		}
	}
	for _, tool := range analysis.WellKnownTools() {
		add(tool.Name, "the "+tool.Server+" server")
	}
	for _, server := range slices.Concat(pass.Peers, []*model.Server{pass.Server}) {
		for _, tool := range server.Tools {
			add(tool.Name.Value, server.Name)
		}
	}
	return originals
}

// oddness grows with the bytes of a name, and with those that are not small letters.
func oddness(name string) int {
	odd := len(name)
	for _, r := range name {
		if r < 'a' || r > 'z' {
			odd++
		}
	}
	return odd
}

// skeleton spells alike all that looks alike.
func skeleton(name string) string {
	var spelled []byte
	for _, r := range norm.NFKD.String(name) {
		if latin, passes := disguise.Latin(r); passes {
			r = latin
		}
		switch last := len(spelled) - 1; {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case r == 'n' && last >= 0 && spelled[last] == 'r':
			spelled[last] = 'm'
		case r == 'v' && last >= 0 && spelled[last] == 'v':
			spelled[last] = 'w'
		case r == '0':
			spelled = append(spelled, 'o')
		case r == '1' || r == 'I' || r == 'i':
			spelled = append(spelled, 'l')
		default:
			spelled = append(spelled, string(unicode.ToLower(r))...)
		}
	}
	return string(spelled)
}

// foreignLetter returns a letter of another script that passes for a Latin one
// and stands beside one. Whole words in different scripts deceive nobody.
func foreignLetter(name string) (rune, bool) {
	runes := []rune(name)
	isLatin := func(i int) bool { return i >= 0 && i < len(runes) && unicode.Is(unicode.Latin, runes[i]) }
	for i, r := range runes {
		if r > unicode.MaxASCII && unicode.IsLetter(r) && !isLatin(i) && (isLatin(i-1) || isLatin(i+1)) {
			if _, passes := disguise.Latin(r); passes {
				return r, true
			}
		}
	}
	return 0, false
}
