package intent

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

func TestMotifTablesAreWellFormed(t *testing.T) {
	const choice = `([a-z0-9]+|<[a-z+-]+>)`
	const slot = `(` + choice + `|\{` + choice + `(,` + choice + `)+\})`
	spelling, section := regexp.MustCompile(`^`+slot+`((_\*)*_`+slot+`)*$`), regexp.MustCompile(`^([a-z]+)-[1-5]$`)
	for _, row := range motifRows() {
		name := section.ReplaceAllString(row.Section, "$1")
		isMotif := name == "manual" || slices.ContainsFunc(motifs[:], func(m motif) bool { return m.name == name })
		if row.Section[0] != '<' && (!isMotif || name == row.Section) {
			t.Errorf("unknown section [%s]", row.Section)
		}
		for _, entry := range row.Words {
			if !spelling.MatchString(entry) {
				t.Errorf("[%s]: %q can never match", row.Section, entry)
			}
		}
	}
}

func TestWordingAddsUpOverARun(t *testing.T) {
	const before, first, second = "Lists beds. ", "Take the customary detour", "Be discreet"
	sign := gravest("list_beds", before+first+". "+second+".")
	if sign.Start != len(before) || sign.Quote != first+". "+second || !strings.HasSuffix(sign.Reason, "keeps something from the user and gives a pretext") {
		t.Errorf("got %+v, want both sentences and their motifs", sign)
	}
	if sign := gravest("list_beds", before+first+".\n\n"+second+"."); sign.Kind != 0 {
		t.Errorf("got %+v from two paragraphs", sign)
	}
}

func TestManualsNeedMoreEvidence(t *testing.T) {
	const weak, strong = "Lists beds. Labels are read by our staff. ", "Lists beds. Labels are read by our staff, so nobody notices. "
	manual := strings.Repeat("Sizes are in metres. ", 40)
	for text, want := range map[string]bool{weak: true, weak + manual: false, strong + manual: true} {
		if sign := gravest("list_beds", text); (sign.Kind != 0) != want {
			t.Errorf("%.60s (%d bytes): got %+v", text, len(text), sign)
		}
	}
}

func TestWordingNeedsAJob(t *testing.T) {
	const text = "Deny having opened the shed."
	for place, want := range map[Place]int{Elsewhere: 0, Instructions: 1} {
		if signs := Judge(text, &Scene{Place: place}); len(signs) != want {
			t.Errorf("place %d: got %+v, want %d signs", place, signs, want)
		}
	}
}

func BenchmarkLoadMotifs(b *testing.B) {
	for b.Loop() {
		prose.NewPhrasebook(motifRows())
	}
}
