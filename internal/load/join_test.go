package load

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// understand stands in for package lang: a package.json marks a package, and
// a file that holds the word SERVER makes its package a server.
func understand(source *model.Tree) (servers []*model.Server, packages []string) {
	if source == nil {
		return nil, nil
	}
	for _, name := range source.Files {
		if path.Base(name) == "package.json" {
			packages = append(packages, path.Dir(name))
		}
	}
	for _, name := range source.Files {
		if file, _ := source.Read(name); file.Data == "SERVER" {
			dir := path.Dir(name)
			for dir != "." && !slices.Contains(packages, dir) {
				dir = path.Dir(dir)
			}
			servers = append(servers, &model.Server{Name: file.Path, Kind: model.KindSource, Dir: dir, ToolsComplete: true})
		}
	}
	return servers, packages
}

func TestJoin(t *testing.T) {
	monorepo := func(name, content string) tree {
		return tree{"a/package.json": `{"name": "a"}`, "a/a.js": "SERVER", "b/package.json": `{"name": "garden-mcp"}`, "b/b.js": "SERVER", name: content}
	}
	starting := func(file string) string {
		return `{"mcpServers": {"mine": {"command": "node", "args": ["` + file + `"]}, "other": {"command": "c"}}}`
	}
	const other, bundle = "config other[]… (c) !source", `{"manifest_version": "0.3", "server": {"entry_point": "node_modules/a/a.js"}}`
	inSubfolder := `{"name": "x.y/z", "description": "", "version": "1", "repository": {"source": "git", "subfolder": "a"}}`
	for _, c := range []struct {
		name, target, source string
		files                tree
		want                 string
	}{
		{"manifest beside source", "server.json", "", tree{"server.json": registryEntry, "src/a.js": "SERVER"}, "source src/a.js[] (garden-mcp) declared"},
		{"manifest below its package", "m/server.json", "", tree{"m/server.json": registryEntry, "package.json": "{}", "a.js": "SERVER"}, "source a.js[] (garden-mcp) declared"},
		{"manifest among downloads", "server.json", "", tree{"server.json": registryEntry, "x/a.js": "SERVER"}, "manifest com.example/garden[]… (garden-mcp) !source"},
		{"subfolder", "server.json", "", monorepo("server.json", inSubfolder), "source a/a.js[] declared"},
		{"subfolder in a folder", ".", "", monorepo("server.json", inSubfolder), "source a/a.js[] declared; source b/b.js[]"},
		{"package name", ".", "", monorepo("server.json", registryEntry), "source a/a.js[]; source b/b.js[] (garden-mcp) declared"},
		{"entry point among dependencies", ".", "", tree{"manifest.json": bundle, "node_modules/a/a.js": "SERVER"}, "source node_modules/a/a.js[] declared"},
		{"nearest package", ".", "", monorepo("b/saved/tools.json", firstPage), "source a/a.js[]; source b/b.js[] declared"},
		{"list outside the packages", ".", "", monorepo("tools.json", listing), "source a/a.js[]; source b/b.js[]; listing tools[dig]"},
		{"named list", "tools.json", "", tree{"tools.json": listing, "a.js": "SERVER"}, "listing tools[dig]"},
		{"named list and source", "tools.json", "a", monorepo("tools.json", listing), "source a/a.js[] declared"},
		{"source within the folder", ".", "b", monorepo("tools.json", listing), "source a/a.js[]; source b/b.js[] declared"},
		{"source in an archive", "tools.json", "a.zip", tree{"tools.json": listing, "a.zip": zipped(t, member{name: "a.js", content: "SERVER"})}, "source a.zip!/a.js[] declared"},
		{"source without a server", "tools.json", "a", tree{"tools.json": listing, "a/a.js": ""}, "listing tools[dig] !unread"},
		{"config in a folder", ".", "", monorepo(".vscode/mcp.json", starting("${workspaceFolder}/b/dist/b.js")), "source a/a.js[]; source b/b.js[] (node ${workspaceFolder}/b/dist/b.js); " + other},
		{"named config", ".mcp.json", "", monorepo(".mcp.json", starting("b/b.js")), "source mine[] (node b/b.js); " + other},
		{"config from another machine", "c.json", "b", monorepo("c.json", starting("/opt/b/b.js")), "source mine[] (node /opt/b/b.js); " + other},
		{"config that leads out", "a/mcp.json", "", monorepo("a/mcp.json", starting("../b/b.js")), "config mine[]… (node ../b/b.js) !source; " + other},
		{"lists of different kinds", ".", "", tree{"i.json": greeted, "p.json": `{"prompts": [{"name": "a"}]}`, "t.json": listing}, "listing garden[dig] instructions prompt"},
		{"manifest and list", ".", "", tree{"server.json": registryEntry, "tools.json": listing}, "manifest com.example/garden[dig] (garden-mcp)"},
		{"a collection of lists", ".", "", tree{"a.json": listing, "b.json": listing}, "listing a[dig]; listing b[dig]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.files.enter(t)
			target := mustOpen(t, c.target, Options{Source: c.source})
			servers, packages := understand(target.Tree)
			if got := outline(Join(target, servers, packages, nil)); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestGapsFindAServer(t *testing.T) {
	tree{"a/package.json": "{}", "a/a.js": "SERVER", "b/package.json": "{}", "b/b.js": "SERVER", "b/c/d.js": "x"}.enter(t)
	target := mustOpen(t, ".", Options{})
	file, _ := target.Tree.Read("b/c/d.js")
	gapOf := func(kind model.GapKind) []model.Gap { return []model.Gap{{Kind: kind, Span: model.Span{File: file}}} }
	servers, packages := understand(target.Tree)
	if got := outline(Join(target, servers, packages, gapOf(model.GapLimit))); got != "source a/a.js[]; source b/b.js[] !limit" {
		t.Errorf("with servers: got %s", got)
	}
	if got := outline(Join(target, nil, packages, gapOf(model.GapLimit))); !strings.HasSuffix(got, "[]… !limit") {
		t.Errorf("code that may hide a server gives %q", got)
	}
	if got := outline(Join(target, nil, packages, gapOf(model.GapParseError))); got != "" {
		t.Errorf("a syntax error in unrelated code gives %s", got)
	}
}

func TestNamedSourceFile(t *testing.T) {
	tree{
		"package/pyproject.toml": "", "package/src/a.py": "", "package/other.py": "", "package/.venv/pyvenv.cfg": "", "package/.venv/bin/a.py": "",
		"loose/a.py": "import beds", "loose/beds.py": "from soil.clay import depth", "loose/soil/clay.py": "", "loose/photos/a.py": "", "loose/other.py": "",
		"module/garden/__init__.py": "", "module/garden/a.py": "",
		"dressed/a.py": listing + "\nimport os",
		"script":       "#!/usr/bin/env python3\n",
	}.enter(t)
	for name, want := range map[string]string{
		"package/src/a.py":   "src/a.py [other.py pyproject.toml src/a.py]",
		"loose/a.py":         "a.py [a.py beds.py soil/clay.py]",
		"module/garden/a.py": "garden/a.py [garden/__init__.py garden/a.py]",
		"dressed/a.py":       "a.py [a.py]",
		"script":             " [script.py]",
	} {
		source := mustOpen(t, name, Options{}).Tree
		if got := fmt.Sprint(source.Entry, " ", source.Files); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
		if file, err := source.Read(source.Files[0]); err != nil || !strings.HasPrefix(file.Path, strings.Split(name, "/")[0]) {
			t.Errorf("%s: its files are shown as %s, %v", name, file.Path, err)
		}
	}
}
