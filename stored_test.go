package mcpaudit_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

// The files of testdata/version1 stand for those that users have committed. They must never be edited.
func TestFilesOfVersion1StillOpen(t *testing.T) {
	t.Chdir("testdata/version1")
	for name, c := range map[string]struct {
		options    mcpaudit.Options
		target     string
		rule       string
		found      int
		suppressed int
	}{
		"lock":                {mcpaudit.Options{Lock: "approved.lock"}, "approved", "drift/", 0, 0},
		"lock, changed":       {mcpaudit.Options{Lock: "approved.lock"}, "changed", "drift/", 3, 0},
		"register":            {mcpaudit.Options{Lock: "register.lock", Today: "2030-01-31"}, "garden.whl", "drift/", 0, 0},
		"register, later":     {mcpaudit.Options{Lock: "register.lock", Today: "2030-02-01"}, "garden.whl", "drift/approval-expired", 1, 0},
		"libraries":           {mcpaudit.Options{Config: "libraries.yml"}, "approved", "policy/", 0, 0},
		"config":              {mcpaudit.Options{Config: "policy.yml"}, "approved", "policy/", 1, 1},
		"baseline":            {mcpaudit.Options{Baseline: "baseline.json", Allowlist: []string{}}, "approved/shed/tools.json", "policy/", 0, 1},
		"one call, two hosts": {mcpaudit.Options{Baseline: "two-hosts/baseline.json"}, "two-hosts/server.py", "dci/", 0, 2},
		"baseline, beyond":    {mcpaudit.Options{Baseline: "baseline.json", Allowlist: []string{}}, "changed/shed/tools.json", "policy/", 1, 1},
	} {
		report := audit(t, c.options, c.target)
		found := slices.DeleteFunc(ruleIDs(report), func(id string) bool { return !strings.HasPrefix(id, c.rule) })
		suppressed := slices.DeleteFunc(report.Audit.Suppressed, func(s mcpaudit.Suppressed) bool { return !strings.HasPrefix(s.Finding.Rule, c.rule) })
		if len(found) != c.found || len(suppressed) != c.suppressed {
			t.Errorf("%s: found %v and suppressed %d, want %d and %d", name, found, len(suppressed), c.found, c.suppressed)
		}
	}
}

// enterEveryRule unpacks the targets and what the first release stored for them, and returns the targets' names.
func enterEveryRule(t *testing.T) []string {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	sources, err := txtar.ParseFile("testdata/version1/every-rule.txtar")
	check(err)
	packed, err := os.Open("testdata/version1/every-rule-stored.txtar.gz")
	check(err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	check(err)
	stored, err := io.ReadAll(unpacked)
	check(err)
	files := map[string]string{}
	var targets []string
	for _, file := range slices.Concat(sources.Files, txtar.Parse(stored).Files) {
		files[file.Name] = string(file.Data)
		if folder, _, nested := strings.Cut(file.Name, "/"); nested {
			targets = append(targets, folder)
		}
	}
	t.Chdir(audittest.Write(t, files))
	slices.Sort(targets)
	return slices.Compact(targets)
}

func TestEveryRuleOfVersion1StaysKnown(t *testing.T) {
	all := enterEveryRule(t)
	place := func(f mcpaudit.Finding) string {
		return fmt.Sprint(f.Rule, " ", f.Location.Path, ":", f.Location.Line, f.Tools)
	}
	for _, run := range []string{"trusted", "together"} {
		var stored mcpaudit.Report
		if data, err := os.ReadFile(run + ".json"); err != nil || json.Unmarshal(data, &stored) != nil {
			t.Fatalf("%s.json does not open: %v", run, err)
		}
		var targets []string
		for _, target := range stored.Audit.Targets {
			targets = append(targets, target.Path)
		}
		for _, options := range []mcpaudit.Options{{Baseline: run + ".json"}, {Config: run + ".yml"}} {
			options.TrustTarget, options.Together = run == "trusted", run == "together"
			report := audit(t, options, targets...)
			for _, finding := range report.Findings {
				known := slices.ContainsFunc(stored.Findings, func(old mcpaudit.Finding) bool { return place(old) == place(finding) })
				if known && (options.Config == "" || finding.Rule != "policy/stale-ignore") {
					t.Errorf("with %s%s, %s is back: %s", options.Baseline, options.Config, place(finding), finding.Message)
				}
			}
			// A later release may no longer make a few of the findings.
			if got, want := len(report.Audit.Suppressed), len(stored.Findings); got < want*4/5 {
				t.Errorf("%s%s sets aside %d of its %d findings", options.Baseline, options.Config, got, want)
			}
		}
	}
	for _, finding := range audit(t, mcpaudit.Options{Lock: "all.lock"}, all...).Findings {
		if strings.HasPrefix(finding.Rule, "drift/") {
			t.Errorf("%s: %s", place(finding), finding.Message)
		}
	}
}
