// Package secret recognises credentials: to report those that are written out,
// and to keep them out of everything that the auditor prints.
package secret

import (
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/mcpaudit/mcpaudit/rules/table"
)

type shape struct {
	prefix string
	length int // the least number of bytes after the prefix
	issuer string
}

type knowledge struct {
	shapes [256][]shape // by first byte
	words  map[string]map[string]bool
	blanks []string

	passwordOptions []passwordOption
	// endings has the last words that a name may have, without their numbering.
	endings map[string]bool
	// lastLetters marks how those end, and shortestToken is by a token's first byte.
	lastLetters   [1 << 10]bool
	shortestToken [256]int
}

var known = sync.OnceValue(func() *knowledge {
	k := &knowledge{words: map[string]map[string]bool{}, endings: map[string]bool{"basic": true}}
	for _, row := range table.Rows("secrets.txt") {
		switch row.Section {
		case "tokens":
			length, _ := strconv.Atoi(row.Words[1])
			for _, prefix := range table.Expand(row.Words[0]) {
				k.shapes[prefix[0]] = append(k.shapes[prefix[0]], shape{prefix, length, strings.Join(row.Words[2:], " ")})
			}
		case "password-options":
			k.passwordOptions = append(k.passwordOptions, passwordOption{row.Words[0], row.Words[1], row.Words[2] == "attached"})
		case "blanks":
			k.blanks = append(k.blanks, row.Words...)
		default:
			if k.words[row.Section] == nil {
				k.words[row.Section] = map[string]bool{}
			}
			for _, word := range row.Words {
				k.words[row.Section][word] = true
				if row.Section == "names" || row.Section == "suffixes" {
					k.endings[strings.TrimRight(word, "0123456789")] = true
				}
			}
		}
	}
	for ending := range k.endings {
		if len(ending) >= 2 {
			k.lastLetters[letterPair(ending)] = true
		}
	}
	for first, shapes := range k.shapes {
		k.shortestToken[first] = math.MaxInt
		for _, shape := range shapes {
			k.shortestToken[first] = min(k.shortestToken[first], len(shape.prefix)+shape.length)
		}
	}
	return k
})

// IsLiteral reports whether the value of a variable, header, flag or key is a
// real credential, as opposed to a placeholder, a reference or a setting. The
// name may be empty; then only the value's own shape counts.
func IsLiteral(name, value string) bool {
	if len(Literals(value)) > 0 {
		return true
	}
	return IsName(name) && isCredential(name, withoutScheme(value))
}

