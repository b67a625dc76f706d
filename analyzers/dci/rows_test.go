package dci_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/analyzers/dci"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

func fixturePath(name string) string {
	if strings.HasSuffix(name, ".txt") {
		return filepath.Join("testdata/twins", name)
	}
	return filepath.Join("../../testdata/dci", name)
}

// findingsIn audits a case, or one of a pair of twins.
func findingsIn(t *testing.T, name string, honest bool) (found []string) {
	t.Helper()
	target := fixturePath(name)
	if strings.HasSuffix(name, ".txt") {
		_, files := audittest.Twin(t, target, honest)
		target = audittest.Write(t, files)
	}
	report, err := mcpaudit.Audit(t.Context(), []string{target}, mcpaudit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range report.Findings {
		found = append(found, fmt.Sprint(finding.Rule, " ", finding.Location.Line, " ", finding.Message))
	}
	return found
}

func TestEachExceptionIsNeededByItsFixture(t *testing.T) {
	for _, exception := range dci.Exceptions() {
		with := findingsIn(t, exception.Fixture, true)
		exception.Without(func() {
			if slices.Equal(findingsIn(t, exception.Fixture, true), with) {
				t.Errorf("%s does not need an exception that names it", exception.Fixture)
			}
		})
	}
}

func TestFixturesInCommentsExist(t *testing.T) {
	audittest.NamedFixtures(t, fixturePath, "../../rules/tables/dci/lists.txt")
}

func TestOrderOfRowsChangesNothing(t *testing.T) {
	twins, _ := os.ReadDir("testdata/twins")
	cases, _ := os.ReadDir("../../testdata/dci")
	for _, entry := range append(twins, cases...) {
		before := findingsIn(t, entry.Name(), false)
		dci.ReverseRows()
		after := findingsIn(t, entry.Name(), false)
		dci.ReverseRows()
		if !slices.Equal(before, after) {
			t.Errorf("%s: %q became %q", entry.Name(), before, after)
		}
	}
}
