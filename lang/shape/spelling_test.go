package shape_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

var seed = flag.Uint64("spelling.seed", 1, "how TestSpellingChangesNoFinding renames and reformats")

// fixtures returns the files of every fixture that has code, by the fixture's name.
func fixtures(t *testing.T) map[string]map[string]string {
	t.Helper()
	const root = "../../"
	all := map[string]map[string]string{}
	twins, _ := filepath.Glob(root + "analyzers/dci/testdata/twins/*.txt")
	for _, name := range twins {
		for _, honest := range []bool{false, true} {
			_, all[fmt.Sprint(filepath.Base(name), "/honest=", honest)] = audittest.Twin(t, name, honest)
		}
	}
	for _, pattern := range []string{"dci/*", "auth/*", "params/styles/*", "params/twins/*", "helpdesk/python", "helpdesk/typescript"} {
		cases, _ := filepath.Glob(root + "testdata/" + pattern)
		if len(cases) == 0 || len(twins) == 0 {
			t.Fatalf("no twins, or no fixture in %s", pattern)
		}
		for _, top := range cases {
			files := map[string]string{}
			all[strings.TrimPrefix(top, root+"testdata/")] = files
			if err := filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := os.ReadFile(name)
				files[strings.TrimPrefix(name, filepath.Dir(top)+"/")] = string(data)
				return err
			}); err != nil {
				t.Fatal(err)
			}
		}
	}
	return all
}

// findings returns each finding's rule, severity and line, and the names that the servers offer. place maps a line to another.
func findings(t *testing.T, files map[string]string, place func(string) string) (found, offered []string) {
	t.Helper()
	dir := audittest.Write(t, files)
	t.Chdir(dir)
	report, err := mcpaudit.Audit(t.Context(), []string{"."}, mcpaudit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		found = append(found, fmt.Sprint(place(fmt.Sprint(f.Location.Path, ":", f.Location.Line)), " ", f.Rule, " ", f.Severity))
		offered = slices.Concat(offered, f.Prompts, f.Resources)
	}
	for _, server := range report.Servers {
		for _, tool := range server.Tools {
			offered = append(offered, tool.Name)
		}
	}
	slices.Sort(found)
	return found, offered
}

func TestSpellingChangesNoFinding(t *testing.T) {
	for name, files := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			want, offered := findings(t, files, func(line string) string { return line })
			respelled, places := respell(files, offered, *seed)
			if cmp.Equal(respelled, files) {
				t.Fatal("nothing was respelled")
			}
			got, _ := findings(t, respelled, func(line string) string { return places[line] })
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-before +after:\n%s", diff)
				for name, text := range respelled {
					t.Logf("-- %s --\n%s", name, text)
				}
			}
		})
	}
}
