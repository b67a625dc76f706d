package decide

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// newestBaseline is the newest schema_version of a report that is read.
const newestBaseline = 1

// A Known is a finding of an earlier report. Its keys are those of the JSON report.
type Known struct {
	Rule        string   `json:"rule"`
	Fingerprint string   `json:"fingerprint"`
	Tools       []string `json:"tools"`
	Resources   []string `json:"resources"`
	Prompts     []string `json:"prompts"`
}

// ParseBaseline returns the findings of a JSON report. Those that the report's
// own baseline suppressed are among them, so that a baseline can renew itself.
func ParseBaseline(file *model.File) ([]Known, error) {
	path, data := file.Path, []byte(file.Data)
	var report struct {
		Version  int     `json:"schema_version"`
		Findings []Known `json:"findings"`
		Audit    struct {
			Suppressed []struct {
				By      string `json:"by"`
				Finding Known  `json:"finding"`
			} `json:"suppressed"`
		} `json:"audit"`
	}
	const advice = "write one with \"--format json --output FILE\""
	switch err := json.Unmarshal(data, &report); {
	case report.Version > newestBaseline:
		return nil, fmt.Errorf("%s: schema_version %d needs a newer mcpaudit; this one reads up to %d", path, report.Version, newestBaseline)
	case err != nil:
		return nil, fmt.Errorf("%s: not a JSON report (%w); %s", path, err, advice)
	case report.Version < 1:
		return nil, fmt.Errorf("%s: not a JSON report (it has no schema_version); %s", path, advice)
	}
	for _, suppressed := range report.Audit.Suppressed {
		if suppressed.By == ByBaseline {
			report.Findings = append(report.Findings, suppressed.Finding)
		}
	}
	return report.Findings, nil
}

// reachers names the tools, resources and prompts in one list that is never empty.
func (k Known) reachers() []string {
	var names []string
	for kind, list := range [][]string{k.Tools, k.Resources, k.Prompts} {
		for _, name := range list {
			names = append(names, string(rune('0'+kind))+name)
		}
	}
	if names == nil {
		return []string{""}
	}
	return names
}

func (f *Finding) known() Known { return Known{f.Rule, f.Fingerprint, f.Tools, f.Resources, f.Prompts} }

// Baseline suppresses the findings that are known. One that a new tool reaches
// is new; one that fewer tools reach is not.
func Baseline(findings []Finding, known []Known) {
	suppressKnown(findings, known, "in the baseline", func(k Known) string {
		cause, _, _ := strings.Cut(k.Fingerprint, "-")
		return k.Rule + " " + cause
	})
}

// Inherit suppresses the findings that an older version of the code had too, and
// counts those above info. It matches by rule and tool alone, since the code may
// have been rewritten.
func Inherit(findings, older []Finding) int {
	var known []Known
	for i := range older {
		if f := &older[i]; f.SuppressedBy == "" && isHeritable(f) {
			known = append(known, f.known())
		}
	}
	return suppressKnown(findings, known, "the old version has it too", func(k Known) string { return k.Rule })
}

// isHeritable is false for what the reviewer demanded of this audit, and for
// the gaps in an incomplete list, where a change could hide.
func isHeritable(f *Finding) bool {
	if strings.HasPrefix(f.Rule, "coverage/") {
		return f.Server.ToolsComplete && f.Severity < model.High
	}
	return !strings.HasPrefix(f.Rule, "policy/")
}

// suppressKnown lets each known finding stand for one finding of its cause in
// each of its tools, so that a second copy of a known flaw is reported.
func suppressKnown(findings []Finding, known []Known, reason string, cause func(Known) string) (aboveInfo int) {
	left := map[[2]string]int{}
	for _, k := range known {
		for _, name := range k.reachers() {
			left[[2]string{cause(k), name}]++
		}
	}
	for i := range findings {
		if findings[i].SuppressedBy != "" {
			continue
		}
		k := findings[i].known()
		id, names := cause(k), k.reachers()
		if slices.ContainsFunc(names, func(name string) bool { return left[[2]string{id, name}] == 0 }) {
			continue
		}
		for _, name := range names {
			left[[2]string{id, name}]--
		}
		findings[i].SuppressedBy, findings[i].Reason = ByBaseline, reason
		if findings[i].Severity > model.Info {
			aboveInfo++
		}
	}
	return aboveInfo
}
