package secret

import "strings"

// A Match is the bytes [Start, End) of a text that hold a credential.
type Match struct {
	Start, End int
	// What is "GitHub token", "private key", "password" or "credential".
	What string
}

// Likely returns the matches of Literals, and also any long random word soon
// after the name of a credential, however the two are joined.
func Likely(text string) []Match { return scan(text, true) }

// Literals returns the credentials that are written out in text, in order and
// apart: tokens of a known shape, private keys, passwords in URLs, and values
// that a scheme such as Bearer, or a name with "=" or ":", marks as credentials.
func Literals(text string) []Match { return scan(text, false) }

// A scanner goes through a text word by word, and remembers the last name of a credential.
type scanner struct {
	text  string
	eager bool
	name  string
	// nameEnd is the offset after name.
	nameEnd int
	// judged counts the bytes of the values so far, and judgedEnd is where the last one ends.
	judged, judgedEnd int
}

func scan(text string, eager bool) []Match {
	var matches []Match
	s, k := scanner{text: text, eager: eager}, known()
	for at := 0; at < len(text); {
		if !isWordByte(text[at]) {
			at++
			continue
		}
		end := at
		for end < len(text) && isWordByte(text[end]) {
			end++
		}
		if s.name == "" && !k.mayMatter(text, at, end) {
			at = end
			continue
		}
		if match, found := s.match(at, end); found {
			matches, end, s.name = append(matches, match), max(end, match.End), ""
		} else if word := text[at:end]; mayBeName(word) && (IsName(word) || s.name == "" && strings.EqualFold(word, "basic")) {
			s.name, s.nameEnd = word, end
		} else if s.name != "" && end-s.nameEnd < len(`": "SSO-Key`) && known().words["schemes"][strings.ToLower(word)] {
			s.nameEnd = end
		}
		at = end
	}
	return matches
}

func isWordByte(c byte) bool { return wordBytes[c] }

var wordBytes = func() (is [256]bool) {
	for c := range is {
		is[c] = 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
	}
	return is
}()

// mayMatter is false for most words of a source file: those at [start, end)
// that can be no token, option or scheme, and that do not end as a name does.
func (k *knowledge) mayMatter(text string, start, end int) bool {
	if text[start] == '-' || strings.HasPrefix(text[end:], "://") || end-start >= k.shortestToken[text[start]] {
		return true
	}
	for end > start && (text[end-1] < 'A' || text[end-1] == '_') {
		end--
	}
	return end-start >= 2 && k.lastLetters[letterPair(text[:end])]
}

// letterPair numbers the last two letters of a word, in either case.
func letterPair(word string) int { return int(word[len(word)-2]&31)<<5 | int(word[len(word)-1]&31) }

// mayBeName spares most words the cost of IsName, by looking only at their last part.
func mayBeName(word string) bool {
	end := len(word)
	for end > 0 && (word[end-1] < 'A' || word[end-1] == '_') {
		end--
	}
	word = word[:end]
	start := end
	for start > 0 && word[start-1] != '.' && word[start-1] != '_' && word[start-1] != '-' {
		if start--; start > 0 && word[start] < 'a' && word[start-1] >= 'a' {
			break
		}
	}
	const shortest = 2
	if end-start < shortest {
		return false
	}
	var last [16]byte
	n := copy(last[:], word[start:])
	for i := range n {
		last[i] |= 0x20
	}
	return known().endings[string(last[:n])]
}

// match looks for a credential that begins with, or follows, the word at [start, end).
func (s *scanner) match(start, end int) (Match, bool) {
	word := strings.TrimRight(s.text[start:end], ".")
	if issuer := Issuer(word); issuer != "" && (s.eager || !isPlaceholder(word)) {
		return Match{start, start + len(word), issuer}, true
	}
	if word == "-----BEGIN" {
		return s.privateKey(end)
	}
	if strings.HasPrefix(s.text[end:], "://") {
		return s.userinfo(end + len("://"))
	}
	if (word == "-u" || word == "--user") && strings.HasPrefix(s.text[end:], " ") {
		return s.login(end + 1)
	}
	if s.name == "" {
		return Match{}, false
	}
	return s.namedValue(start)
}

// namedValue judges the value at start by the name before it.
func (s *scanner) namedValue(start int) (Match, bool) {
	const reach, longestValue = 120, 8192 // in bytes
	if start-s.nameEnd > reach {
		s.name = ""
		return Match{}, false
	}
	for start > s.nameEnd && strings.IndexByte("/+!@#%^*$<{", s.text[start-1]) >= 0 {
		start--
	}
	between := s.text[s.nameEnd:start]
	direct := strings.Trim(between, " \t\r\n\"'`\\:=,]") == "" || between == " is "
	// A value may hold another name and value, but not so often that the cost stops being linear.
	overdrawn := start < s.judgedEnd && s.judged > 2*start+longestValue
	if overdrawn || !direct && (!s.eager || !strings.ContainsAny(s.text[start-1:start], "\"'`=")) {
		return Match{}, false
	}
	stops := " \t\r\n\"'`\\&,;()"
	if quote := s.text[start-1]; direct && (quote == '"' || quote == '\'') {
		stops = "\r\n\\ " + string(quote)
	}
	value := s.text[start:min(start+longestValue, len(s.text))]
	if i := strings.IndexAny(value, stops); i >= 0 {
		value = value[:i]
	}
	s.judged, s.judgedEnd = s.judged+len(value), start+len(value)
	if strings.HasPrefix(s.text[s.judgedEnd:], "(") {
		return Match{}, false // a call
	}
	name := s.name
	if !direct || !strings.ContainsAny(between, ":=,") && name[0] != '-' {
		name = "" // in prose only a random word is taken for a password
	}
	return Match{start, start + len(value), "credential"}, isCredential(name, value)
}

// userinfo finds the password, or the lone token, of the URL whose authority begins at start.
func (s *scanner) userinfo(start int) (Match, bool) {
	authority := s.text[start:]
	if i := strings.IndexAny(authority, "/ \t\r\n\"'`\\"); i >= 0 {
		authority = authority[:i]
	}
	end := strings.LastIndexByte(authority, '@')
	if end < 0 {
		return Match{}, false
	}
	user, password, _ := strings.Cut(authority[:end], ":")
	if isCredential("", user) {
		return Match{start, start + end, "credential"}, true
	}
	match := Match{start + end - len(password), start + end, "password"}
	if s.eager {
		return match, !isPlaceholder(password)
	}
	return match, password != user && !isPlaceholder(password) && isPassword(password)
}

// login finds the password in the "user:password" that begins at start, as curl takes it.
func (s *scanner) login(start int) (Match, bool) {
	const longest = 256
	rest := s.text[start:min(start+longest, len(s.text))]
	if i := strings.IndexAny(rest, " \t\r\n\"'`\\"); i >= 0 {
		rest = rest[:i]
	}
	_, password, _ := strings.Cut(rest, ":")
	return Match{start + len(rest) - len(password), start + len(rest), "password"}, isCredential("", password)
}

// privateKey finds the body of the PEM block whose label begins at start.
func (s *scanner) privateKey(start int) (Match, bool) {
	const label, longestLabel, shortestBody = "PRIVATE KEY-----", 40, 40
	i := strings.Index(s.text[start:min(start+longestLabel, len(s.text))], label)
	if i < 0 {
		return Match{}, false
	}
	start += i + len(label)
	body, _, _ := strings.Cut(s.text[start:], "-----")
	return Match{start, start + len(body), "private key"}, len(body) >= shortestBody && isRandom(body)
}
