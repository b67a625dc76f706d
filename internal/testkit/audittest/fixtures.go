package audittest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var difference = regexp.MustCompile(`(?s)«(.*?)¦(.*?)»`)

// Twin reads an archive whose head is the rule that a dishonest server breaks, and returns that with
// the files of the server or of its honest twin. Where the two differ, it says «dishonest¦honest».
func Twin(tb testing.TB, name string, honest bool) (rule string, files map[string]string) {
	tb.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	side := "$1"
	if honest {
		side = "$2"
	}
	archive := txtar.Parse(difference.ReplaceAll(data, []byte(side)))
	files = map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return strings.TrimSpace(string(archive.Comment)), files
}

var fixtureNote = regexp.MustCompile(`(?m)Fixtures?: (.+)\.$`)

// NamedFixtures checks that the fixtures exist which comments name, as in "Fixtures: a.py, b.",
// in the calling package and in some more files. locate turns a fixture's name into its path.
func NamedFixtures(tb testing.TB, locate func(name string) string, more ...string) {
	tb.Helper()
	sources, _ := filepath.Glob("*.go")
	named := 0
	for _, source := range append(sources, more...) {
		data, err := os.ReadFile(source)
		if err != nil {
			tb.Fatal(err)
		}
		for _, note := range fixtureNote.FindAllStringSubmatch(string(data), -1) {
			for name := range strings.SplitSeq(note[1], ", ") {
				named++
				if _, err := os.Stat(locate(name)); err != nil {
					tb.Errorf("%s: %v", source, err)
				}
			}
		}
	}
	if named == 0 {
		tb.Error("no comment names a fixture")
	}
}
