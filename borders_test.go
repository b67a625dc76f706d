package mcpaudit_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/mcpaudit/mcpaudit/"

// sourcesBelow yields the Go files of a folder and of those below it, but for tests, without their comments.
func sourcesBelow(t *testing.T, root string) iter.Seq2[string, *ast.File] {
	t.Helper()
	var names []string
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != root && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			names = append(names, filepath.ToSlash(name))
		}
		return err
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("no source in %s: %v", root, err)
	}
	return func(yield func(string, *ast.File) bool) {
		for _, name := range names {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			if !yield(name, file) {
				return
			}
		}
	}
}

func isBelow(pkg, folder string) bool { return pkg == folder || strings.HasPrefix(pkg, folder+"/") }

// layers are the engine's packages. Each may import those before it, and those in its own folder.
var layers = []string{
	"lang/ir", "lang/calls", "lang/value", "lang/guard", "lang/project", "lang/shape", "lang/index", "lang/ledger", "lang/eval",
	"lang/builtin", "lang/library", "lang/front", "lang/schema", "lang/sdk", "lang",
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return pkg == layer || layer != "lang" && isBelow(pkg, layer) })
}

func TestImportsKeepToTheBorders(t *testing.T) {
	for name, file := range sourcesBelow(t, ".") {
		from := path.Dir(name)
		if isBelow(from, "lang") && layerOf(from) < 0 {
			t.Errorf("%s is in no layer", from)
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			to, isOurs := strings.CutPrefix(imported, module)
			for border, crossed := range map[string]bool{
				"only lang/front/syntax knows the parser": strings.Contains(imported, "tree-sitter") && from != "lang/front/syntax",
				"the model imports nothing else of ours":  isOurs && from == "internal/model",
				"the engine's layers go one way":          isBelow(from, "lang") && layerOf(to) > layerOf(from),
				"the engine knows no later stage":         isBelow(from, "lang") && (isBelow(to, "analyzers") || isBelow(to, "internal/decide") || isBelow(to, "internal/render")),
				"later stages see only the model":         (isBelow(from, "analyzers") || isBelow(from, "internal/decide") || isBelow(from, "internal/render")) && isBelow(to, "lang"),
				"only tests use the test kit":             isBelow(to, "internal/testkit") && !isBelow(from, "internal/testkit"),
			} {
				if crossed {
					t.Errorf("%s imports %s: %s", name, imported, border)
				}
			}
		}
	}
}

// namesIn yields the identifiers and the strings of a file, but for its imports.
func namesIn(file *ast.File) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, declaration := range file.Decls {
			if general, ok := declaration.(*ast.GenDecl); ok && general.Tok == token.IMPORT {
				continue
			}
			for node := range ast.Preorder(declaration) {
				text := ""
				switch node := node.(type) {
				case *ast.Ident:
					text = node.Name
				case *ast.BasicLit:
					text = node.Value
				}
				if text != "" && !yield(text) {
					return
				}
			}
		}
	}
}

var languageName = regexp.MustCompile(`(?i)python|javascript|typescript|golang`)

func TestEvalNamesNoLanguageOrLibrary(t *testing.T) {
	library := regexp.MustCompile(`(?i)\b(zod|pydantic|fastmcp|mcp|express|httpx|requests|axios|pathlib|asyncio|subprocess|child_process|functools|typing|__\w+__)\b`)
	for name, file := range sourcesBelow(t, "lang/eval") {
		for text := range namesIn(file) {
			if languageName.MatchString(text) || text[0] == '"' && library.MatchString(text) {
				t.Errorf("%s names %s", name, text)
			}
		}
	}
}

func TestAnalyzersGetFactsAndNoSourceText(t *testing.T) {
	for name, file := range sourcesBelow(t, "analyzers") {
		ast.PreorderStack(file, nil, func(node ast.Node, above []ast.Node) bool {
			selector, ok := node.(*ast.SelectorExpr)
			if !ok {
				return true
			}
			owner, _ := selector.X.(*ast.SelectorExpr)
			call, _ := above[len(above)-1].(*ast.CallExpr)
			isCalled := call != nil && call.Fun == selector
			switch member := selector.Sel.Name; {
			case member == "Data" && owner != nil && owner.Sel.Name == "File", isCalled && member == "Around", isCalled && member == "Source" && !isQuoting(above[len(above)-2]):
				t.Errorf("%s reads source text by %s, other than to quote it", name, member)
			case member == "Language" && !slices.ContainsFunc(above, func(node ast.Node) bool { _, isIndex := node.(*ast.IndexExpr); return isIndex }):
				t.Errorf("%s asks for the language, other than as a key into a table", name)
			}
			return true
		})
	}
}

// isQuoting reports whether a node is a call that shortens audited text for a message.
func isQuoting(node ast.Node) bool {
	call, _ := node.(*ast.CallExpr)
	if call == nil {
		return false
	}
	method, _ := call.Fun.(*ast.SelectorExpr)
	return method != nil && (method.Sel.Name == "brief" || method.Sel.Name == "Shorten")
}
