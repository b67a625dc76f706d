package auth_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
)

const helpdesk = "../../testdata/helpdesk"

var languages = []string{"python", "typescript"}

func TestHardenedServersHaveNoFinding(t *testing.T) {
	for _, language := range languages {
		report := audit(t, filepath.Join(helpdesk, language))
		for _, finding := range report.Findings {
			t.Errorf("%s: %s: %s", language, finding.Rule, finding.Message)
		}
		defences := report.Servers[0].Defences
		if len(defences) != 10 {
			t.Errorf("%s: %d defences are listed", language, len(defences))
		}
		for _, defence := range defences {
			if defence.State != "seen" || defence.Location == nil {
				t.Errorf("%s: %s is %s, at %v", language, defence.Name, defence.State, defence.Location)
			}
		}
	}
}

// matrixRow is a row of the manual's matrix: a defence, and the rule for each language.
var matrixRow = regexp.MustCompile("(?m)^\\| ([A-Za-z ]+) \\|[^|]+\\| `([a-z/-]+)` \\|[^|]+\\| `([a-z/-]+)` \\|$")

// The expectations are read from the manual, so that it cannot go stale.
func TestEachRemovalGivesItsFindingAlone(t *testing.T) {
	manual, err := os.ReadFile("../../docs/defences.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := matrixRow.FindAllStringSubmatch(string(manual), -1)
	if len(rows) != 11 {
		t.Fatalf("the matrix has %d rows", len(rows))
	}
	for _, row := range rows {
		for i, language := range languages {
			defence, name := row[1], strings.ReplaceAll(strings.ToLower(row[1]), " ", "-")
			t.Run(language+"/"+name, func(t *testing.T) {
				report := audit(t, patched(t, language, name))
				var rules, lacking []string
				for _, finding := range report.Findings {
					rules = append(rules, finding.Rule)
				}
				if !slices.Equal(rules, []string{row[2+i]}) {
					t.Errorf("got %v, want only %s", rules, row[2+i])
				}
				for _, listed := range report.Servers[0].Defences {
					// The claims of a token with no signature are moot.
					if listed.State != "seen" && (defence != "JWT algorithm" || listed.Name != "JWT claims") {
						lacking = append(lacking, listed.Name+" "+listed.State)
					}
				}
				want := []string{defence + " not seen"}
				if !slices.ContainsFunc(report.Servers[0].Defences, func(listed mcpaudit.Defence) bool { return listed.Name == defence }) {
					want = nil // it has a finding and no row
				}
				if !slices.Equal(lacking, want) {
					t.Errorf("the table says %v", lacking)
				}
			})
		}
	}
}

func audit(t *testing.T, target string) mcpaudit.Report {
	t.Helper()
	report, err := mcpaudit.Audit(t.Context(), []string{target}, mcpaudit.Options{})
	if err != nil || len(report.Servers) != 1 {
		t.Fatalf("%d servers in %s: %v", len(report.Servers), target, err)
	}
	return report
}

// patched returns a copy of a hardened server with a patch of one file applied.
func patched(t *testing.T, language, name string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(helpdesk, language))); err != nil {
		t.Fatal(err)
	}
	patch, err := os.ReadFile(filepath.Join(helpdesk, "patches", language, name+".patch"))
	if err != nil {
		t.Fatal(err)
	}
	hunks := regexp.MustCompile(`(?m)^@@.*\n`).Split(string(patch), -1)
	_, target, _ := strings.Cut(strings.TrimSpace(hunks[0]), "+++ b/")
	path := filepath.Join(dir, target)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	source := string(data)
	for _, hunk := range hunks[1:] {
		var before, after strings.Builder
		for line := range strings.Lines(hunk) {
			if line[0] != '+' {
				before.WriteString(line[1:])
			}
			if line[0] != '-' {
				after.WriteString(line[1:])
			}
		}
		if strings.Count(source, before.String()) != 1 {
			t.Fatalf("this hunk does not apply:\n%s", hunk)
		}
		source = strings.Replace(source, before.String(), after.String(), 1)
	}
	if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}
