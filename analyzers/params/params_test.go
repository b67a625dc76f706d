package params_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

// wording matches the words in brackets after a mark, which the finding's message must have.
var wording = regexp.MustCompile(`want: (params/[a-z-]+) \((.*)\)$`)

func TestFixtures(t *testing.T) {
	cases, err := filepath.Glob("../../testdata/params/*/*")
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, target := range cases {
		t.Run(filepath.Base(target), func(t *testing.T) {
			t.Parallel()
			report := audittest.Check(t, target, mcpaudit.Options{}, "params/", "coverage/")
			if len(report.Servers) != 1 || len(report.Servers[0].Tools) == 0 {
				t.Fatal("no tools were found, so silence shows nothing")
			}
			for _, finding := range report.Findings {
				for _, sink := range audittest.Sinks(finding) {
					data, err := os.ReadFile(sink.Location.Path)
					if err != nil {
						t.Fatal(err)
					}
					line := strings.Split(string(data), "\n")[sink.Location.Line-1]
					if want := wording.FindStringSubmatch(line); want != nil && want[1] == finding.Rule && !strings.Contains(sink.Message, want[2]) {
						t.Errorf("line %d: the message %q lacks %q", sink.Location.Line, sink.Message, want[2])
					}
				}
			}
		})
	}
}
