package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/text/needles"
)

// possible returns what a report hides in any text: the likely credentials, and
// passwords that are too plain to accuse anyone of. They may overlap.
func possible(text string) []Match {
	matches := Likely(text)
	end := 0 // of the last match, so that no text is searched twice
	for needle, at := range passwordMarks().In(text) {
		if at < end {
			continue
		}
		if match, found := passwordAfter(text, at+len(needle), needle == "auth"); found {
			matches, end = append(matches, match), match.End
		}
	}
	return slices.Concat(matches, logins(text), userOptions(text), passwordOptions(text))
}

var passwordMarks = sync.OnceValue(func() *needles.Set { return needles.IgnoringCase("passw", "passphrase", "secret", "auth") })

var (
	// assigned is the rest of a name, perhaps its type, and the string that it is given.
	assigned = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^["']?\]?\s*(?::\s*[\w\[\] |]+=|[:=])\s*[rb]?(?:"([^"\n]+)"|'([^'\n]+)')`)
	})
	// paired is the user and password of auth=(…) or BasicAuth(…).
	paired = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^["']?\s*[:=]?\s*[(\[]\s*(?:"[^"\n]*"|'[^'\n]*'|[\w.]+)\s*,\s*(?:"([^"\n]+)"|'([^'\n]+)')\s*,?\s*[)\]]`)
	})
)

// passwordAfter finds the string that code gives to the name which goes on at the offset.
func passwordAfter(text string, at int, isPair bool) (Match, bool) {
	const longestName, reach, longestPassword = 64, 200, 64 // in bytes
	start, end := at, at
	for start > max(at-longestName, 0) && isWordByte(text[start-1]) {
		start--
	}
	for end < min(at+longestName, len(text)) && isWordByte(text[end]) {
		end++
	}
	rest, pattern := text[end:min(end+reach, len(text))], assigned
	line, _, _ := strings.Cut(rest, "\n")
	switch {
	case !strings.ContainsAny(line, `"'`):
		return Match{}, false
	case isPair && end == at:
		pattern = paired
	case isPair || !isPasswordName(text[start:end]):
		return Match{}, false
	}
	groups := pattern().FindStringSubmatchIndex(rest)
	if groups == nil {
		return Match{}, false
	}
	match := Match{end + max(groups[2], groups[4]), end + max(groups[3], groups[5]), "password"}
	value := text[match.Start:match.End]
	return match, len(value) <= longestPassword && !isSetting(value) && !speaksOfCredential(value)
}

func isPasswordName(name string) bool {
	words := splitName(name)
	return len(words) > 0 && known().words["passwords"][words[len(words)-1]]
}

// speaksOfCredential tells a label, a message or a variable's name from a password.
func speaksOfCredential(value string) bool {
	return !strings.ContainsAny(value, "0123456789") && slices.ContainsFunc(splitName(value), func(word string) bool { return known().words["names"][word] })
}

// logins finds the password in "user:password@host", with or without a scheme
// before it. Drivers accept a "/" or an "@" in it, which a URL would have to escape.
func logins(text string) []Match {
	const stops = " \t\r\n\"'`\\<>"
	var matches []Match
	for done := 0; ; {
		sign := strings.IndexByte(text[done:], '@')
		if sign < 0 {
			return matches
		}
		start := done + strings.LastIndexAny(text[done:done+sign], stops) + 1
		length := strings.IndexAny(text[start:], stops)
		if done = start + length; length < 0 {
			done = len(text)
		}
		if match, found := loginIn(text[start:done]); found {
			matches = append(matches, Match{start + match.Start, start + match.End, "password"})
		}
	}
}

var login = sync.OnceValue(func() *regexp.Regexp {
	const scheme, host = `[\w+.:-]*://`, `(?:tcp|unix)\(|/\w|[\w-]+(?::\d|/\w|(?:\.[\w-]+)*\.[a-zA-Z]{2})|\d+\.\d+\.\d+\.\d+`
	return regexp.MustCompile(`^(?:[\w.-]+=)?(?:` + scheme + `([\w.%+-]*):(.+)@[\w\[]|([\w.%+-]+):([^/].*)@(?:` + host + `))`)
})

func loginIn(word string) (Match, bool) {
	const longest = 512 // bytes
	if len(word) > longest || !strings.Contains(word, ":") {
		return Match{}, false
	}
	groups := login().FindStringSubmatchIndex(word)
	if groups == nil {
		return Match{}, false
	}
	match := Match{Start: max(groups[4], groups[8]), End: max(groups[5], groups[9])}
	user, password := word[max(groups[2], groups[6]):match.Start-1], word[match.Start:match.End]
	port, _, hasPath := strings.Cut(password, "/")
	isAddress := hasPath && (isNumber(port) || isReference(port)) || known().words["protocols"][user] || strings.HasPrefix(word[match.End:], "@sha256:")
	return match, !isAddress && !isReference(password)
}
