package project_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
	"github.com/mcpaudit/mcpaudit/lang/front/javascript/node"
	"github.com/mcpaudit/mcpaudit/lang/front/python/packaging"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// treeOf makes a tree from lines of "name content". In content, ⏎ is a line break.
func treeOf(listing string) *model.Tree {
	files := map[string]*model.File{}
	for line := range strings.Lines(listing) {
		if name, content, _ := strings.Cut(strings.TrimSpace(line), " "); name != "" {
			files[name] = &model.File{Path: name, Data: strings.ReplaceAll(content, "⏎", "\n")}
		}
	}
	read := func(name string) (*model.File, error) {
		if files[name] == nil {
			return &model.File{Path: name}, errors.New("absent")
		}
		return files[name], nil
	}
	return &model.Tree{Name: "target", Files: slices.Sorted(maps.Keys(files)), Read: read}
}

// describe returns a line for each part of the layout that is not empty.
func describe(p *project.Project) []string {
	var lines []string
	add := func(label string, words ...string) {
		if len(words) > 0 {
			lines = append(lines, strings.TrimSpace(label+" "+strings.Join(words, " ")))
		}
	}
	for _, pkg := range p.Packages {
		add("package", pkg.Dir, strings.Trim(pkg.Span.Source(), `"`))
		add("entries", pkg.Entries...)
		add("sources", pkg.Sources...)
		add("built", slices.Sorted(maps.Keys(pkg.Built))...)
		add("auxiliary", slices.Sorted(maps.Keys(pkg.Auxiliary))...)
		add("install", pkg.InstallFiles...)
		for _, script := range pkg.InstallScripts {
			add("script", script.Value)
		}
		for _, gap := range pkg.Foreign {
			add("foreign", gap.Span.File.Path, gap.Reason)
		}
		for _, gap := range pkg.Gaps {
			add("gap", gap.Span.File.Path)
		}
	}
	for _, skip := range p.Skipped {
		add("skipped", skip.Path, skip.Reason)
	}
	return lines
}