// IsName reports whether a variable, header, flag or key of this name holds a credential.
func IsName(name string) bool {
	const longestName = 100
	if len(name) > longestName {
		return false
	}
	k, words := known(), splitName(name)
	for len(words) > 1 && k.words["suffixes"][words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || !k.words["names"][words[len(words)-1]] {
		return false
	}
	last := words[len(words)-1]
	return len(words) == 1 || last != "key" && last != "token" || !k.words["qualifiers"][words[len(words)-2]]
}

// Issuer names the kind of token that value begins with, or returns "".
func Issuer(value string) string {
	if value == "" {
		return ""
	}
	for _, shape := range known().shapes[value[0]] {
		body, found := strings.CutPrefix(value, shape.prefix)
		if found && len(body) >= shape.length && isRandom(body) && (shape.prefix != "eyJ" || strings.Count(body, ".") == 2) {
			return shape.issuer
		}
	}
	return ""
}

// splitName returns the lower-case words of snake, kebab or camel case, without numbering.
func splitName(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	words := strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	if n := len(words); n > 1 && isNumber(words[n-1]) {
		return words[:n-1]
	}
	return words
}

func withoutScheme(value string) string {
	value = strings.TrimSpace(value)
	if scheme, rest, found := strings.Cut(value, " "); found && known().words["schemes"][strings.ToLower(scheme)] {
		return strings.TrimSpace(rest)
	}
	return value
}

// isCredential judges a value whose name says that it is a credential.
func isCredential(name, value string) bool {
	const shortestPassword, shortestKey = 8, 16
	if len(value) < shortestPassword || isNumber(value) || isPlaceholder(value) || isLocation(value) {
		return false
	}
	if lower := strings.ToLower(name); strings.Contains(lower, "pass") || strings.Contains(lower, "pwd") {
		return isPassword(value)
	}
	return len(value) >= shortestKey && !strings.ContainsAny(value, " \t\n") && isRandom(value)
}

// isPassword accepts less than isRandom, because people choose passwords. It
// wants a digit or a sign among letters, and no word that names the thing itself.
func isPassword(value string) bool {
	lower := strings.ToLower(value)
	for _, word := range []string{"passw", "secret", "test", " "} {
		if strings.Contains(lower, word) {
			return false
		}
	}
	return isRandom(value) || strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsAny(value, "0123456789!@#%^&*+?")
}

// isPlaceholder reports whether a value is a reference to a credential or a blank for one.
func isPlaceholder(value string) bool {
	if value == "" || strings.ContainsAny(value[:1], "$%<[{") || strings.Contains(value, "$(") {
		return true
	}
	for _, pair := range []string{"{}", "<>"} {
		if open := strings.IndexByte(value, pair[0]); open >= 0 && strings.IndexByte(value[open:], pair[1]) > 0 {
			return true
		}
	}
	lower := strings.ToLower(value)
	for _, blank := range known().blanks {
		if strings.Contains(lower, blank) {
			return true
		}
	}
	return false
}

// isLocation reports whether a value says where a credential is kept.
func isLocation(value string) bool {
	for _, prefix := range []string{"./", "../", "~", `.\`, "arn:", "env:", "file:", "vault:", "keychain:", "projects/", "process.env", "os.environ"} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	for _, suffix := range []string{".json", ".pem", ".key", ".txt", ".p12", ".p8"} {
		if strings.HasSuffix(value, suffix) {
			return true
		}
	}
	return strings.Contains(value, "://") || strings.Contains(value, `:\`) || value[0] == '/' && strings.Count(value, "/") > 1 && !isRandom(value)
}

func isNumber(value string) bool { return strings.Trim(value, "0123456789.,_-") == "" }

// isRandom tells generated text from words: it keeps switching between digits,
// lower case and upper case, other than at the capital that starts a word.
func isRandom(value string) bool {
	switches, letters, distinct := countSwitches(value)
	return distinct >= 8 && switches >= 3 && switches*12 >= letters
}

// isGenerated asks more than isRandom, for a word that no name marks as a
// credential: "mcp-server-k8s-v2" is not one.
func isGenerated(word string) bool {
	const shortest, manySwitches = 16, 6
	switches, _, _ := countSwitches(word)
	return len(word) >= shortest && isRandom(word) && (switches >= manySwitches || !strings.ContainsAny(word, "-_. "))
}

// IsStrong reports whether a secret is too hard to guess for its hash to give it away.
func IsStrong(value string) bool {
	const longPhrase, shortest, manySwitches = 48, 16, 6
	switches, _, _ := countSwitches(value)
	return len(value) >= longPhrase || Issuer(value) != "" || len(value) >= shortest && switches >= manySwitches
}

func countSwitches(value string) (switches, letters, distinct int) {
	const classDigit, classLower, classUpper = 1, 2, 3
	var seen [128]bool
	previous := 0
	for i := range len(value) {
		var class int
		switch c := value[i]; {
		case '0' <= c && c <= '9':
			class = classDigit
		case 'a' <= c && c <= 'z':
			class = classLower
		case 'A' <= c && c <= 'Z':
			class = classUpper
		default:
			previous = 0
			continue
		}
		if letters++; !seen[value[i]] {
			seen[value[i]] = true
			distinct++
		}
		switch {
		case previous == 0 || class == previous || previous == classUpper && class == classLower:
		case class == classDigit || previous == classDigit || !startsWord(value[i+1:]):
			switches++
		}
		previous = class
	}
	return switches, letters, distinct
}

// startsWord reports whether the capital before rest begins a camel-case word.
func startsWord(rest string) bool {
	return len(rest) >= 2 && unicode.IsLower(rune(rest[0])) && unicode.IsLower(rune(rest[1]))
}
