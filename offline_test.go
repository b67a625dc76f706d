package mcpaudit_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// The libraries are covered by a run under a system-call filter, in cmd/mcpaudit.
func TestOurCodeCannotOpenASocketOrStartAProcess(t *testing.T) {
	imports := regexp.MustCompile(`^(os/exec|plugin|log/syslog|crypto/tls|net/(http|rpc|smtp).*|golang\.org/x/(net|sys)/.*)$`)
	names := regexp.MustCompile(`^(net\.(Dial|Listen|Lookup|Resolve|DefaultResolver|File).*|os\.StartProcess|syscall\.(Socket.*|Connect|.*Exec|StartProcess|.*Syscall.*)|C\.(system|popen|socket|fork|exec.*))$`)
	checked := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		checked++
		packages := map[string]string{}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if packages[imported] = imported; spec.Name != nil {
				packages[spec.Name.Name] = imported
			}
			if imports.MatchString(imported) {
				t.Errorf("%s imports %s", path, imported)
			}
		}
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if owner, ok := selector.X.(*ast.Ident); ok && names.MatchString(packages[owner.Name]+"."+selector.Sel.Name) {
					t.Errorf("%s uses %s.%s", path, owner.Name, selector.Sel.Name)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d files: %v", checked, err)
	}
}