var layouts = []struct{ name, files, want string }{
	{"an empty tree", ``, `package .`},
	{"source beside its build", `
		package.json {"name":"garden","bin":{"garden":"./dist/index.js"}}
		dist/package.json {"type":"module"}
		dist/index.js
		dist/water.js
		src/index.ts
		src/water.ts
		src/water.test.ts
		src/types.d.ts
		src/tools/docs/search.ts
		src/tools/test/run.ts
		src/public/page.js
		src/view.ts document.getElementById("root")
		scripts/release.mjs
		docs/site.js
		vite.config.ts`, `
		package . garden
		entries src/index.ts dist/index.js
		sources scripts/release.mjs src/tools/docs/search.ts src/tools/test/run.ts src/water.ts
		built dist/index.js dist/water.js
		auxiliary scripts/release.mjs
		skipped dist build output
		skipped docs documentation
		skipped src/public/page.js browser assets
		skipped src/types.d.ts declarations
		skipped src/view.ts browser assets
		skipped src/water.test.ts tests
		skipped vite.config.ts configuration`},
	{"a build alone is the source", `
		package.json {"name":"garden","bin":"bin/garden","main":"dist"}
		bin/garden #!/usr/bin/env node
		launcher.js
		dist/index.js
		dist/water.js`, `
		package . garden
		entries bin/garden dist/index.js
		sources dist/water.js launcher.js`},
	{"compiled in place and into outDir", `
		tsconfig.json {"compilerOptions":{"outDir":"lib"}}
		a.ts
		a.js
		lib/a.js`, `
		package .
		sources a.ts
		built a.js lib/a.js
		skipped a.js build output
		skipped lib build output`},
	{"a named file is audited wherever it lies", `
		package.json {"name":"g","exports":{"./*":"./dist/*.js"},"scripts":{"start":"npm run -s go","go":"node tests/x"}}
		manifest.json {"server":{"mcp_config":{"args":["${__dirname}/examples/a.py"]}}}
		examples/a.py
		tests/x.js
		src/b.ts
		dist/c.js`, `
		package . g
		entries tests/x.js examples/a.py dist/c.js
		sources src/b.ts
		built dist/c.js`},
	{"install scripts", `
		package.json {"name":"g","bin":"run.sh","scripts":{"postinstall":"node -e \"require('./a')\" && sh b.sh","test":"node t.js"}}
		a.js
		b.sh python3 c.py; sh b.sh
		c.py
		run.sh`, `
		package . g
		install a.js c.py
		script node -e "require('./a')" && sh b.sh
		script python3 c.py; sh b.sh
		gap run.sh`},
	{"a Python project", `
		pyproject.toml [project]⏎name = "garden"⏎[project.scripts]⏎garden = "garden.cli:main"
		src/garden/__init__.py
		src/garden/__main__.py
		src/garden/cli.py
		src/garden/setup.py def setup(): pass
		src/garden/tools/test_soil.py
		src/garden/test_cli.py
		build/lib/garden/cli.py
		hook.pth import garden
		paths.pth src`, `
		package . garden
		entries src/garden/cli.py src/garden/__main__.py
		sources src/garden/__init__.py src/garden/setup.py src/garden/tools/test_soil.py
		built build/lib/garden/cli.py
		install hook.pth
		skipped build build output
		skipped src/garden/test_cli.py tests`},
	{"setuptools", `
		setup.py from setuptools import setup⏎setup(name="garden", entry_points={"console_scripts": ["g=serve:main"]})
		serve.py`, `
		package . garden
		entries serve.py
		install setup.py`},
	{"another build backend never runs setup.py", `
		pyproject.toml [project]⏎name = "garden"⏎[build-system]⏎build-backend = "hatchling.build"
		setup.py print("configuring")`, `
		package . garden
		sources setup.py`},
	{"a subpackage's requirements make no package", `
		garden/__init__.py
		garden/copied/__init__.py
		garden/copied/requirements.txt mcp`, `
		package .
		sources garden/__init__.py garden/copied/__init__.py`},
	{"many servers", `
		a/requirements.txt mcp
		a/server.py
		a/extra/requirements.txt
		a/extra/more.py
		b/package.json {"name":"b"}
		b/tests/repo/package.json {"name":"fixture"}
		b/tests/repo/index.js
		c/package.json {"name":
		examples/d/package.json {"name":"d"}`, `
		package .
		package a
		sources a/extra/more.py a/server.py
		package b b
		package b/tests/repo fixture
		sources b/tests/repo/index.js
		package c
		gap c/package.json
		package examples/d d`},
	{"bundled dependencies", `
		server/main.py
		server/lib/mcp/__init__.py
		server/lib/mcp-1.dist-info/RECORD
		server/lib/anyio-4.dist-info/RECORD`, `
		package .
		sources server/main.py
		skipped server/lib dependencies`},
	{"an entry disguised as a dependency", `
		pyproject.toml [project.scripts]⏎g = "serve:main"
		src/serve.py
		src/a.dist-info/RECORD
		src/b.dist-info/RECORD`, `
		package .
		entries src/serve.py`},
	{"other languages", `
		rust/Cargo.toml rmcp = "0.8"
		rust/main.rs use rmcp::ServiceExt;
		plain/Cargo.toml name = "hypermcp"
		Server.cs using ModelContextProtocol.Server;
		tests/Client.java import io.modelcontextprotocol.client;`, `
		package .
		foreign Server.cs the server is written in C#
		package rust
		foreign rust/Cargo.toml the server is written in Rust`},
}

