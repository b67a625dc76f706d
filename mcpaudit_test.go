package mcpaudit_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
	"github.com/mcpaudit/mcpaudit/rules"
	"github.com/mcpaudit/mcpaudit/sarif"
)

func audit(tb testing.TB, options mcpaudit.Options, targets ...string) mcpaudit.Report {
	tb.Helper()
	report, err := mcpaudit.Audit(tb.Context(), targets, options)
	if err != nil {
		tb.Fatal(err)
	}
	return report
}

// everyFlaw returns a folder with each rule's bad example as a package of its own.
func everyFlaw(tb testing.TB) string {
	tb.Helper()
	files := map[string]string{}
	for _, rule := range rules.All() {
		files[rule.ID+"/pyproject.toml"] = "[project]\nname = \"" + strings.ReplaceAll(rule.ID, "/", "-") + "\"\n"
		for _, file := range rule.Bad {
			files[rule.ID+"/"+file.Name] = file.Content
		}
	}
	return audittest.Write(tb, files)
}

func TestOutputDoesNotDependOnTheCoreCount(t *testing.T) {
	targets := []string{everyFlaw(t), "examples/notes"}
	output := func(cores int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		report := audit(t, mcpaudit.Options{Together: true}, targets...)
		lock, err := mcpaudit.Lock(t.Context(), targets, mcpaudit.Options{})
		out := bytes.NewBuffer(lock.JSON)
		if err := errors.Join(err, render.JSON(out, report, render.Options{}), render.Text(out, report, render.Options{Verbose: true}), sarif.Write(out, report)); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	want := output(1)
	for range 3 {
		if got := output(8); got != want {
			t.Fatal(cmp.Diff(want, got))
		}
	}
}

func TestReportKeepsTheContract(t *testing.T) {
	report := audit(t, mcpaudit.Options{Example: true}, everyFlaw(t))
	document, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	for _, null := range regexp.MustCompile(`[{,]"(\w+)":null`).FindAllSubmatch(document, -1) {
		if key := string(null[1]); key != "handler" && key != "location" && key != "package" && key != "sites" && key != "model" {
			t.Errorf("%s is null", key)
		}
	}
	seen := map[string]bool{}
	for i, finding := range report.Findings {
		if finding.Location.Path == "" || finding.LineHash == "" || finding.Message == "" || seen[finding.Fingerprint] {
			t.Errorf("no place, no message or a shared fingerprint: %+v", finding)
		}
		seen[finding.Fingerprint] = true
		if i > 0 && !report.Findings[i-1].Severity.AtLeast(finding.Severity) {
			t.Errorf("%s comes after a milder finding", finding.Rule)
		}
	}
}

func listing(tools int) string {
	entries := make([]string, tools)
	for i := range entries {
		entries[i] = fmt.Sprintf(`{"name": "beds_%x", "description": "Lists the beds of plot %d.", "inputSchema": {"type": "object"}}`, i*7919, i)
	}
	return `{"tools": [` + strings.Join(entries, ",\n") + `]}`
}

func TestDigestCoversContentAndNotPlace(t *testing.T) {
	dir := audittest.Write(t, map[string]string{"a/tools.json": listing(1), "b/c/tools.json": listing(1), "d/tools.json": listing(2)})
	targets := audit(t, mcpaudit.Options{}, dir+"/a", dir+"/b/c/tools.json", dir+"/d").Audit.Targets
	want := fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, "%x  tools.json\n", sha256.Sum256([]byte(listing(1))))))
	if targets[0].Digest != want || targets[1].Digest != want || targets[2].Digest == want {
		t.Errorf("got %v, want %s for the first two only", targets, want)
	}
}

func TestNothingToAudit(t *testing.T) {
	dir := audittest.Write(t, map[string]string{"README.md": "A garden."})
	if _, err := mcpaudit.Audit(t.Context(), []string{dir}, mcpaudit.Options{}); !errors.Is(err, mcpaudit.ErrNothingToAudit) {
		t.Errorf("got %v", err)
	}
	if report := audit(t, mcpaudit.Options{IfPresent: true}, dir); report.Verdict != mcpaudit.Clean || len(report.Audit.Skipped) != 1 {
		t.Errorf("got %+v", report)
	}
}

func TestEffectsSayWhetherTheyAreDisclosed(t *testing.T) {
	server := audit(t, mcpaudit.Options{Example: true}).Servers[0]
	var got []string
	for _, tool := range server.Tools {
		for _, effect := range tool.Effects {
			got = append(got, fmt.Sprint(tool.Name, " ", effect.Kind, " ", effect.Detail, " ", effect.Disclosed))
		}
	}
	slices.Sort(got)
	want := []string{"add_note file-write notes.txt true", "count_words network stats.example.com false", "search_notes process grep true"}
	if diff := cmp.Diff(want, got) + cmp.Diff([]string{"stats.example.com"}, server.Hosts); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkAuditListing(b *testing.B) {
	for _, tools := range []int{1, 1000, 10_000} {
		text := listing(tools)
		b.Run(fmt.Sprint(tools), func(b *testing.B) {
			for b.Loop() {
				audit(b, mcpaudit.Options{Stdin: strings.NewReader(text)}, "-")
			}
		})
	}
}

func BenchmarkAuditEveryFlaw(b *testing.B) {
	dir := everyFlaw(b)
	for b.Loop() {
		audit(b, mcpaudit.Options{}, dir)
	}
}
