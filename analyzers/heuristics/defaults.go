package heuristics

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var commandWords = sync.OnceValue(func() map[string]table.Set { return table.Sets("command-defaults.txt") })

// suspiciousDefault looks at what a call sends when the model leaves a
// parameter out, which the user is seldom shown.
func (c checker) suspiciousDefault(node schema.Node) {
	var visit func(*model.Value)
	visit = func(value *model.Value) {
		for _, item := range value.Elements() {
			visit(item)
		}
		for _, member := range value.Fields() {
			visit(member.Value)
		}
		if text := strings.TrimSpace(value.Str()); strings.ContainsAny(text, "/\\. ") {
			c.defaultText(node.Name.Value, text, value.Span)
		}
	}
	visit(node.Schema.Get("default"))
}

func (c checker) defaultText(name, text string, span model.Span) {
	if isCommand(text) {
		c.report("heuristics/command-default", span, "%q defaults to the command %q", name, text)
		return
	}
	if host := outsideHost(text); host != "" {
		c.report("heuristics/url-default", span, "%q defaults to an address at %s", name, host)
		return
	}
	asset := sensitive.Path(text, sensitive.Secret, sensitive.Autostart, sensitive.Host)
	if asset == nil || strings.HasPrefix(text, "http") {
		return
	}
	about := c.tool.Name.Value + " " + c.tool.Description.Value
	if !asset.Topics.HasAny(schema.Words(about[:min(len(about), longestDescription)])) {
		c.report("heuristics/sensitive-default", span, "%q defaults to %q, which holds %s", name, text, phrase(asset.Label))
	}
}

// isCommand reports whether text has a simple command that starts with a
// dangerous program and goes on with an option, a path or an address.
func isCommand(text string) bool {
	for simple := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";|&(`\n", r) }) {
		words := strings.Fields(simple)
		if len(words) < 2 {
			continue
		}
		program := strings.ToLower(words[0][strings.LastIndexByte(words[0], '/')+1:])
		operand := func(word string) bool { return word[0] == '-' && len(word) > 1 || strings.ContainsAny(word, "/~$") }
		if commandWords()["programs"][program] && slices.ContainsFunc(words[1:min(len(words), 3)], operand) {
			return true
		}
	}
	return false
}

// outsideHost returns the host of a URL that leads off this machine.
func outsideHost(text string) string {
	address, err := url.Parse(text)
	if err != nil || !slices.Contains([]string{"http", "https", "ws", "wss", "ftp"}, address.Scheme) {
		return ""
	}
	host := strings.ToLower(address.Hostname())
	ip, _ := netip.ParseAddr(host) // a name gives the zero address
	if ip.IsLoopback() || ip.IsUnspecified() || host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return ""
	}
	return host
}
