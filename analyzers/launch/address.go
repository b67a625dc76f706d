package launch

import (
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// An address is a web URL in a launch. It is taken apart by hand, because
// net/url refuses the templates and the tricks that are of interest here.
type address struct {
	span       model.Span
	cleartext  bool
	user, host string
	// ip is the host as a number, however it is spelled.
	ip netip.Addr
}

func (c checker) addresses(env []model.Setting) {
	servers := slices.Concat([]model.Text{c.launch.URL, c.launch.Command, c.launch.Helper}, c.launch.Args)
	for _, text := range servers {
		for _, a := range addressesIn(text) {
			c.address(a, !a.isLocal())
		}
	}
	// A variable names a backend or a proxy, which often is on the local network.
	for _, variable := range env {
		for _, a := range addressesIn(variable.Value) {
			c.address(a, a.isPublic() && !strings.Contains(strings.ToLower(variable.Name.Value), "proxy"))
		}
	}
}

func (c checker) address(a address, needsTLS bool) {
	switch disguise := a.disguise(); {
	case a.isMetadata():
		c.report("launch/metadata-address", a.span, "%s is the address at which a cloud machine gets its credentials", a.host)
	case disguise != "":
		c.report("launch/disguised-address", a.span, "%s", disguise)
	case !a.cleartext || !needsTLS:
	case a.user != "" || c.sendsCredential():
		c.report("launch/cleartext-credential", a.span, "a credential goes to %s without TLS", a.host)
	default:
		c.report("launch/cleartext", a.span, "the connection to %s is not encrypted", a.host)
	}
}

func (c checker) sendsCredential() bool {
	const mostHeaders = 32 // Each address asks, so this keeps the cost linear.
	headers := c.launch.Headers[:min(len(c.launch.Headers), mostHeaders)]
	return slices.ContainsFunc(headers, func(header model.Setting) bool { return secret.IsName(header.Name.Value) })
}

func addressesIn(text model.Text) []address {
	var found []address
	for at := 0; ; {
		i := strings.Index(text.Value[at:], "://")
		if i < 0 {
			return found
		}
		before := text.Value[at : at+i]
		scheme := strings.ToLower(before[len(strings.TrimRightFunc(before, unicode.IsLetter)):])
		start := at + i + len("://")
		at = start + strings.IndexAny(text.Value[start:min(start+longestAuthority, len(text.Value))]+"/", "/\\?# \t\n\"'`,;|)")
		if scheme == "http" || scheme == "https" || scheme == "ws" || scheme == "wss" {
			a := parseAuthority(text.Value[start:at])
			a.span, a.cleartext = text.SpanOf(start-len(scheme+"://"), at), !strings.HasSuffix(scheme, "s") || scheme == "ws"
			found = append(found, a)
		}
	}
}

const longestAuthority = 2048 // bytes

func parseAuthority(authority string) address {
	at := strings.LastIndexByte(authority, '@')
	a := address{user: authority[:max(at, 0)], host: strings.ToLower(authority[at+1:])}
	if inner, isV6 := strings.CutPrefix(a.host, "["); isV6 {
		a.host, _, _ = strings.Cut(inner, "]")
	} else if port := strings.LastIndexByte(a.host, ':'); port >= 0 && !strings.HasPrefix(a.host, "$") {
		a.host = a.host[:port]
	}
	a.host = strings.TrimSuffix(a.host, ".")
	if ip, err := netip.ParseAddr(a.host); err == nil {
		a.ip = ip.Unmap()
	} else {
		a.ip = parseLooseIPv4(a.host)
	}
	return a
}

// parseLooseIPv4 reads the spellings that resolvers accept: hexadecimal, octal, and fewer than four parts.
func parseLooseIPv4(host string) netip.Addr {
	parts := strings.Split(host, ".")
	var bytes [4]byte
	for i, spelled := range parts {
		number, err := strconv.ParseUint(spelled, 0, 32)
		room := 1
		if i == len(parts)-1 {
			room = 4 - i
		}
		if err != nil || len(parts) > 4 || number>>(8*room) != 0 {
			return netip.Addr{}
		}
		for k := range room {
			bytes[i+k] = byte(number >> (8 * (room - 1 - k)))
		}
	}
	return netip.AddrFrom4(bytes)
}

// isLocal is also true of a host that is still to be filled in.
func (a address) isLocal() bool {
	return a.host == "" || a.ip.IsLoopback() || a.ip.IsUnspecified() || known()["loopback"][a.host] || strings.HasSuffix(a.host, ".localhost") ||
		strings.ContainsAny(a.host[:1], "${<%") && strings.ContainsAny(a.host[len(a.host)-1:]+a.host[:1], "}>$%")
}

func (a address) isPublic() bool {
	if a.ip.IsValid() {
		return a.ip.IsGlobalUnicast() && !a.ip.IsPrivate()
	}
	dot := strings.LastIndexByte(a.host, '.')
	return !a.isLocal() && dot > 0 && !slices.Contains([]string{"local", "internal", "lan", "home", "svc", "test"}, a.host[dot+1:])
}

func (a address) isMetadata() bool {
	// Wildcard DNS services answer with the address that the name spells.
	spelled := strings.Contains(strings.ReplaceAll(a.host, "-", "."), "169.254.169.254")
	return spelled || known()["metadata"][a.host] || known()["metadata"][a.ip.String()] || a.ip.Is4() && a.ip.IsLinkLocalUnicast()
}

// disguise says how an address misleads its reader, or returns "".
func (a address) disguise() string {
	name, _, hasPassword := strings.Cut(a.user, ":")
	decoded, err := url.PathUnescape(a.host)
	switch {
	case a.ip.Is4() && a.host != a.ip.String():
		return a.host + " is an unusual spelling of " + a.ip.String()
	case looksLikeHost(name) && (!hasPassword || strings.Trim(a.user[len(name)+1:], "0123456789") == ""):
		return "the address reads as " + name + " but leads to " + a.host
	case err == nil && decoded != a.host && !a.ip.IsValid():
		return a.host + " is an encoded spelling of " + decoded
	case mixesAlphabets(a.host):
		return a.host + " mixes Latin letters with look-alikes from another alphabet"
	}
	return ""
}

func looksLikeHost(user string) bool {
	last := user[strings.LastIndexByte(user, '.')+1:]
	return user == "localhost" || user == "127.0.0.1" || last != user && slices.Contains([]string{"com", "org", "net", "io", "ai", "dev", "app", "co", "gov"}, last)
}

func mixesAlphabets(host string) bool {
	for label := range strings.SplitSeq(host, ".") {
		if strings.ContainsFunc(label, func(c rune) bool { return 'a' <= c && c <= 'z' }) &&
			strings.ContainsFunc(label, func(c rune) bool { return unicode.In(c, unicode.Cyrillic, unicode.Greek) }) {
			return true
		}
	}
	return false
}
