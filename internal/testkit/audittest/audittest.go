// Package audittest runs fixtures through a whole audit and compares the
// findings with the marks in them.
//
// A mark is a comment that holds "want:" and rule ids with commas between, on
// the first line of the finding, or of each sink that it stands for. Name a rule
// twice for two findings. A missing finding fails the test, and so does a surplus
// one, unless it is only info.
//
// It imports the root package, so analyzers use it from a _test package.
package audittest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
)

var mark = regexp.MustCompile(`want: *([a-z]+/[a-z0-9-]+(?:, *[a-z]+/[a-z0-9-]+)*)`)

// Run checks each file and folder in dir as a subtest. Only rules that start
// with one of the prefixes count; without prefixes, all do. The servers of one
// case are audited as connected to one agent.
func Run(t *testing.T, dir string, prefixes ...string) {
	t.Helper()
	cases, err := os.ReadDir(dir)
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases in %s: %v", dir, err)
	}
	for _, entry := range cases {
		t.Run(entry.Name(), func(t *testing.T) {
			Check(t, filepath.Join(dir, entry.Name()), mcpaudit.Options{Together: true}, prefixes...)
		})
	}
}

// Check audits one file or folder, compares as [Run] does, and returns the report.
func Check(tb testing.TB, target string, options mcpaudit.Options, prefixes ...string) mcpaudit.Report {
	tb.Helper()
	report, err := mcpaudit.Audit(tb.Context(), []string{target}, options)
	if err != nil {
		tb.Fatal(err)
	}
	for _, server := range report.Servers {
		if s := server.Sites; s != nil && s.Attributed+s.Startup+s.Unreferenced+s.Unexplained != s.Total {
			tb.Errorf("the grades of %s do not add up: %+v", server.Name, *s)
		}
	}
	wanted, err := marks(target, prefixes)
	if err != nil {
		tb.Fatal(err)
	}
	for _, finding := range report.Findings {
		for _, sink := range Sinks(finding) {
			got := expectation(sink.Location.Path, sink.Location.Line, finding.Rule)
			i := slices.Index(wanted, got)
			switch {
			case i >= 0:
				wanted = slices.Delete(wanted, i, i+1)
			case counts(finding.Rule, prefixes) && finding.Severity != mcpaudit.Info:
				tb.Errorf("surplus %s: %s", got, sink.Message)
			}
		}
	}
	for _, missing := range wanted {
		tb.Errorf("missing %s", missing)
	}
	return report
}

// Sinks returns the places that a finding stands for: its related ones, or else its own.
func Sinks(finding mcpaudit.Finding) []mcpaudit.Step {
	if len(finding.Related) > 0 {
		return finding.Related
	}
	return []mcpaudit.Step{{Location: finding.Location, Message: finding.Message}}
}

// Write puts files, by their names with "/", into a new temporary folder and returns it.
func Write(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

func marks(target string, prefixes []string) ([]string, error) {
	var wanted []string
	err := filepath.WalkDir(target, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		for i, line := range strings.Split(string(data), "\n") {
			match := mark.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			for rule := range strings.SplitSeq(match[1], ",") {
				if rule = strings.TrimSpace(rule); counts(rule, prefixes) {
					wanted = append(wanted, expectation(path, i+1, rule))
				}
			}
		}
		return err
	})
	return wanted, err
}

func expectation(path string, line int, rule string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return fmt.Sprintf("%s:%d: %s", path, line, rule)
}

func counts(rule string, prefixes []string) bool {
	return len(prefixes) == 0 || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(rule, prefix) })
}
