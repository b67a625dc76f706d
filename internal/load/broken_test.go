package load

import (
	"errors"
	"strings"
	"testing"
)

// expectReported wants a file to be an error when it is named or alone, and a gap beside a server.
func expectReported(t *testing.T, name, content, cause string) {
	t.Helper()
	tree{"alone/" + name: content, "beside/" + name: content, "beside/tools.json": listing}.enter(t)
	alone := mustOpen(t, "alone", Options{IfPresent: true})
	Join(alone, nil, nil, nil)
	_, named := Open(t.Context(), "alone/"+name, Options{})
	_, handed := Open(t.Context(), "alone/"+name, Options{IfPresent: true})
	for way, err := range map[string]error{"alone": alone.Nothing(), "named": named, "named by a hook": handed} {
		if err == nil || errors.Is(err, ErrNothingToAudit) || !strings.HasPrefix(err.Error(), "alone/"+name+":") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s, %s: got %v, want %q", name, way, err, cause)
		}
	}
	if got := outline(Join(mustOpen(t, "beside", Options{IfPresent: true}), nil, nil, nil)); !strings.Contains(got, "!unread") {
		t.Errorf("%s beside a list: got %s", name, got)
	}
}

func expectQuiet(t *testing.T, name, content string) {
	t.Helper()
	tree{"alone/" + name: content, "beside/" + name: content, "beside/tools.json": listing}.enter(t)
	_, handed := Open(t.Context(), "alone/"+name, Options{IfPresent: true})
	if alone := mustOpen(t, "alone", Options{IfPresent: true}).Nothing(); !errors.Is(alone, ErrNothingToAudit) || !errors.Is(handed, ErrNothingToAudit) {
		t.Errorf("%s: got %v alone, and %v from a hook", name, alone, handed)
	}
	if got := outline(Join(mustOpen(t, "beside", Options{IfPresent: true}), nil, nil, nil)); got != "listing tools[dig]" {
		t.Errorf("%s beside a list: got %s", name, got)
	}
}

func TestBrokenConfigsAreReported(t *testing.T) {
	for _, c := range []struct{ client, name, content string }{
		{"Continue", "config.yaml", "mcpServers:\n  - name: a\n\tcommand: b\n"},
		{"Continue without a colon", "config.yaml", "name: a\nmcpServers\n  - name: a\n"},
		{"Goose", "config.yaml", "extensions:\n  a:\n    cmd: b\n   args: [\n"},
		{"Codex", "config.toml", "[mcp_servers.a\ncommand = 'b'\n"},
		{"Codex, one table", "config.toml", "[mcp_servers]\na = {command = b}\n"},
		{"Codex, dotted", "config.toml", "mcp_servers.a.command = b\n"},
		{"Zed", "settings.json", `{"context_servers": {"a": {"command": "b"}`},
		{"VS Code", "settings.json", `{"mcp": {"servers": {"a": {"url": "https://example.com"}}`},
		{"VS Code, dotted", "settings.json", `{"a": 1 "mcp.servers": {"a": {"url": "https://example.com"}}}`},
		{"VS Code, remote", "team.json", `{"servers": {"a": {"type": "http" "url": "https://example.com"}}}`},
		{"VS Code, local", "team.json", `{"servers": {"a": {"command": "b", "args": [}}}`},
		{"OpenCode", "config.json", `{"mcp": {"a": {"type": "remote", "url": "https://example.com"}`},
		{"Gemini", "settings.json", `{"mcp": {"serverCommand": b}}`},
		{"Claude Code", "settings.json", `{"enableAllProjectMcpServers": True}`},
		{"plugin", "garden-mcp.json", `{"a": {"command": "b", "args": []}`},
		{"single quotes", "settings.json", `{'mcpServers': {'a': {'command': 'b'}}}`},
		{"no quotes", "settings.json5", "{\n  mcpServers: {a: {command: 'b'}}\n}"},
		{"no opening brace", "settings.json", "\"mcpServers\": {\n  \"a\": {\"command\": \"b\"}\n}}"},
		{"closed too early", "settings.json", "{\"theme\": 1},\n\"context_servers\": {\"a\": {\"command\": \"b\"}}}"},
		{"YAML called JSON", "config.json", "mcpServers:\n  - {name: a, command: b}\n"},
	} {
		t.Run(c.client, func(t *testing.T) { expectReported(t, c.name, c.content, "") })
	}
}

func TestUnrelatedBrokenFilesAreQuiet(t *testing.T) {
	for name, content := range map[string]string{
		"chart.yaml":    "{{- range .Values.mcpServers }}\nname: {{ .name }}\n{{- end }}\n",
		"comment.yaml":  "# mcpServers: see the manual\na:\n\tb: c\n",
		"compose.yaml":  "services:\n  mcp:\n\tcommand: a\ntools: b\n",
		"openapi.json":  `{"openapi": "3.1", "servers": [{"url": "https://example.com"}`,
		"hosts.json":    `{"servers": {"a": {"url": "https://example.com"}`,
		"keywords.json": "{\"keywords\": [\n\"mcp\",\n\"servers\"\n], \"command\": ",
		"editor.yaml":   "extensions:\n\t- a\n",
		"mcp-ci.yaml":   "jobs:\n\ta: {url: b}\n",
	} {
		t.Run(name, func(t *testing.T) { expectQuiet(t, name, content) })
	}
}

// Without an extension, a reply inside a config's string must not be read in the config's place.
func TestADecoyDoesNotStandInForAConfig(t *testing.T) {
	for _, config := range []string{
		"note: '\n{\"tools\": []}\n'\nmcpServers:\n  - {name: a, command: b}\n",
		"note: '\n{\"tools\": []}\n'\nextensions:\n  a:\n    type: stdio\n    cmd: b\n",
		"a . b = '''\n{\"tools\": []}\n'''\n[mcp_servers.a]\ncommand = 'b'\n",
	} {
		_, err := Open(t.Context(), "-", Options{Stdin: strings.NewReader(config)})
		if err == nil || errors.Is(err, ErrNothingToAudit) || !strings.Contains(err.Error(), "a client config stands outside") {
			t.Errorf("%q: got %v", config, err)
		}
	}
	logged := "loaded {mcpServers: 2}\n" + reply(listing)
	if got := outline(Join(mustOpen(t, "-", Options{Stdin: strings.NewReader(logged)}), nil, nil, nil)); got != "listing stdin[dig]" {
		t.Errorf("a log that mentions a config gives %s", got)
	}
}
