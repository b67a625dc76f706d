package decide

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

const rule = "drift/new-behavior"

func at(path, text string, tools ...string) model.Finding {
	file := &model.File{Path: path, Data: text}
	return model.Finding{Rule: rule, Span: model.Span{File: file, End: len(text)}, Tools: tools}
}

func decided(tb testing.TB, found ...model.Finding) []Finding {
	tb.Helper()
	findings, err := Merge(&model.Server{Name: "garden"}, found, nil)
	if err != nil {
		tb.Fatal(err)
	}
	Sort(findings)
	Fingerprint(findings, model.Span.Source)
	return findings
}

func standing(findings []Finding) []string {
	var paths []string
	for _, f := range findings {
		if f.SuppressedBy == "" {
			paths = append(paths, f.Path())
		}
	}
	return paths
}

func TestOneCauseIsOneFinding(t *testing.T) {
	guess := at("a.py", "run(x)", "dig")
	guess.Confidence, guess.Message = model.LowConfidence, "perhaps"
	sure := model.Finding{Rule: rule, Span: guess.Span, Tools: []string{"cut", "dig"}, Message: "surely"}
	other := model.Finding{Rule: rule, Span: guess.Span, Key: "other"}
	got := decided(t, guess, sure, other)
	if len(got) != 2 || !slices.Equal(got[0].Tools, []string{"cut", "dig"}) || got[0].Message != "surely" {
		t.Errorf("got %+v", got)
	}
}

func TestAnUndeclaredRuleIsAFault(t *testing.T) {
	if _, err := Merge(&model.Server{}, []model.Finding{{Rule: "drift/unheard-of"}}, nil); err == nil {
		t.Error("it was accepted")
	}
}

func TestBuiltCopies(t *testing.T) {
	for paths, want := range map[string]string{
		"dist/a.js src/a.ts":                   "src/a.ts",
		"lib/a.js src/a.ts":                    "src/a.ts",
		"dist/cjs/a.js dist/esm/a.js src/a.js": "src/a.js",
		"build/p/dist/a.js build/p/src/a.js":   "build/p/src/a.js",
		"dist/a.js dist/b.js src/a.ts":         "dist/b.js src/a.ts",
		"dist/a.js":                            "dist/a.js",
		"lib/a.js src/a.js":                    "lib/a.js src/a.js",
	} {
		var found []model.Finding
		for path := range strings.FieldsSeq(paths) {
			found = append(found, at(path, "run(x)", "dig"))
		}
		if got := strings.Join(standing(decided(t, found...)), " "); got != want {
			t.Errorf("%s: got %s, want %s", paths, got, want)
		}
	}
	if got := decided(t, at("src/a.ts", "run(x)", "dig"), at("dist/a.js", "run(x)", "cut")); len(got) != 2 {
		t.Errorf("a flaw in another tool of the build was dropped: %v", standing(got))
	}
}

// Baselines hold fingerprints, so this value must never change.
func TestFingerprintRecipe(t *testing.T) {
	const want = "d4698c517d691c3ff3b212ed-33ac91fe"
	got := decided(t, at("one/a.py", "run(x)", "dig"), at("two/a.py", "run(\n  x\n)", "dig"))
	if got[0].Fingerprint != want || got[1].Fingerprint != want+"-2" {
		t.Errorf("got %s and %s", got[0].Fingerprint, got[1].Fingerprint)
	}
}

func TestBaseline(t *testing.T) {
	known := []Known{decided(t, at("a.py", "run(x)", "cut", "dig"))[0].known()}
	for name, c := range map[string]struct {
		found []model.Finding
		left  int
	}{
		"the same":      {[]model.Finding{at("moved/a.py", "run(x)", "cut", "dig")}, 0},
		"fewer tools":   {[]model.Finding{at("a.py", "run(x)", "dig")}, 0},
		"a new tool":    {[]model.Finding{at("a.py", "run(x)", "dig", "sow")}, 1},
		"other code":    {[]model.Finding{at("a.py", "run(y)", "dig")}, 1},
		"a second copy": {[]model.Finding{at("a.py", "run(x)", "dig"), at("b/a.py", "run(x)", "dig")}, 1},
	} {
		findings := decided(t, c.found...)
		if Baseline(findings, known); len(standing(findings)) != c.left {
			t.Errorf("%s: %v are left", name, standing(findings))
		}
	}
}

func TestAnIgnoreForOneToolDoesNotCoverAnother(t *testing.T) {
	dig, cut := &config.Ignore{Rules: []string{rule}, Tool: "dig"}, &config.Ignore{Rules: []string{"drift/*"}, Tool: "garden::cut"}
	for left, entries := range [][]*config.Ignore{{dig, cut}, {dig}} {
		findings, ignorer := decided(t, at("a.py", "run(x)", "cut", "dig")), NewIgnorer(time.Now())
		ignorer.Offer(entries, nil)
		ignorer.Apply(&findings[0], entries, nil)
		if len(standing(findings)) != left || len(ignorer.Stale()) != left {
			t.Errorf("with %d ignores: %v are left, %v are stale", len(entries), standing(findings), ignorer.Stale())
		}
	}
}

func BenchmarkDecide(b *testing.B) {
	var found []model.Finding
	for i := range 10_000 {
		found = append(found, at("m"+strconv.Itoa(i)+".py", "run(x)", "tool"+strconv.Itoa(i)))
	}
	for b.Loop() {
		decided(b, found...)
	}
}
