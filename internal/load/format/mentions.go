package format

import (
	"slices"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/text/needles"
)

// A sign is met by a text that has one of its words, one of those that it must be with, and none of those that rule it out.
type sign struct{ words, with, unless []string }

var signs = []sign{
	// An escaped ASCII letter may be there only to get a key past this test.
	{words: []string{`\u004`, `\u005`, `\u006`, `\u007`, `\x4`, `\x5`, `\x6`, `\x7`, `\u000000`}},
	// Saved lists.
	{words: []string{"inputschema", "input_schema", `"tools"`, "tools:", `"prompts"`, `"resourcetemplates"`, `"jsonrpc"`, "serverinfo"}},
	{words: []string{`"resources"`}, with: []string{`"uri"`}},
	{words: []string{`"parameters"`, `"arguments"`}, with: []string{`"description"`, `"function"`}, unless: []string{`"openapi"`, `"swagger"`}},
	// Client configs.
	{words: []string{"mcpservers", "mcp_servers", "mcp-servers:", "context_servers", `"mcp"`, `"mcp.servers"`, "enableallprojectmcp"}},
	{words: []string{`"servers"`}, with: []string{`"command"`, `"url"`}},
	{words: []string{"extensions:"}, with: []string{"cmd:", "uri:", "inline_python"}},
	// Manifests and catalogs.
	{words: []string{"startcommand", "entry_point", "mcp_config", "server.schema.json", "registrytype", "registry_type", "registry_name", `"remotes"`}},
	{words: []string{"type: server", "type: remote", "type: poci", "about:"}},
}

var signWords = sync.OnceValue(func() *needles.Set {
	var all []string
	for _, s := range signs {
		all = slices.Concat(all, s.words, s.with, s.unless)
	}
	return needles.IgnoringCase(all...)
})

// Mentions reports, without parsing, whether text could be an MCP document.
func Mentions(text string) bool {
	found := map[string]bool{}
	for word := range signWords().In(text) {
		found[word] = true
	}
	return slices.ContainsFunc(signs, func(s sign) bool { return s.isMet(found) })
}

func (s sign) isMet(found map[string]bool) bool {
	has := func(words []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return found[word] })
	}
	return has(s.words) && (s.with == nil || has(s.with)) && !has(s.unless)
}
