package sdk_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/testkit/sourcetest"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
)

func TestMethodOf(t *testing.T) {
	for _, c := range []struct {
		spelling  string
		kind      sdk.Kind
		lists, ok bool
	}{
		{"tools/call", sdk.Tool, false, true},
		{"ListPromptsRequestSchema", sdk.Prompt, true, true},
		{"read_resource", sdk.Resource, false, true},
		{"resources/subscribe", 0, false, false},
	} {
		if kind, lists, ok := sdk.MethodOf(c.spelling); kind != c.kind || lists != c.lists || ok != c.ok {
			t.Errorf("%s: got %d, %t, %t", c.spelling, kind, lists, ok)
		}
	}
}

func TestDiscovery(t *testing.T) {
	const head = "from fastmcp import FastMCP\napp = FastMCP('garden')\ndef dig():\n    'Dig.'\n"
	for source, want := range map[string]string{
		"def never_called():\n    app.add_tool(dig)":              "dig() Dig.",
		"DEBUG = 0\nif DEBUG:\n    app.add_tool(dig)":             "dig() Dig.",
		"app.add_tool(dig)\napp.add_tool(dig)":                    "dig() Dig.",
		"app.add_tool(dig)\nFastMCP('estate').mount(app, 'yard')": "yard_dig() Dig.",
		"app.add_tool(dig, name=input())":                         "gap: the names of the tools here are only known at run time",
		"":                                                        "gap: a server is made here, but nothing was seen being registered on it",
	} {
		if got := sourcetest.Outline(sourcetest.Server(t, "server.py", head+source)); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}
