package mcpaudit_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
	"github.com/mcpaudit/mcpaudit/rules"
)

func TestRuleDeclarations(t *testing.T) {
	id, owasp := regexp.MustCompile(`^[a-z]+/[a-z0-9]+(-[a-z0-9]+)*$`), regexp.MustCompile(`^MCP(0[1-9]|10)$`)
	seen := map[string]bool{}
	for _, rule := range rules.All() {
		for problem, holds := range map[string]bool{
			"its id is not analyzer/kebab-name":     id.MatchString(rule.ID),
			"it is declared twice":                  !seen[rule.ID],
			"it has no CWE":                         len(rule.CWE) > 0 || strings.HasPrefix(rule.ID, "coverage/"),
			"its OWASP id is not MCP01 to MCP10":    owasp.MatchString(rule.OWASP) || rule.OWASP == "" && strings.HasPrefix(rule.ID, "coverage/"),
			"its summary is not a phrase":           rule.Summary != "" && !strings.HasSuffix(rule.Summary, "."),
			"its explanation is not a sentence":     strings.HasSuffix(rule.Explanation, "."),
			"its explanation is too long for SARIF": len(rule.Explanation) <= 1024,
			"it has no fix":                         rule.Fix != "",
		} {
			if !holds {
				t.Errorf("%s: %s", rule.ID, problem)
			}
		}
		seen[rule.ID] = true
	}
}

func TestRuleExamples(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.ID, func(t *testing.T) {
			if bad := auditExample(t, rule.ID, rule.Bad); !slices.Contains(bad, rule.ID) {
				t.Errorf("the bad example gives only %v", bad)
			}
			if good := auditExample(t, rule.ID, rule.Good); slices.Contains(good, rule.ID) {
				t.Error("the good example gives the finding")
			}
		})
	}
}

// auditExample returns the rules that an example gives. One with the folders
// old and new is a diff, and one with a .mcpaudit.yml is trusted. A name with "!/" is that of an archive's entry.
func auditExample(t *testing.T, rule string, example model.Example) []string {
	t.Helper()
	if len(example) == 0 {
		t.Fatal("an example is missing")
	}
	files := map[string]string{}
	archives := map[string]map[string]string{}
	for _, file := range example {
		archive, entry, isPacked := strings.Cut(file.Name, "!/")
		if !isPacked {
			files[file.Name] = file.Content
			continue
		}
		if archives[archive] == nil {
			archives[archive] = map[string]string{}
		}
		archives[archive][entry] = file.Content
		files[archive] = zipped(archives[archive])
	}
	dir := audittest.Write(t, files)
	options := mcpaudit.Options{Together: true, TrustTarget: files[".mcpaudit.yml"]+files["mcpaudit.lock"] != "", Dependencies: rule == "coverage/dependency"}
	if strings.HasPrefix(rule, "supply/") {
		options.Advisories = dir + "/advisories"
	}
	var report mcpaudit.Report
	var err error
	if strings.HasPrefix(example[0].Name, "old/") {
		report, err = mcpaudit.Diff(t.Context(), dir+"/old", dir+"/new", options)
	} else {
		report, err = mcpaudit.Audit(t.Context(), []string{dir}, options)
	}
	if err != nil {
		t.Error(err)
	}
	return ruleIDs(report)
}

func ruleIDs(report mcpaudit.Report) []string {
	var ids []string
	for _, finding := range report.Findings {
		ids = append(ids, finding.Rule)
	}
	return ids
}

// Every false alarm that was fixed leaves a case here, which has no marks.
func TestHonestServersAreSilent(t *testing.T) { audittest.Run(t, "testdata/silent") }
