package lang

import (
	"path"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func FuzzPython(f *testing.F) { fuzz(f, "server.py", ".py") }

func FuzzJavaScript(f *testing.F) { fuzz(f, "server.ts", ".ts", ".js") }

// fuzz checks that no source makes the lowering or the interpreter fail, or answer in two ways.
func fuzz(f *testing.F, name string, extensions ...string) {
	f.Helper()
	for _, archive := range idioms(f) {
		for _, file := range archive.Files {
			if slices.Contains(extensions, path.Ext(file.Name)) {
				f.Add(string(file.Data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		result := understand(t, map[string]string{name: source})
		gaps := result.Gaps
		for _, server := range result.Servers {
			gaps = slices.Concat(gaps, server.Gaps)
		}
		for _, gap := range gaps {
			if gap.Kind == model.GapFault {
				t.Fatal(gap.Reason)
			}
		}
		if diff := cmp.Diff(outline(result), outline(understand(t, map[string]string{name: source}))); diff != "" {
			t.Fatalf("two runs differ:\n%s", diff)
		}
	})
}
