package guard

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

func TestWhatIsEnoughDependsOnThePlace(t *testing.T) {
	for _, c := range []struct {
		lacks, before string
		class         model.Class
		want          bool
	}{
		{"'", "echo '", model.ClassShell, true},
		{"'", "echo ", model.ClassShell, false},
		{`"`, `echo "`, model.ClassShell, false},
		{"\"$`", `echo "`, model.ClassShell, true},
		{"'", "WHERE a = '", model.ClassSQL, true},
		{"'", "WHERE a = ", model.ClassSQL, false},
		{"/", "/srv/", model.ClassPath, true},
		{".", "/srv/", model.ClassPath, true},
		{".", "", model.ClassPath, false},
		{"-", "", model.ClassArgv, true},
	} {
		taint := &value.Taint{Assurance: value.Assurance{Lacks: value.Characters(c.lacks)}}
		if safe, _ := Judge(taint, c.before, "", false); (safe&c.class != 0) != c.want {
			t.Errorf("without %q after %q: safe is %t", c.lacks, c.before, !c.want)
		}
	}
}

func TestPrefixTests(t *testing.T) {
	for _, c := range []struct {
		view   value.View
		prefix string
		class  model.Class
		// weakness is empty where the test is enough.
		weakness []model.Weakness
	}{
		{value.Canonical, "/srv/", model.ClassPath, nil},
		{value.Canonical, "/srv", model.ClassPath, []model.Weakness{model.PrefixOnly}},
		{value.Whole, "/srv/", model.ClassPath, []model.Weakness{model.NotCanonical}},
		{value.Whole, "https://example.com/", model.ClassURL, nil},
		{value.Whole, "https://example.com", model.ClassURL, []model.Weakness{model.PrefixOnly}},
		{value.Whole, "https://", model.ClassURL, []model.Weakness{model.SchemeOnly}},
		{value.Whole, "git ", model.ClassShell, []model.Weakness{model.PartOnly}},
	} {
		source := &value.Source{Origin: &model.Origin{Kind: model.FromArgument}}
		subject := value.Tainted(value.AString, []*value.Taint{{Source: source, View: c.view}})
		proof := Prover{Tracing: true}.StartsWith(subject, value.OfString(c.prefix, model.Span{}), false, model.Span{}).Proof
		proved := proof.Of(true).Facts.About(source)
		var weaknesses []model.Weakness
		for _, guard := range proved.Guards() {
			weaknesses = append(weaknesses, guard.Weakness)
		}
		if isEnough := proved.Safe&c.class != 0; isEnough != (c.weakness == nil) || !slices.Equal(weaknesses, c.weakness) {
			t.Errorf("%q in view %d: enough is %t, with the weaknesses %v", c.prefix, c.view, isEnough, weaknesses)
		}
		if proof.Of(false).Facts.About(source).Safe != 0 {
			t.Errorf("%q in view %d: failing the test proves something", c.prefix, c.view)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		source, flags string
		how           Anchoring
		class         model.Class
		want          bool
	}{
		{`^\w+$`, "", Anywhere, model.ClassShell, true},
		{`^\w+$`, "m", Anywhere, model.ClassShell, false},
		{`\w+`, "", AtStart, model.ClassShell, false},
		{`\w+`, "", Throughout, model.ClassShell, true},
		{`^[\u03b1-\u03c9]+$`, "", Anywhere, model.ClassSQL, true},
		{`^[\u0020-\u{3c9}]+$`, "", Anywhere, model.ClassSQL, false},
		{`^[\w./]+$`, "", Anywhere, model.ClassPath, false},
		{`^(?!-)[\w-]+$`, "", Anywhere, model.ClassArgv, true},
		{`^[\w-]+$`, "", Anywhere, model.ClassArgv, false},
		{`^https://example\.com/`, "", Anywhere, model.ClassURL, true},
		{`^https://example\.com`, "", Anywhere, model.ClassURL, false},
	} {
		if got := (Patterns{}).Get(c.source, c.flags).matched(c.how, model.Span{}).Safe&c.class != 0; got != c.want {
			t.Errorf("/%s/%s: safe is %t", c.source, c.flags, got)
		}
	}
}

func TestAMatchLacksWhatItIsSaidToLack(t *testing.T) {
	atom := rapid.SampledFrom([]string{`a`, `\.`, `-`, `/`, `\w`, `.`, `[a.]`, `[^/]`, `[ -/]`, `\s`, `(a|\.)`, `(;|-a)`, `(\.a)`})
	repeat := rapid.SampledFrom([]string{"", "", "?", "*", "+", "{0,2}", "{2}"})
	seeded.Check(t, func(t *rapid.T) {
		source := ""
		for range rapid.IntRange(1, 4).Draw(t, "atoms") {
			source += atom.Draw(t, "atom") + repeat.Draw(t, "repeat")
		}
		padding := rapid.SampledFrom([]string{"", "", "-", "/", "..", ";"})
		text := padding.Draw(t, "before") + rapid.StringMatching(source).Draw(t, "text") + padding.Draw(t, "after")
		source = rapid.SampledFrom([]string{"^", "^", ""}).Draw(t, "start") + source + rapid.SampledFrom([]string{"$", "$", ""}).Draw(t, "end")
		has := value.Characters(text)
		for trait, holds := range map[value.Traits]bool{
			value.DotDot: strings.Contains(text, ".."), value.LeadingDash: strings.HasPrefix(text, "-"), value.LeadingSlash: strings.HasPrefix(text, "/"),
		} {
			if holds {
				has |= trait
			}
		}
		if lacks := (Patterns{}).Get(source, "").matched(Anywhere, model.Span{}).Lacks; regexp.MustCompile(source).MatchString(text) && has&lacks != 0 {
			t.Fatalf("/%s/ matches %q, which is said to lack the traits %b", source, text, has&lacks)
		}
	})
}