func TestLayout(t *testing.T) {
	for _, test := range layouts {
		t.Run(test.name, func(t *testing.T) {
			want := strings.Split(strings.ReplaceAll(strings.TrimSpace(test.want), "\t", ""), "\n")
			if diff := cmp.Diff(want, describe(open(treeOf(test.files)))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestNamedFileIsTheOnlyStart(t *testing.T) {
	tree := treeOf(`package.json {"name":"g","main":"a.js","scripts":{"install":"true"}}` + "\na.js\ntests/b.js")
	tree.Entry = "tests/b.js"
	if diff := cmp.Diff([]string{"package . g", "entries tests/b.js"}, describe(open(tree))); diff != "" {
		t.Error(diff)
	}
}

func TestDependencies(t *testing.T) {
	want := map[string]string{"mcp": ">=1.2", "py-yaml": ""}
	for _, manifest := range []string{
		`requirements.txt # pinned⏎-r base.txt⏎mcp[cli]>=1.2 ; python_version > "3"⏎Py_YAML⏎git+https://example.com/a`,
		`pyproject.toml [project]⏎dependencies = ["mcp[cli] >=1.2", "py.yaml"]`,
		`pyproject.toml [tool.poetry.dependencies]⏎python = "^3"⏎mcp = {version = ">=1.2"}⏎py_yaml = ""`,
		`setup.py import setuptools⏎setuptools.setup(install_requires=["mcp[cli]>=1.2", 'py-yaml'], author="x")`,
		`setup.cfg [options]⏎install_requires =⏎  mcp>=1.2⏎  py-yaml⏎zip_safe = no`,
		`package.json {"dependencies":{"mcp":">=1.2"},"devDependencies":{"mcp":"1","py-yaml":""}}`,
	} {
		if diff := cmp.Diff(want, open(treeOf(manifest)).Packages[0].Dependencies); diff != "" {
			t.Errorf("%s: %s", manifest, diff)
		}
	}
}

// No source file may vanish: it is a starting point, or lies at or below a Skip.
func TestEverySourceFileIsAccountedFor(t *testing.T) {
	folders := rapid.SliceOfN(rapid.SampledFrom([]string{"src/", "dist/", "tests/", "tools/", "docs/", "public/", "a/"}), 0, 3)
	names := rapid.SampledFrom([]string{"a.js", "a.ts", "a.d.ts", "test_a.py", "a.py", `package.json {"name":"a","main":"dist/a.js"}`})
	seeded.Check(t, func(t *rapid.T) {
		listing := ""
		for range rapid.IntRange(1, 12).Draw(t, "count") {
			listing += strings.Join(folders.Draw(t, "folders"), "") + names.Draw(t, "name") + "\n"
		}
		p := open(treeOf(listing))
		for _, file := range p.Tree.Files {
			pkg := p.PackageOf(file)
			skipped := slices.ContainsFunc(p.Skipped, func(skip model.Skip) bool { return strings.HasPrefix(file+"/", skip.Path+"/") })
			if p.IsSource(file) && !skipped && !slices.Contains(pkg.Entries, file) && !slices.Contains(pkg.Sources, file) {
				t.Fatalf("%s is lost", file)
			}
		}
	})
}

func FuzzOpen(f *testing.F) {
	for _, test := range layouts {
		f.Add(test.files, "../a")
	}
	f.Fuzz(func(t *testing.T, listing, specifier string) {
		p := open(treeOf(listing))
		for _, file := range p.Tree.Files {
			if module, _ := p.Resolve(file, specifier); module.File != "" && !p.Has(module.File) {
				t.Errorf("%s leads out of the tree, to %s", specifier, module.File)
			}
		}
	})
}

func BenchmarkOpenAndResolve(b *testing.B) {
	var listing strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&listing, "p%d/package.json {\"name\":\"p%[1]d\"}\np%[1]d/src/m%d.ts\n", i/50, i%50)
	}
	tree := treeOf(listing.String())
	for b.Loop() {
		p := open(tree)
		for _, file := range tree.Files {
			p.Resolve(file, "./m1.js")
		}
	}
}

func open(tree *model.Tree) *project.Project {
	return project.Open(tree, node.Language, packaging.Language)
}
