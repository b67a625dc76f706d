package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Configs are where people keep real secrets, in any form. So in a config a
// value is hidden unless it is plainly something else, which is the other way
// round from source.

// unnamed is the What of a generated word that no name marks as a credential.
// It may as well be an identifier.
const unnamed = "key or identifier"

// inSetting returns what may be secret in the value of a variable, a header or
// an option. The name is "" for a value that has none. The matches may overlap.
func inSetting(name, value string) []Match {
	if MayHoldSecret(name) && !isSetting(withoutScheme(value)) && !strings.Contains(value, "://") {
		return []Match{{0, len(value), "credential"}}
	}
	matches := inConfig(value)
	if len(matches) == 0 && !isSetting(value) {
		matches = generatedWords(value)
	}
	if len(matches) == 0 && name != "" && name[0] != '-' && looksLikePassword(value) {
		matches = []Match{{0, len(value), "password"}}
	}
	return matches
}

// inConfig returns what may be secret in the text of a config, or in a value
// that holds settings of its own: a header, a query, a shell line or JSON.
func inConfig(text string) []Match {
	matches := possible(text)
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isWordByte(text[at]) {
			at++
		}
		if name := text[start:at]; at < len(text) && strings.IndexByte("\\\"':= ", text[at]) >= 0 && MayHoldSecret(name) {
			match, found := valueAfter(text, at, name)
			if found {
				matches = append(matches, match)
			}
			at = max(at, match.End)
		}
	}
	return matches
}

// given is what joins a name to its value, and the value: in quotes, or up to
// the end of a header, of a pair or of a word.
var given = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:\\?["'])?[ \t]*[:=][ \t]*| )(?:\\"([^"\\\n]+)|"((?:[^"\\\n]|\\.)+)|'([^'\n]+))` +
		`|^:[ \t]*([^\s"'{\[|>][^"'\r\n]*)|^(?:=| )([^\s"'&;-][^\s"'&;]*)`)
})

func valueAfter(text string, at int, name string) (Match, bool) {
	const longest = 4096 // bytes
	rest := text[at:min(at+longest, len(text))]
	isPlainWord := rest[0] == ' ' && name[0] != '-' && !strings.HasPrefix(rest, " =")
	if isPlainWord || strings.HasPrefix(rest, "://") {
		return Match{}, false
	}
	groups := given().FindStringSubmatchIndex(rest)
	if groups == nil {
		return Match{}, false
	}
	match := Match{at + max(groups[2], groups[4], groups[6], groups[8], groups[10]), at + groups[1], "credential"}
	value := text[match.Start:match.End]
	return match, !isSetting(withoutScheme(value)) && !strings.Contains(value, "://")
}

// MayHoldSecret is wider than IsName: the word for a credential may stand anywhere in the name.
func MayHoldSecret(name string) bool {
	const longestName = 100
	if len(name) < 2 || len(name) > longestName {
		return false
	}
	k, words := known(), splitName(name)
	if len(words) == 0 || k.words["switches"][words[0]] || k.words["attributes"][words[len(words)-1]] {
		return false
	}
	for i, word := range words {
		isQualified := i > 0 && (word == "key" || word == "token") && k.words["qualifiers"][words[i-1]]
		isIdentifier := words[len(words)-1] == "id" && word != "session"
		if (k.words["names"][word] || k.words["hints"][word]) && !isQualified && !isIdentifier {
			return true
		}
	}
	return false
}

// isSetting reports whether a value is plainly no secret: a mode, a reference or a place.
func isSetting(value string) bool {
	return value == "" || value == Mask || known().words["modes"][strings.ToLower(value)] || isReference(value) || isPath(value)
}

var reference = sync.OnceValue(func() *regexp.Regexp {
	const one = `\$[A-Z_][A-Z0-9_]*|%\w+%|\$?\{\{?[^{}]*\}\}?|\$\([^()]*\)|<[^<>]*>`
	return regexp.MustCompile(`^(?:[ :/-]?(?:` + one + `))+$`)
})

// isReference reports whether all of a value is filled in later. A default, as in ${A:-b}, is not.
func isReference(value string) bool {
	return strings.ContainsAny(value, "$%{<") && reference().MatchString(value) && !strings.Contains(value, ":-")
}

var filePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:~|\.\.?|[A-Za-z]:|\$\{[^{}]*\}|\$[A-Z_]+|%\w+%)?[/\\][^:=@]*|[\w./\\-]+\.(?:json|pem|key|txt|p12|p8|ya?ml))$`)
})

// isPath is false for base64 that happens to begin with a slash.
func isPath(value string) bool {
	return strings.ContainsAny(value, `/\.`) && filePath().MatchString(value) && (value[0] != '/' || strings.Contains(value, ".") || !isGenerated(value))
}

// generatedWords finds keys that stand bare, or in the path or query of an address.
// A host, a commit and an image's digest are public.
func generatedWords(value string) []Match {
	if strings.Trim(value, base64Digits) == "" && strings.ContainsAny(value, "+=") && isGenerated(value) {
		return []Match{{0, len(value), unnamed}}
	}
	var matches []Match
	for at := 0; at < len(value); at++ {
		start := at
		for at < len(value) && isWordByte(value[at]) {
			at++
		}
		before := value[:start]
		isPublic := slices.ContainsFunc([]string{"//", "@", "#", "sha256:"}, func(mark string) bool { return strings.HasSuffix(before, mark) })
		if !isPublic && isGenerated(value[start:at]) {
			matches = append(matches, Match{start, at, unnamed})
		}
	}
	return matches
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="

// looksLikePassword accepts one word of letters with digits or signs, such as people choose.
func looksLikePassword(value string) bool {
	const shortest = 8
	return len(value) >= shortest && !strings.ContainsAny(value, " -_./\\:,{}[]") && !isNumber(value) && !isReference(value) && isPassword(value)
}
