package decide

import (
	"fmt"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/load/document"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// newestBaseline is the newest schema_version of a report that is read.
const newestBaseline = 1

// A Known is a finding of an earlier report. Its keys are those of the JSON report.
type Known struct {
	Rule string `json:"rule"`
	// Identity is nil in a report of the first release, which needs the other fields.
	Identity []string   `json:"identity"`
	Location knownPlace `json:"location"`
	Related  []struct {
		Location knownPlace `json:"location"`
	} `json:"related"`

	Fingerprint string   `json:"fingerprint"`
	Server      string   `json:"server"`
	Message     string   `json:"message"`
	Tools       []string `json:"tools"`
	Resources   []string `json:"resources"`
	Prompts     []string `json:"prompts"`
}

type knownPlace struct {
	Path string `json:"path"`
	Line int    `json:"line"`
}

// ParseBaseline returns the findings of a JSON report. Those that the report's
// own baseline suppressed are among them, so that a baseline can renew itself.
func ParseBaseline(file *model.File) ([]Known, error) {
	path := file.Path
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
	const advice = "write one with \"--format baseline --output FILE\", or --format json"
	switch err := document.Unmarshal(file, &report, "not a JSON report"); {
	case report.Version > newestBaseline:
		return nil, fmt.Errorf("%s: schema_version %d needs a newer mcpaudit; this one reads up to %d", path, report.Version, newestBaseline)
	case err != nil:
		return nil, fmt.Errorf("%w; %s", err, advice)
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

// A stock counts the known parts. Each stands for one part only, so that a second copy of a known flaw is reported.
type stock[Key comparable] map[Key]int

// take uses up all the keys, or none.
func (s stock[Key]) take(keys []Key) bool {
	for i, key := range keys {
		if s[key]--; s[key] < 0 {
			for _, taken := range keys[:i+1] {
				s[taken]++
			}
			return false
		}
	}
	return true
}

const inBaseline = "in the baseline"

// Baseline suppresses the findings of which every part is known. Servers are all those of the audit.
func Baseline(findings []Finding, known []Known, servers []*model.Server, secrets *secret.Set) {
	type placed struct{ path, id string }
	inPlace, anywhere := stock[placed]{}, stock[string]{}
	for _, k := range known {
		paths := []string{k.Location.Path}
		for _, related := range k.Related {
			paths = append(paths, related.Location.Path)
		}
		paths = sortedSet(paths)
		for _, id := range k.Identity {
			for _, path := range paths {
				inPlace[placed{path, id}]++
			}
			anywhere[id]++
		}
	}
	namesakes := map[string]int{}
	for _, server := range servers {
		namesakes[serverKey(server)]++
	}
	for f := range standing(findings) {
		keys := make([]placed, len(f.Identity))
		for i, id := range f.Identity {
			keys[i] = placed{f.Path(), id}
		}
		if inPlace.take(keys) && anywhere.take(f.Identity) {
			f.suppress(ByBaseline, inBaseline)
		}
	}
	// Where servers share a name, only the path tells a flaw that moved from one that was copied.
	for f := range standing(findings) {
		if namesakes[serverKey(f.Server)] <= 1 && anywhere.take(f.Identity) {
			f.suppress(ByBaseline, inBaseline)
		}
	}
	baselineOfRecipe1(findings, known, namesakes, secrets)
}

// Inherit suppresses the findings that an older version of the same server had
// too, and counts those above info. Predecessor maps a server to that version.
// The code may have been rewritten, so only the flaws are compared, not their sites.
func Inherit(findings, older []Finding, predecessor map[*model.Server]*model.Server) (aboveInfo int) {
	type flaw struct {
		server *model.Server
		hash   string
	}
	known := stock[flaw]{}
	for f := range standing(older) {
		for _, p := range f.parts {
			if isHeritable(f) {
				known[flaw{p.server, p.flaw}]++
			}
		}
	}
	for f := range standing(findings) {
		keys := make([]flaw, len(f.parts))
		for i, p := range f.parts {
			keys[i] = flaw{predecessor[p.server], p.flaw}
		}
		if known.take(keys) {
			if f.suppress(ByBaseline, "the old version has it too"); f.Severity > model.Info {
				aboveInfo++
			}
		}
	}
	return aboveInfo
}

// isHeritable is false for what the reviewer demanded of this audit, and for
// the gaps in an incomplete list, where a change could hide.
func isHeritable(f *Finding) bool {
	if strings.HasPrefix(f.Rule, "coverage/") {
		return f.Server.ToolsComplete && f.Severity < model.High
	}
	return !strings.HasPrefix(f.Rule, "policy/")
}
