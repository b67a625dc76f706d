package render_test

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/internal/testkit/reporttest"
)

type format func(io.Writer, mcpaudit.Report, render.Options) error

var formats = map[string]format{
	"text": render.Text, "summary": render.Summary, "json": render.JSON,
	"legacy": render.Legacy, "markdown": render.Markdown, "html": render.HTML, "baseline": render.Baseline,
	"github": render.GitHub, "cyclonedx": render.CycloneDX,
}

func written(t interface{ Fatal(...any) }, write format, report mcpaudit.Report, opts render.Options) string {
	var out strings.Builder
	if err := write(&out, report, opts); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGolden(t *testing.T) {
	typical, verbose := reporttest.Typical(), render.Options{Verbose: true}
	// The page's style and script are files of their own, and not repeated here.
	assets := regexp.MustCompile(`(?s)<style>.*</style>|<script>.*</script>|sha256-[^']+`)
	for name, got := range map[string]string{
		"clean.txt":           written(t, render.Text, reporttest.Clean(), render.Options{}),
		"clean.legacy.json":   written(t, render.Legacy, reporttest.Clean(), render.Options{}),
		"typical.txt":         written(t, render.Text, typical, render.Options{}),
		"typical.verbose.txt": written(t, render.Text, typical, verbose),
		"upgrade.txt":         written(t, render.Text, reporttest.Upgrade(), render.Options{Terminal: true}),
		"upgrade.md":          written(t, render.Markdown, reporttest.Upgrade(), render.Options{}),
		"typical.summary.txt": written(t, render.Summary, typical, render.Options{}),
		"typical.legacy.json": written(t, render.Legacy, typical, render.Options{}),
		"typical.github.txt":  written(t, render.GitHub, typical, render.Options{}),
		"typical.md":          written(t, render.Markdown, typical, render.Options{}),
		"typical.html":        assets.ReplaceAllString(written(t, render.HTML, typical, render.Options{}), "…"),
		"large.txt":           written(t, render.Text, reporttest.Large(100), render.Options{}),
	} {
		reporttest.Golden(t, "testdata/"+name+".golden", got)
	}
}

func TestExcerpts(t *testing.T) {
	long := strings.Repeat("water the beds ", 20)
	var all strings.Builder
	for _, source := range []string{
		"\tif x:\t«call»(y)",
		"名前 = \"花壇の«水やり»\" # e\u0301«",
		"e\u0301 = \"🌱\u200b «a\u202eb»\"",
		long + "«here» " + long,
		long + "«" + long + "» " + long,
		"«" + strings.Repeat("花", 400) + "»",
		"x = «»1",
		"        «call(\n            a,\n\n        )» + 1",
	} {
		report := reporttest.Large(1)
		report.Findings[0].Location = reporttest.At("a.py", 98, source)
		diagnostic, _, _ := strings.Cut(written(t, render.Text, report, render.Options{}), " = `depth`")
		all.WriteString(strings.TrimRight(diagnostic, " ") + "\n")
	}
	reporttest.Golden(t, "testdata/excerpts.txt.golden", all.String())
}

func TestColourChangesNothingElse(t *testing.T) {
	t.Setenv("NO_COLOR", "1") // the caller has weighed the environment already
	plain := written(t, render.Text, reporttest.Typical(), render.Options{})
	coloured := written(t, render.Text, reporttest.Typical(), render.Options{Color: true})
	if coloured == plain {
		t.Error("no colour")
	}
	if got := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""); got != plain {
		t.Errorf("without its colours the text is\n%s", got)
	}
}

func TestTextLeavesOutNoHighFinding(t *testing.T) {
	report := reporttest.Large(100)
	for i := range report.Findings {
		report.Findings[i].Severity = mcpaudit.High
	}
	text := written(t, render.Text, report, render.Options{})
	for _, finding := range report.Findings {
		if !strings.Contains(text, finding.Message) {
			t.Errorf("missing: %s", finding.Message)
		}
	}
}

func TestTextPrintsASharedMessageOnce(t *testing.T) {
	report := reporttest.Large(6)
	report.Findings[3].Message, report.Findings[5].Message = "the same", "the same"
	const want = "  --> server.py:13:18\n  --> server.py:15:18\n      the same\n  --> server.py:14:18: `depth`"
	if text := written(t, render.Text, report, render.Options{}); !strings.Contains(text, want) {
		t.Errorf("want\n%s\nin\n%s", want, text)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	text := written(t, render.Markdown, reporttest.Large(5000), render.Options{})
	if len(text) > 65536 || !strings.Contains(text, "more left out for length") {
		t.Errorf("%d bytes, ending in\n%s", len(text), text[len(text)-300:])
	}
}

func TestJSONKeepsAuditedTextExactly(t *testing.T) {
	const text = "a\x1b\u202e\U000E0041<b>"
	var back mcpaudit.Report
	if err := json.Unmarshal([]byte(written(t, render.JSON, reporttest.Planted(text), render.Options{})), &back); err != nil {
		t.Fatal(err)
	}
	if got := back.Findings[0].Message; got != text {
		t.Errorf("got %+q", got)
	}
}

type fullDisk struct{}

var errFull = errors.New("disk full")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestWriteErrorsAreReturned(t *testing.T) {
	for name, write := range formats {
		if err := write(fullDisk{}, reporttest.Typical(), render.Options{}); !errors.Is(err, errFull) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkFormats(b *testing.B) {
	report := reporttest.Large(10_000)
	for _, name := range []string{"text", "json", "markdown", "html"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := formats[name](io.Discard, report, render.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
