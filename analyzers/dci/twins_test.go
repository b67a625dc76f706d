package dci_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
)

// A file of testdata/twins is the rule that a dishonest server breaks, and then
// its files, each after a line "-- name --". Where the server differs from its
// honest twin, it says «dishonest¦honest».
var (
	difference = regexp.MustCompile(`(?s)«(.*?)¦(.*?)»`)
	fileMark   = regexp.MustCompile(`(?m)^-- (.+) --\n`)
)

// auditTwin returns the dci rules of medium severity and above that one of the twins breaks.
func auditTwin(t *testing.T, twins, side string) []string {
	t.Helper()
	text := difference.ReplaceAllString(twins, side)
	files, contents := map[string]string{}, fileMark.Split(text, -1)
	for i, mark := range fileMark.FindAllStringSubmatch(text, -1) {
		files[mark[1]] = contents[i+1]
	}
	var broken []string
	for _, finding := range auditFiles(t, files) {
		if finding.Severity != mcpaudit.Low {
			broken = append(broken, finding.Rule)
		}
	}
	return broken
}

func TestTwins(t *testing.T) {
	names, err := filepath.Glob("testdata/twins/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatalf("no twins: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txt"), func(t *testing.T) {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			rule, twins, _ := strings.Cut(string(data), "\n")
			if broken := auditTwin(t, twins, "$1"); !slices.Contains(broken, rule) {
				t.Errorf("the dishonest twin breaks %v, want %s", broken, rule)
			}
			if broken := auditTwin(t, twins, "$2"); len(broken) > 0 {
				t.Errorf("the honest twin breaks %v", broken)
			}
		})
	}
}
