package lang

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// TestIndexForeseesEveryEffect holds the index against evaluation on every
// fixture. MCPAUDIT_TREES may name more folders, as a PATH does.
func TestIndexForeseesEveryEffect(t *testing.T) {
	trees := fixtureTrees(t)
	for _, folder := range filepath.SplitList(os.Getenv("MCPAUDIT_TREES")) {
		trees[folder] = sourcesIn(t, folder)
	}
	sites := 0
	for name, sources := range trees {
		for _, server := range understand(t, sources).Servers {
			sites += len(server.Program.Sites)
			for _, site := range server.Program.Sites {
				if site.Unindexed {
					t.Errorf("%s: %s: %s at %.60q is not in the index", name, site.Span.File.Path, site.Name, site.Span.Source())
				}
			}
			checkEffectsAreSites(t, name, server)
		}
	}
	if sites < 900 {
		t.Errorf("only %d sites in all fixtures", sites)
	}
}

func checkEffectsAreSites(t *testing.T, name string, server *model.Server) {
	t.Helper()
	grades := map[model.Span]model.Grade{}
	for _, site := range server.Program.Sites {
		if _, twice := grades[site.Span]; twice {
			t.Errorf("%s: %.60q has two grades", name, site.Span.Source())
		}
		grades[site.Span] = site.Grade
	}
	for owner, behavior := range server.Behaviors() {
		for _, effect := range behavior.Effects {
			if effect.Kind == model.Opaque || effect.Kind == model.Env || effect.Kind == model.SelfModify || effect.Call.Span.IsZero() {
				continue
			}
			if grade, graded := grades[effect.Call.Span]; !graded || grade > model.AtStartup {
				t.Errorf("%s: %q reaches %.60q, which is graded %d (%v)", name, owner, effect.Call.Span.Source(), grade, graded)
			}
		}
	}
}

// fixtureTrees returns the sources of each idiom, and of each case of the analyzers that read code.
func fixtureTrees(tb testing.TB) map[string]map[string]string {
	tb.Helper()
	trees := map[string]map[string]string{}
	for name, archive := range idioms(tb) {
		trees[name] = filesOf(archive)
	}
	for _, pattern := range []string{"auth/*", "dci/*", "params/*/*", "silent/*", "sweep/*"} {
		cases, _ := filepath.Glob("../testdata/" + pattern)
		for _, path := range cases {
			trees[path] = sourcesIn(tb, path)
		}
	}
	return trees
}

func sourcesIn(tb testing.TB, root string) map[string]string {
	tb.Helper()
	sources := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		name := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, root)), "/")
		if name == "" {
			name = entry.Name()
		}
		data, err := os.ReadFile(path)
		sources[name] = string(data)
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return sources
}
