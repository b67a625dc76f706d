package project_test

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/lang/project"
)

// checkImports takes lines of "importer specifier result". The result is a
// file, a namespace folder with a final "/", or "-" for nothing in the tree.
func checkImports(t *testing.T, files, imports string) {
	t.Helper()
	p := open(treeOf(files))
	for line := range strings.Lines(strings.TrimSpace(imports)) {
		words := strings.Fields(line)
		module, ok := p.Resolve(words[0], words[1])
		got := module.File
		if !ok {
			got = "-"
		} else if got == "" {
			got = module.Dir + "/"
		}
		if got != words[2] {
			t.Errorf("%s imports %s: got %s, want %s", words[0], words[1], got, words[2])
		}
	}
}

func TestPythonPackage(t *testing.T) {
	checkImports(t, `
		pyproject.toml [project]⏎name = "g"⏎dependencies = ["redis"]
		src/g/__init__.py
		src/g/server.py
		src/g/logging.py
		src/g/redis.py
		src/g/fast.cpython-312-x86_64-linux-gnu.so
		src/g/mcp/__init__.py
		src/g/tools/water.py
		docker/Dockerfile
		main.py`, `
		main.py               g.server   src/g/server.py
		main.py               g.tools    src/g/tools/
		main.py               src.g      src/g/__init__.py
		main.py               docker     -
		main.py               ..a        -
		src/g/server.py       .          src/g/__init__.py
		src/g/server.py       .logging   src/g/logging.py
		src/g/server.py       .fast      src/g/fast.cpython-312-x86_64-linux-gnu.so
		src/g/server.py       logging    -
		src/g/server.py       redis      -
		src/g/server.py       mcp        -
		src/g/tools/water.py  ..server   src/g/server.py
		src/g/tools/water.py  g.missing  -`)
}

func TestPythonShadowing(t *testing.T) {
	checkImports(t, `
		server.py
		secrets.py
		os.py
		mcp/server.py
		inner/server.py from inner.email import send
		inner/email.py
		flat/server.py
		flat/email.py
		flat/stripe.py`, `
		server.py        secrets     secrets.py
		secrets.py       secrets     -
		server.py        os          -
		server.py        mcp.server  -
		mcp/server.py    mcp.server  -
		inner/server.py  email       -
		flat/server.py   email       flat/email.py
		flat/stripe.py   stripe      -`)
}

func TestPythonSiblings(t *testing.T) {
	checkImports(t, `
		a/pyproject.toml [project]⏎name = "a"⏎dependencies = ["acme-common"]
		a/server.py
		b/pyproject.toml [project]⏎name = "b"
		b/utils.py
		common/pyproject.toml [project]⏎name = "acme_common"
		common/src/acme/auth.py
		shared/log.py`, `
		a/server.py  acme.auth   common/src/acme/auth.py
		a/server.py  shared.log  shared/log.py
		a/server.py  utils       -
		b/utils.py   acme.auth   -`)
}

func TestTreeInsideAPythonPackage(t *testing.T) {
	checkImports(t, "__init__.py\nserver.py\ntools.py\ntypes.py", `
		server.py  garden.tools  tools.py
		server.py  target        __init__.py
		server.py  types         -
		server.py  mcp.types     -`)
}

func TestRelativeJavaScript(t *testing.T) {
	checkImports(t, `
		bin/cli.js
		src/index.ts
		src/a.ts
		src/a.js
		src/b.mts
		src/c.service.ts
		src/d/index.tsx
		src/e/package.json {"main":"start"}
		src/e/start.js`, `
		src/index.ts     ./a.js            src/a.ts
		bin/cli.js       ../src/a.js       src/a.js
		src/index.ts     ./b.mjs           src/b.mts
		src/index.ts     ./c.service       src/c.service.ts
		src/index.ts     ./d               src/d/index.tsx
		src/index.ts     ./e/              src/e/start.js
		src/d/index.tsx  ..                src/index.ts
		bin/cli.js       ../dist/index.js  src/index.ts
		bin/cli.js       ../../outside     -
		bin/cli.js       /etc/passwd       -`)
}

