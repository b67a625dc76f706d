package params_test

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

// TestGuardsInEveryShape crosses what a guard tests with how the code acts on the outcome.
// A sound shape must be silent with every guard, and a broken one reported with every guard.
func TestGuardsInEveryShape(t *testing.T) {
	for _, extension := range []string{"py", "js"} {
		t.Run(extension, func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile("testdata/shapes." + extension + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			source, names := crossShapes(archive)
			file := "server." + extension
			report, err := mcpaudit.Audit(t.Context(), []string{filepath.Join(audittest.Write(t, map[string]string{file: source}), file)}, mcpaudit.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if len(names) == 0 || len(report.Servers) != 1 || len(report.Servers[0].Tools) != len(names) {
				t.Fatalf("the %d tools were not all found, so silence shows nothing", len(names))
			}
			for _, name := range names {
				reported := slices.ContainsFunc(report.Findings, func(f mcpaudit.Finding) bool {
					return strings.HasPrefix(f.Rule, "params/") && f.Severity != mcpaudit.Info && slices.Contains(f.Tools, name)
				})
				if want := strings.HasPrefix(name, "broken_"); reported != want {
					t.Errorf("%s: reported is %t, want %t", name, reported, want)
				}
			}
		})
	}
}

// crossShapes writes a server with one tool for each pair of a shape and a guard.
func crossShapes(archive *txtar.Archive) (source string, names []string) {
	texts := map[string]string{}
	var guards, shapes []string
	for _, file := range archive.Files {
		texts[file.Name] = string(file.Data)
		switch path.Dir(file.Name) {
		case "guard":
			guards = append(guards, file.Name)
		case "sound", "broken":
			shapes = append(shapes, file.Name)
		}
	}
	var server strings.Builder
	server.WriteString(texts["prelude"])
	for _, shape := range shapes {
		for _, guard := range guards {
			test, sink, _ := strings.Cut(strings.TrimSpace(texts[guard]), "\n")
			body := strings.NewReplacer("OK", test, "SINK", sink, "\n", "\n    ").Replace(strings.TrimSpace(texts[shape]))
			name := strings.ReplaceAll(shape+"_"+guard, "/", "_")
			names = append(names, name)
			server.WriteString(strings.NewReplacer("NAME", name, "BODY", body).Replace(texts["tool"]))
		}
	}
	return server.String(), names
}
