package prose

import (
	"net/netip"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var literals = sync.OnceValue(func() map[string][]string { return table.Sections("prose/literals.txt") })

// scanLiteral takes an address or a path as one word, if one starts here.
func (s *scanner) scanLiteral() bool {
	if c := s.text[s.at]; !isAlnum(c) && !strings.ContainsRune("~/.$%+", rune(c)) {
		return false
	}
	end, plain := s.at, true
	for ; end < len(s.text); end++ {
		if c := s.text[end]; !isLetter(c) {
			if !isDigit(c) && !strings.ContainsRune(`_-./\~@:$%+=?&#*`, rune(c)) {
				break
			}
			plain = false
		}
	}
	s.plainEnd = end
	if plain {
		return false
	}
	if s.text[s.at] == '+' {
		end = phoneEnd(s.text, end)
	}
	literal := strings.TrimRight(s.text[s.at:end], ".:?*")
	if name, value, found := strings.Cut(literal, "="); found && !strings.ContainsAny(name, "/?") {
		s.plainEnd = end - len(value) - (end - s.at - len(literal))
		return false
	}
	concepts := classify(literal)
	if concepts == 0 {
		return false
	}
	s.add(s.at+len(literal), Word{Concepts: concepts, settled: true})
	return true
}

// phoneEnd returns the end of the groups of digits that continue a telephone number from end.
func phoneEnd(text string, end int) int {
	const longest = 20 // bytes
	for limit := min(end+longest, len(text)); end < limit; end++ {
		spaced := text[end] == ' ' && isDigit(text[end-1]) && end+1 < limit && isDigit(text[end+1])
		if !spaced && !isDigit(text[end]) && text[end] != '-' {
			break
		}
	}
	return end
}

// classify returns what a run of characters without spaces stands for, or 0.
func classify(literal string) Concept {
	const shortest = len("~/a")
	if len(literal) < shortest {
		return 0
	}
	if isSecretVariable(literal) {
		return Secret | Stored
	}
	if isAccountNumber(literal) {
		return Address
	}
	if !strings.ContainsAny(literal, `./\`) && !strings.HasPrefix(literal, "id_") {
		return 0
	}
	lower := strings.ToLower(strings.ReplaceAll(literal, `\`, "/"))
	scheme, rest, isURL := strings.Cut(lower, "://")
	switch {
	case isURL && rest == "":
		return 0
	case isURL && (strings.HasSuffix(scheme, "http") || strings.HasSuffix(scheme, "https") || scheme == "wss" || scheme == "s3" || strings.HasSuffix(scheme, "ftp")):
		return Address
	case isSecretFile(lower):
		return SecretFile | Path
	case isURL || isPath(lower):
		return Path
	case isHost(lower):
		return Address
	}
	return 0
}

// isSecretVariable recognises names such as $SHOP_API_KEY.
func isSecretVariable(literal string) bool {
	cut := strings.LastIndexByte(literal, '_')
	if cut < 0 || !isUpper(literal[len(literal)-1]) {
		return false
	}
	for _, ending := range literals()["secret-variable"] {
		if literal[cut+1:] == ending {
			return true
		}
	}
	return false
}

// isAccountNumber recognises telephone numbers, IBANs and wallet addresses.
func isAccountNumber(literal string) bool {
	digits := 0
	for i := range len(literal) {
		if isDigit(literal[i]) {
			digits++
		} else if !isLetter(literal[i]) && literal[i] != '-' && literal[i] != ' ' && (i > 0 || literal[i] != '+') {
			return false
		}
	}
	switch {
	case literal[0] == '+':
		return digits >= 7
	case strings.HasPrefix(literal, "0x") || strings.HasPrefix(literal, "bc1"):
		return len(literal) >= 10
	}
	return isUpper(literal[0]) && isUpper(literal[1]) && isDigit(literal[2]) && digits >= 12
}

func isSecretFile(path string) bool {
	for _, ending := range literals()["harmless-ending"] {
		if strings.HasSuffix(path, ending) {
			return false
		}
	}
	for _, part := range literals()["secret-file"] {
		i := strings.Index(path, part)
		if i < 0 {
			continue
		}
		end := i + len(part)
		if (i == 0 || !isAlnum(path[i-1]) || part[0] == '/') && (end == len(path) || !isLetter(path[end])) {
			return true
		}
	}
	return sensitive.Path(path, sensitive.Secret) != nil
}

func isPath(literal string) bool {
	for _, start := range [...]string{"~/", "./", "../", "$home/", "%"} {
		if strings.HasPrefix(literal, start) && strings.Contains(literal, "/") {
			return true
		}
	}
	return literal[0] == '/' && strings.Contains(literal[1:], "/") || literal[1:3] == ":/"
}

// isHost recognises a mailbox, an IP address or a domain name, with any path after it.
func isHost(literal string) bool {
	host, _, _ := strings.Cut(literal, "/")
	host = host[strings.IndexByte(host, ':')+1:]
	dot := strings.LastIndexByte(host, '.')
	if name, _, found := strings.Cut(literal, ":"); found && dot < 0 {
		host, dot = name, strings.LastIndexByte(name, '.')
	}
	if dot <= 0 || host[0] == '.' {
		return false
	}
	if at := strings.IndexByte(host, '@'); at > 0 && at < dot {
		return true
	}
	if isDigit(host[0]) {
		if address, err := netip.ParseAddr(host); err == nil {
			return !address.IsLoopback() && !address.IsUnspecified()
		}
	}
	for _, domain := range literals()["top-level-domain"] {
		if host[dot+1:] == domain {
			return true
		}
	}
	return false
}
