package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

const (
	dig     = `{"name": "dig", "description": "Digs à la française.", "inputSchema": {"type": "object"}}`
	sow     = `{"name": "sow", "inputSchema": {}}`
	listing = `{"tools": [` + dig + `]}`
	greeted = `{"protocolVersion": "1", "capabilities": {}, "serverInfo": {"name": "garden"}, "instructions": "Dig first."}`

	registryEntry = `{"name": "com.example/garden", "packages": [{"registryType": "npm", "identifier": "garden-mcp"}]}`
)

// A tree maps the names of files to their content.
type tree map[string]string

// enter writes the files into a new folder, and makes that the working directory.
func (files tree) enter(tb testing.TB) {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			tb.Fatal(err)
		}
	}
}

func openAndRead(ctx context.Context, name string, opts Options) (*Target, error) {
	target, err := Open(ctx, name, opts)
	if err == nil {
		err = target.Read(ctx, func(name string) bool { return strings.HasPrefix(name, "excluded/") })
	}
	return target, err
}

func mustOpen(tb testing.TB, name string, opts Options) *Target {
	tb.Helper()
	target, err := openAndRead(tb.Context(), name, opts)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { target.Close() })
	return target
}

// outline describes servers as "kind name[tools] details", with "…" after an incomplete list.
func outline(servers []*model.Server) string {
	var lines []string
	for _, server := range servers {
		var tools []string
		for _, tool := range server.Tools {
			name := tool.Name.Value
			for _, parameter := range tool.Parameters() {
				name += ":" + parameter.Key.Value
			}
			tools = append(tools, name)
		}
		line := fmt.Sprintf("%s %s%v", server.Kind, server.Name, tools)
		if !server.ToolsComplete {
			line += "…"
		}
		for _, launch := range server.Launches {
			words := []string{launch.Command.Value, launch.URL.Value}
			for _, argument := range launch.Args {
				words = append(words, argument.Value)
			}
			line += " (" + strings.Join(strings.Fields(strings.Join(words, " ")), " ") + ")"
		}
		line += strings.Repeat(" instructions", len(server.Instructions)) + strings.Repeat(" prompt", len(server.Prompts)) +
			strings.Repeat(" resource", len(server.Resources)) + strings.Repeat(" declared", len(server.Declared))
		for _, gap := range server.Gaps {
			line += " !" + map[model.GapKind]string{model.GapNoSource: "source", model.GapPartialList: "partial", model.GapUnreadFile: "unread", model.GapLimit: "limit"}[gap.Kind]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func reply(result string) string { return `{"jsonrpc": "2.0", "id": 1, "result": ` + result + "}\n" }

func request(cursor string) string {
	return `{"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"cursor": "` + cursor + `"}}` + "\n"
}

var firstPage = reply(`{"tools": [` + dig + `], "nextCursor": "2"}`)

var formats = []struct{ name, content, want string }{
	{"result", listing, "listing x[dig]"},
	{"reply", reply(listing), "listing x[dig]"},
	{"array", "[" + dig + "," + sow + "]", "listing x[dig sow]"},
	{"one tool", dig, "listing x[dig]"},
	{"no tools", `{"tools": []}`, "listing x[]"},
	{"flat parameters", `[{"name": "dig", "description": "Digs.", "parameters": {"depth": "number"}}]`, "listing x[dig:depth]"},
	{"function", `[{"type": "function", "function": {"name": "dig", "parameters": {"type": "object", "properties": {"depth": {}}}}}]`, "listing x[dig:depth]"},
	{"Docker arguments", `[{"name": "dig", "description": "Digs.", "arguments": [{"name": "depth", "desc": "In cm."}]}]`, "listing x[dig:depth]"},
	{"twisted keys", `{"Tools": [` + dig + `], "t\u006fols": [` + sow + `], "tools": []}`, "listing x[dig sow]"},
	{"map of servers", `{"front": ` + listing + `, "back": {"tools": [` + sow + `]}}`, "listing front[dig]; listing back[sow]"},
	{"prompts", `{"prompts": [{"name": "plan"}]}`, "listing x[]… prompt !source"},
	{"templates", reply(`{"resourceTemplates": [{"name": "bed", "uriTemplate": "bed://{id}"}]}`), "listing x[]… resource !source"},
	{"discover", `{"supportedVersions": [], "capabilities": {}, "_meta": {"io.modelcontextprotocol/serverInfo": {"name": "garden"}}}`, "listing garden[]… !source"},
	{"one page", firstPage, "listing x[dig]… !partial"},
	{"capture", reply(greeted) + request("") + firstPage + request("2") + reply(`{"tools": [`+sow+`]}`), "listing garden[dig sow] instructions"},
	{"page never asked for", request("") + firstPage + request("9") + reply(`{"tools": [`+sow+`]}`), "listing x[dig sow]… !partial"},
	{"listed again", reply(listing) + reply(listing) + reply(`{"tools": [{"name": "dig", "description": "Changed."}]}`), "listing x[dig dig]"},

	{"registry", registryEntry, "manifest com.example/garden[]… (garden-mcp) !source"},
	{"registry API", `{"servers": [{"server": ` + registryEntry + `, "_meta": {}}]}`, "manifest com.example/garden[]… (garden-mcp) !source"},
	{"registry with tools", registryEntry[:len(registryEntry)-1] + `, "tools": [` + dig + `]}`, "manifest com.example/garden[dig] (garden-mcp)"},
	{"pre-release registry", `{"name": "a", "remotes": [{"transport_type": "sse", "url": "https://example.com"}]}`, "manifest a[]… (https://example.com) !source"},
	{"bundle", `{"dxt_version": "0.1", "name": "garden", "server": {"entry_point": "a.js"}, "tools": [{"name": "dig"}]}`, "manifest garden[dig] !source"},
	{"bundle with definitions", `{"manifest_version": "0.3", "name": "garden", "server": {"type": "binary"}, "tools": [{"name": "dig"}],
		"_meta": {"com.microsoft.windows": {"static_responses": {"tools/list": ` + listing + `}}}}`, "manifest garden[dig]"},
	{"catalog", "registry:\n  garden: {type: server, image: garden, command: [-q], tools: [{name: dig}]}\n", "manifest garden[dig] (garden -q) !source"},
	{"smithery", "startCommand:\n  commandFunction: \"c => ({command: 'node', args: ['a.js', c.key]})\"\n", "manifest x[]… (node a.js) !source"},

	{"Claude projects", `{"projects": {"/a": {"mcpServers": {"a": {"command": "b", "args": [1]}}}}}`, "config a[]… (b 1) !source"},
	{"no wrapper", `{"a": {"type": "http", "url": "https://example.com"}}`, "config a[]… (https://example.com) !source"},
	{"VS Code", `{"servers": {"a": {"url": "https://example.com"}, "b": {"type": "stdio", "command": "c"}}}`, "config a[]… (https://example.com) !source; config b[]… (c) !source"},
	{"dev container", `{"customizations": {"vscode": {"mcp": {"servers": {"a": {"command": "b"}}}}}}`, "config a[]… (b) !source"},
	{"old Zed", `{"context_servers": {"a": {"command": {"path": "b", "args": ["c"]}}}}`, "config a[]… () (b c) !source"},
	{"Gemini", `{"mcp": {"serverCommand": "b c", "allowed": ["a"]}}`, "config mcp[]… (b c) !source"},
	{"OpenCode", `{"mcp": {"a": {"type": "local", "command": ["b", "c"]}, "off": {"enabled": false}}}`, "config a[]… (b c) !source"},
	{"Codex", "[mcp_servers.a]\ncommand = 'b'\n", "config a[]… (b) !source"},
	{"Continue", "mcpServers:\n  - {name: a, command: b}\nprompts:\n  - {name: c, prompt: d}\n", "config a[]… (b) !source"},
	{"Goose", "extensions:\n  a: {type: sse, uri: 'https://example.com'}\n  b: {type: builtin}\n", "config a[]… (https://example.com) !source"},
	{"list dressed as a config", `{"mcpServers": {"a": {"command": "b"}}, "tools": [` + dig + `]}`, "config a[]… (b) !source; listing x[dig]"},
}

func TestFormatsAreRecognisedByContent(t *testing.T) {
	for _, c := range formats {
		t.Run(c.name, func(t *testing.T) {
			tree{"x.dat": c.content}.enter(t)
			if got := outline(Join(mustOpen(t, "x.dat", Options{}), nil, nil, nil)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// The test that spares a folder's files the parser must let every format through.
func TestFormatsAreFoundInAFolder(t *testing.T) {
	onlyWhenNamed := map[string]bool{"no tools": true, "flat parameters": true, "Docker arguments": true, "map of servers": true, "no wrapper": true}
	extensions := map[string]string{"catalog": ".yaml", "smithery": ".yaml", "Codex": ".toml", "Continue": ".YML", "Goose": ".yaml"}
	for _, c := range formats {
		if onlyWhenNamed[c.name] {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			extension := cmp.Or(extensions[c.name], ".JSON")
			tree{"saved/x" + extension: c.content, "tests/tools.json": listing, "node_modules/a/tools.json": listing}.enter(t)
			if got := outline(Join(mustOpen(t, ".", Options{}), nil, nil, nil)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestUnrelatedFiles(t *testing.T) {
	files := tree{
		"manifest.json": `{"manifest_version": 3, "name": "a", "description": "A browser extension."}`,
		"server.json":   `{"name": "a", "port": 80}`,
		"shed.json":     `{"tools": [{"name": "spade", "weight": 2}, "rake"]}`,
		"openapi.json":  `{"openapi": "3.1", "servers": [{"url": "https://example.com"}]}`,
		"asyncapi.yaml": "servers:\n  a: {url: example.com, protocol: mqtt}\n",
		"compose.yaml":  "services:\n  mcp:\n    image: a\n    healthcheck: {command: b}\n",
		"schema.json":   `{"properties": {"mcpServers": {"items": {"url": "a"}}}}`,
		"cloud.json":    `{"contentVersion": "1", "resources": [{"name": "a", "uri": "b"}]}`,
		"report.json":   `{"schema_version": 1, "findings": [], "servers": [` + listing + `]}`,
		"package.json":  `{"name": "a", "description": "b"}`,
		"error.json":    `{"jsonrpc": "2.0", "id": 1, "error": {"code": -1}}`,
		"mcp.json":      `{"mcpServers": {}}`,
		"broken.json":   `{"a": `,
		"empty.json":    "",
		"notes.txt":     "Dig on Monday.",
		"photo.png":     "\x89PNG\x00\x00",
	}
	files.enter(t)
	for name := range files {
		for _, opts := range []Options{{}, {IfPresent: true}} {
			if _, err := openAndRead(t.Context(), name, opts); !errors.Is(err, ErrNothingToAudit) || !strings.HasPrefix(err.Error(), name+":") {
				t.Errorf("%s with %+v: got %v", name, opts, err)
			}
		}
	}
	folder := mustOpen(t, ".", Options{})
	if servers := Join(folder, nil, nil, nil); len(servers) > 0 || !errors.Is(folder.Nothing(), ErrNothingToAudit) {
		t.Errorf("the folder gives %s, %v", outline(servers), folder.Nothing())
	}
}

func TestBadInput(t *testing.T) {
	tree{
		"cut.json":           listing[:len(listing)-9],
		"deep.json":          strings.Repeat("[", 300),
		"old.py":             "# coding: utf-7\n",
		"a.xz":               "\xfd7zXZ\x00",
		"only/server.json":   "{\n  \"name\" 1}",
		"beside/server.json": "{",
		"beside/tools.json":  listing,
	}.enter(t)
	for name, want := range map[string]string{
		"cut.json":            "cut.json:1:94: invalid JSON: the file ends in the middle",
		"deep.json":           "deep.json:1:257: nested more than 256",
		"old.py":              `old.py: declares the encoding "utf-7"`,
		"a.xz":                "a.xz: xz, zstd and 7z archives are not supported",
		"missing.json":        "missing.json: ",
		"https://example.com": "a URL is not fetched",
	} {
		if _, err := openAndRead(t.Context(), name, Options{}); err == nil || errors.Is(err, ErrNothingToAudit) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
	only := mustOpen(t, "only", Options{})
	if servers := Join(only, nil, nil, nil); len(servers) > 0 || !strings.HasPrefix(only.Nothing().Error(), "only/server.json:2:10: ") {
		t.Errorf("a folder with only a broken file gives %s, %v", outline(servers), only.Nothing())
	}
	if got := outline(Join(mustOpen(t, "beside", Options{}), nil, nil, nil)); got != "listing tools[dig] !unread" {
		t.Errorf("a folder with a broken file and a list gives %s", got)
	}
}

func TestExclude(t *testing.T) {
	tree{"excluded/tools.json": listing, "excluded/a.py": "", "a.py": ""}.enter(t)
	target := mustOpen(t, ".", Options{})
	if len(target.Documents) > 0 || fmt.Sprint(target.Tree.Files, target.Tree.Excluded) != "[a.py] [excluded/a.py]" {
		t.Errorf("got %v and %v", target.Documents, target.Tree.Files)
	}
}

func FuzzOpen(f *testing.F) {
	for _, c := range formats {
		f.Add([]byte(c.content))
	}
	members := []member{{name: "package/tools.json", content: listing}, {name: "package/a.py", content: "# coding: latin-1\n"}, {name: "package/b.py", link: "a.py"}}
	f.Add([]byte(zipped(f, members...)))
	f.Add([]byte(tarred(f, members...)))
	f.Add([]byte(gzipped(tarred(f, members...))))
	f.Fuzz(func(t *testing.T, data []byte) {
		target, err := openAndRead(t.Context(), "-", Options{Stdin: strings.NewReader(string(data))})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "-:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		if target.Tree != nil {
			for _, name := range target.Tree.Files {
				if file, _ := target.Tree.Read(name); file == nil || !filepath.IsLocal(name) {
					t.Fatalf("%q is listed", name)
				}
			}
		}
		for _, server := range Join(target, nil, nil, nil) {
			if server.Span.IsZero() || !server.ToolsComplete && len(server.Gaps)+len(server.Launches) == 0 {
				t.Fatalf("a server has no place, or is silent about its tools: %+v", server)
			}
		}
	})
}

func BenchmarkOpen(b *testing.B) {
	tool := `{"name": "dig_%d", "description": "Digs a bed.\nMind the roots.", "inputSchema": {"type": "object", "properties": {"depth": {"type": "number"}}}}`
	for _, count := range []int{1, 10_000} {
		tools := make([]string, count)
		for i := range tools {
			tools[i] = fmt.Sprintf(tool, i)
		}
		data := `{"tools": [` + strings.Join(tools, ",\n") + "]}"
		b.Run(fmt.Sprint(count, " tools"), func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				if _, err := openAndRead(b.Context(), "-", Options{Stdin: strings.NewReader(data)}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkSniffUnrelated(b *testing.B) {
	lock := `{"packages": {` + strings.Repeat(`"node_modules/a": {"version": "1.0.0", "funding": {"url": "https://example.com"}},`, 20_000) + "}}"
	tree{"package-lock.json": lock}.enter(b)
	b.SetBytes(int64(len(lock)))
	for b.Loop() {
		mustOpen(b, ".", Options{})
	}
}
