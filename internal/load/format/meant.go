package format

import (
	"iter"
	"slices"
	"strings"
	"sync"
)

// The signs below are met by keys, as note spells them.
var (
	// serverMap and gooseMap are the configs that clients write in YAML or TOML too.
	serverMap = sign{words: []string{"mcpservers", "contextservers"}}
	gooseMap  = sign{words: []string{"extensions"}, with: []string{"cmd", "uri"}, unless: []string{"openapi", "asyncapi"}}

	keySigns = []sign{
		serverMap, gooseMap,
		{words: []string{"enableallprojectmcpservers"}},
		// VS Code, OpenCode and Gemini.
		{words: []string{"mcp"}, with: []string{"servers", "servercommand"}},
		{words: []string{"mcp", "servers"}, with: []string{"command"}, unless: []string{"openapi", "asyncapi", "services"}},
		// Saved replies.
		{words: []string{"inputschema"}, with: []string{"tools"}},
		{words: []string{"jsonrpc"}, with: []string{"tools", "prompts", "serverinfo"}},
	}
)

// IsMeant reports whether text that cannot be parsed was meant as an MCP document.
func (r Reader) IsMeant(text string) bool {
	if strings.Contains(text, `"inputSchema"`) || strings.Contains(text, `"mcpServers"`) {
		return true
	}
	keys := keysIn(text)
	if slices.ContainsFunc(keySigns, func(s sign) bool { return s.isMet(keys) }) {
		return true
	}
	// Under a key that other programs use too, or under none, an entry needs more to show that it is about MCP.
	named, wrapped := strings.Contains(strings.ToLower(r.Name), "mcp"), keys["mcp"] || keys["servers"]
	marked := slices.ContainsFunc(entryValues, func(value string) bool { return strings.Contains(text, value) })
	return (keys["command"] || keys["url"]) && (wrapped && (named || marked) || named && (marked || keys["args"]))
}

// entryValues are the ends of JSON strings that mark a server's entry: its type, or the path of its URL.
var entryValues = []string{`"stdio"`, `"sse"`, `"http"`, `"remote"`, `"streamable`, `/mcp"`, `/mcp/"`, `/sse"`}

// HoldsConfig reports whether lines begin with the keys of a client's config in YAML or TOML.
func HoldsConfig(text string) bool {
	keys := map[string]bool{}
	for line := range strings.Lines(text) {
		if end := strings.IndexAny(line, ":=.]"); end > 0 && !strings.HasPrefix(strings.TrimSpace(line), `"`) {
			note(keys, line[:end])
		}
	}
	return serverMap.isMet(keys) || gooseMap.isMet(keys)
}

// keysIn returns the words that stand as keys in broken JSON, YAML or TOML. Each part of a dotted key counts.
func keysIn(text string) map[string]bool {
	keys := map[string]bool{}
	for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || strings.HasPrefix(line, "//") {
			continue
		}
		for key := range keysOfLine(line) {
			for part := range strings.SplitSeq(key, ".") {
				note(keys, part)
			}
		}
	}
	return keys
}

func keysOfLine(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// A TOML header has no mark after its key, and a YAML key may have lost it.
		if head, _, _ := strings.Cut(line, "#"); (line[0] == '[' || !strings.ContainsAny(head, `":=`)) && !strings.ContainsAny(head, "{,") && !yield(head) {
			return
		}
		for mark := strings.IndexAny(line, ":="); mark >= 0; mark = strings.IndexAny(line, ":=") {
			key := strings.TrimRight(line[:mark], ` "`)
			if !yield(key[strings.LastIndexAny(key, `{[,"`)+1:]) {
				return
			}
			line = line[mark+1:]
		}
	}
}

// note adds a key in lower case and without underscores or punctuation, if a sign asks about it.
func note(keys map[string]bool, spelling string) {
	key := strings.ReplaceAll(strings.ToLower(strings.Trim(spelling, " \t\u00a0-[]\"'“”")), "_", "")
	if askedKeys()[key] {
		keys[key] = true
	}
}

var askedKeys = sync.OnceValue(func() map[string]bool {
	asked := map[string]bool{"url": true, "args": true}
	for _, s := range keySigns {
		for _, key := range slices.Concat(s.words, s.with, s.unless) {
			asked[key] = true
		}
	}
	return asked
})
