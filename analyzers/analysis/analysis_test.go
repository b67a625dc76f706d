package analysis

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func TestAPanicStopsOnlyItsOwnAnalyzer(t *testing.T) {
	report := func(pass *Pass) { pass.Report(model.Finding{Message: pass.Server.Name}) }
	analyzers := []*Analyzer{{"frail", func(pass *Pass) { report(pass); panic("broken") }}, {"sound", report}}
	results, err := RunAll(t.Context(), analyzers, []Pass{{Server: &model.Server{Name: "a"}}, {Server: &model.Server{Name: "b"}}})
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range []string{"a", "b"} {
		if diff := cmp.Diff([]model.Finding{{Message: name}, {Message: name}}, results[i].Findings) + cmp.Diff([]Fault{{"frail", "broken"}}, results[i].Faults); diff != "" {
			t.Error(diff)
		}
	}
}

func TestConnect(t *testing.T) {
	one, other := &model.File{}, &model.File{}
	for together, want := range map[bool]string{false: "a:c b: c:a d:", true: "a:bcd b:cda c:dab d:abc"} {
		var passes []Pass
		for i, config := range []*model.File{one, other, one, nil} {
			passes = append(passes, Pass{Server: &model.Server{Name: string(rune('a' + i)), Config: config}})
		}
		Connect(passes, together)
		var got []string
		for _, pass := range passes {
			line := pass.Server.Name + ":"
			for _, peer := range pass.Peers {
				line += peer.Name
			}
			got = append(got, line)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("together %v: got %v, want %s", together, got, want)
		}
	}
}