func TestAliasesAndWorkspaces(t *testing.T) {
	checkImports(t, `
		base.json {"extends":"./app/tsconfig.json","compilerOptions":{"paths":{"@x/*":["none/*","app/src/*"],"fs":["app/src/a"]}}}
		app/tsconfig.json {"extends":["../base"], /* a comment */ "compilerOptions":{"outDir":"gen"}}
		app/package.json {"name":"app","exports":"./gen/a.js","imports":{"#in/*":"./gen/*.js"},"dependencies":{"o":"file:../old"}}
		app/src/a.ts
		app/src/main.ts
		core/package.json {"name":"@acme/core","exports":{".":{"types":"./dist/index.d.ts","import":"./dist/index.mjs"},"./t/*":"./dist/esm/t/*.js"}}
		core/src/index.ts
		core/src/t/one.ts
		old/package.json {"name":"old","main":"lib/main.js"}
		old/tsconfig.json {"compilerOptions":{"baseUrl":"src"}}
		old/lib/main.js
		old/src/main.ts
		old/src/util.ts
		sdk/package.json {"name":"@modelcontextprotocol/sdk"}
		sdk/index.js`, `
		app/src/main.ts  @x/a.js                    app/src/a.ts
		app/src/main.ts  @/a                        app/src/a.ts
		app/src/main.ts  #in/a                      app/src/a.ts
		app/src/main.ts  app                        app/src/a.ts
		app/src/main.ts  @acme/core                 core/src/index.ts
		app/src/main.ts  @acme/core/t/one           core/src/t/one.ts
		app/src/main.ts  o                          old/lib/main.js
		old/src/main.ts  util                       -
		old/src/util.ts  main                       old/src/main.ts
		app/src/main.ts  fs                         -
		app/src/main.ts  node:fs                    -
		app/src/main.ts  @modelcontextprotocol/sdk  -`)
}

func TestKinds(t *testing.T) {
	p := open(treeOf("a.js\nb.json\nc.node\nd.md\ne #!/usr/bin/env -S node --x"))
	for specifier, want := range map[string]project.Kind{"./a": project.Source, "./b": project.Data, "./c": project.Compiled, "./d.md?raw": project.Asset, "./e": project.Source} {
		if module, ok := p.Resolve("a.js", specifier); !ok || module.Kind != want {
			t.Errorf("%s: got %+v, want kind %d", specifier, module, want)
		}
	}
}

func TestSubmodule(t *testing.T) {
	p := open(treeOf("main.py\ntools/water.py"))
	tools, _ := p.Resolve("main.py", "tools")
	if module, _ := p.Submodule(tools, "water"); module.File != "tools/water.py" {
		t.Errorf("got %+v", module)
	}
	if module, ok := p.Submodule(tools, "fire"); ok {
		t.Errorf("got %+v for a missing module", module)
	}
}

func TestPathIntoAFolderThatIsLeftOut(t *testing.T) {
	tree := treeOf(`package.json {"name":"g","bin":"node_modules/x/cli.js"}` + "\na.js\nnode_modules/x/cli.js\nnode_modules/x/index.js")
	tree.Files = []string{"a.js", "package.json"}
	p := open(tree)
	if entries := p.Packages[0].Entries; len(entries) != 1 || entries[0] != "node_modules/x/cli.js" {
		t.Errorf("got entries %v", entries)
	}
	if module, _ := p.Resolve("a.js", "./node_modules/x"); module.File != "node_modules/x/index.js" {
		t.Errorf("got %+v for a path", module)
	}
	if module, ok := p.Resolve("a.js", "x"); ok {
		t.Errorf("got %+v for a dependency", module)
	}
}
