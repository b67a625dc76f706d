package sarif_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	gosarif "github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/reporttest"
	"github.com/mcpaudit/mcpaudit/rules"
	"github.com/mcpaudit/mcpaudit/sarif"
)

func write(t *testing.T, report mcpaudit.Report) (*gosarif.Run, string) {
	t.Helper()
	var out bytes.Buffer
	if err := sarif.Write(&out, report); err != nil {
		t.Fatal(err)
	}
	var log gosarif.Report
	if err := json.Unmarshal(out.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0], out.String()
}

func TestGolden(t *testing.T) {
	for name, report := range map[string]mcpaudit.Report{"clean": reporttest.Clean(), "typical": reporttest.Typical()} {
		_, got := write(t, report)
		reporttest.Golden(t, "testdata/"+name+".sarif", got)
	}
}

func TestLocations(t *testing.T) {
	for _, test := range []struct {
		path, repositoryPath string
		line                 int
		wantURI              string
		wantLine             int
	}{
		{"a.py", "servers/garden/a.py", 7, "servers/garden/a.py", 7},
		{"my [dir]/a#1?%é.py", "my [dir]/a#1?%é.py", 7, "my%20%5Bdir%5D/a%231%3F%25%C3%A9.py", 7},
		{"c:d.py", "c:d.py", 7, "./c:d.py", 7},
		{"pkg.tgz!/package/a.js", "dist/pkg.tgz", 7, "dist/pkg.tgz", 1},
		{"wow!/a.js", "wow!/a.js", 7, "wow%21/a.js", 7},
		{"-", "-", 7, "-", 7},
		{"", "", 0, "-", 1},
	} {
		report := reporttest.Large(1)
		report.Findings[0].Location = mcpaudit.Location{
			Path: test.path, RepositoryPath: test.repositoryPath, Line: test.line, Column: 1, EndLine: test.line, EndColumn: 2,
		}
		run, _ := write(t, report)
		place := run.Results[0].Locations[0].PhysicalLocation
		if uri, line := *place.ArtifactLocation.URI, *place.Region.StartLine; uri != test.wantURI || line != test.wantLine {
			t.Errorf("%q is at %s:%d, want %s:%d", test.path, uri, line, test.wantURI, test.wantLine)
		}
	}
}

func TestMessagesPlantNothing(t *testing.T) {
	run, raw := write(t, reporttest.Planted("{0} [here](https://example.com) \x1b\u202e"))
	result := run.Results[0]
	const want = "{{0}} [here] (https://example.com) <U+001B><U+202E>"
	for _, got := range []string{*result.Message.Text, *result.CodeFlows[0].ThreadFlows[0].Locations[0].Location.Message.Text} {
		if !strings.HasPrefix(got, want) || strings.Contains(got, "](") {
			t.Errorf("got %+q", got)
		}
	}
	if strings.ContainsAny(raw, "\x1b\u202e") {
		t.Error("a control character is written raw")
	}
}

func TestLimits(t *testing.T) {
	report := reporttest.Large(5003)
	report.Findings[0].Message = strings.Repeat("花", 100_000)
	flow := slices.Repeat([]mcpaudit.Step{{Location: report.Findings[0].Location, Message: "on"}}, 1500)
	flow[len(flow)-1].Message = "sink"
	for i := range report.Findings {
		report.Findings[i].Flow = flow
	}
	run, _ := write(t, report)

	if len(run.Results) != 5000 {
		t.Errorf("%d results", len(run.Results))
	}
	if got := *run.Invocations[0].ToolExecutionNotifications[0].Message.Text; !strings.Contains(got, "the 3 least severe") {
		t.Errorf("notification: %s", got)
	}
	if n := utf8.RuneCountInString(*run.Results[0].Message.Text); n > 1000 {
		t.Errorf("a message of %d characters", n)
	}
	steps := run.Results[0].CodeFlows[0].ThreadFlows[0].Locations
	if last := *steps[len(steps)-1].Location.Message.Text; len(steps) != 1000 || last != "sink" {
		t.Errorf("%d steps, ending in %q", len(steps), last)
	}
	if run.Results[4999].CodeFlows != nil {
		t.Error("steps are not limited across results")
	}
}

func TestEveryRuleIsDescribedAsGitHubRequires(t *testing.T) {
	var report mcpaudit.Report
	for _, rule := range rules.All() {
		report.Findings = append(report.Findings, mcpaudit.Finding{
			Rule: rule.ID, Summary: rule.Summary, Severity: mcpaudit.Severity(rule.Severity.String()), CWE: rule.CWE,
		})
	}
	run, _ := write(t, report)
	for i, rule := range run.Tool.Driver.Rules {
		for _, description := range []*gosarif.MultiformatMessageString{rule.ShortDescription, rule.FullDescription} {
			if n := utf8.RuneCountInString(*description.Text); n == 0 || n > 1024 {
				t.Errorf("%s has a description of %d characters", rule.ID, n)
			}
		}
		if *rule.Help.Text == "" || rule.Help.Markdown == nil {
			t.Errorf("%s has no help", rule.ID)
		}
		_, scored := rule.Properties["security-severity"].(string)
		if scored == (report.Findings[i].Severity == mcpaudit.Info) {
			t.Errorf("%s has security-severity %v", rule.ID, rule.Properties["security-severity"])
		}
		if result := run.Results[i]; *result.RuleID != rule.ID || *result.RuleIndex != uint(i) {
			t.Errorf("%s: the result points to another rule", rule.ID)
		}
	}
}
