package decide

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

const rule = "drift/new-behavior"

var (
	garden    = &model.Server{Name: "garden"}
	noSecrets = secret.Collect(nil, nil)
)

func at(path, text string, tools ...string) model.Finding {
	file := &model.File{Path: path, Data: text}
	return model.Finding{Rule: rule, Span: model.Span{File: file, End: len(text)}, Tools: tools}
}

func decided(tb testing.TB, found ...model.Finding) []Finding {
	tb.Helper()
	findings, err := Merge(garden, found, nil)
	if err != nil {
		tb.Fatal(err)
	}
	Sort(findings)
	Identify(findings, noSecrets)
	return findings
}

func paths(findings []Finding) []string {
	var all []string
	for f := range standing(findings) {
		all = append(all, f.Path())
	}
	return all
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
	for names, want := range map[string]string{
		"dist/a.js src/a.ts":                   "src/a.ts",
		"lib/a.js src/a.ts":                    "src/a.ts",
		"dist/cjs/a.js dist/esm/a.js src/a.js": "src/a.js",
		"build/p/dist/a.js build/p/src/a.js":   "build/p/src/a.js",
		"dist/a.js dist/b.js src/a.ts":         "dist/b.js src/a.ts",
		"dist/a.js":                            "dist/a.js",
		"lib/a.js src/a.js":                    "lib/a.js src/a.js",
	} {
		var found []model.Finding
		for path := range strings.FieldsSeq(names) {
			found = append(found, at(path, "run(x)", "dig"))
		}
		if got := strings.Join(paths(decided(t, found...)), " "); got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
	if got := decided(t, at("src/a.ts", "run(x)", "dig"), at("dist/a.js", "run(x)", "cut")); len(got) != 2 {
		t.Errorf("a flaw in another tool of the build was dropped: %v", paths(got))
	}
}

// Users store fingerprints, so these values must never change.
func TestFingerprintRecipes(t *testing.T) {
	const first, second = "d4698c517d691c3ff3b212ed-33ac91fe", "v2-6b31e8da3198-5e5a0abcc65c2644"
	got := decided(t, at("one/a.py", "run(x)", "dig"), at("two/a.py", "run(\n  x\n)", "dig"))
	if got[0].Fingerprint != second || got[1].Fingerprint != second+"-2" {
		t.Errorf("got %s and %s", got[0].Fingerprint, got[1].Fingerprint)
	}
	if RecallRecipe1(got, []string{first}, noSecrets); !slices.Contains(got[0].former, first) || !slices.Contains(got[1].former, first+"-2") {
		t.Errorf("got %s and %s", got[0].former, got[1].former)
	}
}

func TestIdentityRestsOnFacts(t *testing.T) {
	with := func(change func(*model.Finding)) string {
		finding := at("a.py", "open(p)", "dig")
		finding.Exposures = []model.Exposure{{Argument: "name", Guards: []model.Weakness{model.PrefixOnly}}}
		change(&finding)
		return decided(t, finding)[0].Fingerprint
	}
	plain := with(func(*model.Finding) {})
	if with(func(f *model.Finding) { f.Message, f.Fix = "other", "words" }) != plain {
		t.Error("a message counts")
	}
	if with(func(f *model.Finding) { f.Exposures[0].Guards = nil }) == plain || with(func(f *model.Finding) { f.Exposures[0].Argument = "other" }) == plain {
		t.Error("a guard or an argument does not count")
	}
}

func TestBaseline(t *testing.T) {
	known := []Known{{Identity: decided(t, at("a.py", "run(x)", "cut", "dig"))[0].Identity}}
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
		if Baseline(findings, known, []*model.Server{garden}, noSecrets); len(paths(findings)) != c.left {
			t.Errorf("%s: %v are left", name, paths(findings))
		}
	}
}

func TestAnIgnoreForOneToolDoesNotCoverAnother(t *testing.T) {
	place := at("c.yml", "ignore").Span
	dig, cut := &config.Ignore{Rules: []string{rule}, Tool: "dig", Span: place}, &config.Ignore{Rules: []string{"drift/*"}, Tool: "garden::cut", Span: place}
	for left, entries := range [][]*config.Ignore{{dig, cut}, {dig}} {
		findings, ignorer := decided(t, at("a.py", "run(x)", "cut", "dig")), NewIgnorer(time.Now(), nil)
		policies := config.Stack{}.Push(config.Config{Ignores: entries}, ".")
		ignorer.Offer(policies, nil)
		ignorer.Apply(&findings[0], policies, "a.py")
		if len(paths(findings)) != left || len(ignorer.Stale()) != left {
			t.Errorf("with %d ignores: %v are left, %v are stale", len(entries), paths(findings), ignorer.Stale())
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
