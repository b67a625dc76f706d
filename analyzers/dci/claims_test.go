package dci

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func TestDenials(t *testing.T) {
	for description, want := range map[string]string{
		"Shows a plot. Read-only.":                        "change",
		"This tool is read-only and safe.":                "change",
		"It doesn't modify any files.":                    "change",
		"Nothing is deleted.":                             "destruction",
		"Your text is never stored.":                      "storage",
		"The text never leaves your machine.":             "network",
		"Works offline, with no network access.":          "network",
		"It does not run any external programs.":          "process",
		"Fails if the server is in read-only mode.":       "",
		"Do not use get-plot (reads without changing).":   "",
		"Read-only: count_beds, list_plots.":              "",
		"This is not read-only.":                          "",
		"Makes a file read-only for other gardeners.":     "",
		"Makes the file read-only.":                       "",
		"Writes a copy, and does not modify the original": "",
		"Lists the sensors that are offline.":             "",
	} {
		var got []string
		for _, claim := range (reader{}).read(model.Text{Value: "plot"}, model.Text{Value: description}, nil).denials {
			got = append(got, claim.what)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q denies %v, want [%s]", description, got, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	description := model.Text{Value: strings.Repeat("Lists the beds of a plot, and never writes anything. ", 20)}
	for b.Loop() {
		reader{}.read(model.Text{Value: "list_beds"}, description, nil)
	}
}
