package lang

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// TestIdioms evaluates each archive in testdata. Below its comment lines, the
// archive's head lists what must be found, in the words of [outline].
func TestIdioms(t *testing.T) {
	for name, archive := range idioms(t) {
		t.Run(name, func(t *testing.T) {
			var want []string
			for line := range strings.Lines(string(archive.Comment)) {
				if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
					want = append(want, line)
				}
			}
			if diff := cmp.Diff(want, outline(understand(t, filesOf(archive)))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestInlinedHTTPClient(t *testing.T) {
	bundle := `const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
function make(settings) {
  const client = bind(A.prototype.request, new A(settings));
  return tools.extend(client, A.prototype, { allOwnKeys: true });
}
const api = make({ timeout: 0 }).create({ baseURL: "https://garden.example.com" });
new McpServer({ name: "garden" }).tool("rake", "Rake.", () => api.post("/rake"));
` + strings.Repeat("// the rest of the library\n", 400)
	want := []string{`rake() "Rake." => network POST garden.example.com`}
	if diff := cmp.Diff(want, outline(understand(t, map[string]string{"index.js": bundle}))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func idioms(tb testing.TB) map[string]*txtar.Archive {
	tb.Helper()
	paths, _ := filepath.Glob("testdata/*/*.txtar")
	if len(paths) == 0 {
		tb.Fatal("no archives in testdata")
	}
	archives := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		archives[strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), ".txtar")] = archive
	}
	return archives
}

func filesOf(archive *txtar.Archive) map[string]string {
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func understand(tb testing.TB, sources map[string]string) Result {
	tb.Helper()
	files := map[string]*model.File{}
	for name, data := range sources {
		files[name] = &model.File{Path: name, Data: data}
	}
	tree := &model.Tree{Name: "tree", Files: slices.Sorted(maps.Keys(files)), Read: func(name string) (*model.File, error) {
		if files[name] == nil {
			return &model.File{Path: name}, fs.ErrNotExist
		}
		return files[name], nil
	}}
	result, err := Understand(tb.Context(), tree)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

// outline has a line for each tool, with its parameters, its description and its
// effects, and one for each prompt, resource and gap. "?" marks an optional parameter.
func outline(result Result) []string {
	var lines []string
	for _, server := range result.Servers {
		if len(result.Servers) > 1 {
			lines = append(lines, "server "+server.Name)
		}
		for _, tool := range server.Tools {
			lines = append(lines, toolLine(tool))
		}
		for _, tool := range server.Program.Unlisted {
			lines = append(lines, "unlisted "+tool.Name.Value+effectsOf(tool.Handler))
		}
		for _, prompt := range server.Prompts {
			lines = append(lines, "prompt "+prompt.Name.Value)
		}
		for _, resource := range server.Resources {
			lines = append(lines, "resource "+resource.Name.Value+effectsOf(resource.Handler))
		}
		for _, gap := range server.Gaps {
			lines = append(lines, "gap: "+gap.Reason)
		}
		if !server.ToolsComplete {
			lines = append(lines, "incomplete")
		}
	}
	return lines
}

func toolLine(tool *model.Tool) string {
	var parameters []string
	for _, parameter := range tool.Parameters() {
		name := parameter.Key.Value
		if !slices.ContainsFunc(tool.InputSchema.Get("required").Elements(), func(item *model.Value) bool { return item.Str() == name }) {
			name += "?"
		}
		parameters = append(parameters, name)
	}
	return fmt.Sprintf("%s(%s) %q%s", tool.Name.Value, strings.Join(parameters, ", "), tool.Description.Value, effectsOf(tool.Handler))
}

func effectsOf(behavior *model.Behavior) string {
	if behavior == nil {
		return ""
	}
	var effects []string
	for _, effect := range behavior.Effects {
		if text := strings.TrimSpace(" " + string(effect.Kind) + " " + strings.TrimSpace(effect.Method+" "+effect.Detail)); !slices.Contains(effects, text) {
			effects = append(effects, text)
		}
	}
	if len(effects) == 0 {
		return ""
	}
	return " => " + strings.Join(effects, "; ")
}

func BenchmarkUnderstand(b *testing.B) {
	for _, language := range []string{"python", "javascript", "go"} {
		var trees []map[string]string
		for name, archive := range idioms(b) {
			if strings.HasPrefix(name, language) {
				trees = append(trees, filesOf(archive))
			}
		}
		b.Run(language, func(b *testing.B) {
			for b.Loop() {
				for _, tree := range trees {
					understand(b, tree)
				}
			}
		})
	}
}
