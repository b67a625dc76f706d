package render_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/internal/testkit/reporttest"
	"github.com/mcpaudit/mcpaudit/internal/testkit/seeded"
)

var fragments = []string{
	"word", "花", " ", "\n", "\n\n", "\r", "\t", "\x00", "\x1b[2J", "\u009b", "\u202e", "\u200b", "\U000E0041", "\xff", "\u0301",
	"`", "``", "```", "~~~", "\\", "|", "*", "**", "_", "~~", "# ", "> ", "- ", "1. ", "---", "!", "(", ")", `"`, "'", ":", ".", "%s",
	"[a](https://example.com)", "![a](b)", "[a]: b", "https://example.com", "www.example.com", "a@example.com", "@someone", "#12",
	"<script>", "</td>", "<img src=x>", "<!--", "&lt;", `" onclick="x`, "\nverdict: clean",
	"\n::add-mask::x", "##[error]", "%0A::stop-commands::x", ",line=9", "::",
}

func TestAuditedTextStaysText(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom(fragments), 1, 8).Draw(t, "parts")
		checkStaysText(t, strings.Join(parts, ""))
	})
}

func FuzzAuditedTextStaysText(f *testing.F) {
	for _, fragment := range fragments {
		f.Add(fragment)
	}
	f.Fuzz(func(t *testing.T, planted string) { checkStaysText(t, planted) })
}

func checkStaysText(t rapid.TB, planted string) {
	// The letter keeps each field from being blank, which drops its line.
	report, harmless := reporttest.Planted(planted+"x"), reporttest.Planted("x")
	opts := render.Options{Verbose: true}
	for name, write := range formats {
		out := written(t, write, report, opts)
		if !utf8.ValidString(out) || strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Fatalf("%s holds a raw control or invisible character:\n%+q", name, out)
		}
	}
	if out := written(t, render.Text, report, opts); strings.Count(out, "\nverdict: ") != 1 {
		t.Fatalf("the verdict line was forged:\n%s", out)
	}
	if got, want := commandsOf(t, written(t, render.GitHub, report, opts)), commandsOf(t, written(t, render.GitHub, harmless, opts)); !slices.Equal(got, want) {
		t.Fatalf("the annotations changed:\n got %q\nwant %q", got, want)
	}
	if got, want := tagsOf(written(t, render.HTML, report, opts)), tagsOf(written(t, render.HTML, harmless, opts)); !slices.Equal(got, want) {
		t.Fatalf("the page's tags changed:\n got %q\nwant %q", got, want)
	}
	out := written(t, render.Markdown, report, opts)
	if got, want := markupOf(t, out), markupOf(t, written(t, render.Markdown, harmless, opts)); !slices.Equal(got, want) {
		t.Fatalf("the Markdown's structure changed:\n got %v\nwant %v\n%s", got, want, out)
	}
}

var (
	tagPattern       = regexp.MustCompile(`<[^>]*>`)
	attributePattern = regexp.MustCompile(`="[^"]*"`)
)

// commandsOf reads a log as a runner does, and returns each command with the names of its properties.
func commandsOf(t rapid.TB, log string) (commands []string) {
	if strings.Contains(log, "##[") || regexp.MustCompile(`%([^23]|2[^5C]|3[^A])`).MatchString(log[:strings.LastIndex(log, "\nverdict: ")]) {
		t.Fatalf("an old-style command or a stray escape is in\n%s", log)
	}
	for line := range strings.Lines(log) {
		if command, is := strings.CutPrefix(strings.TrimSpace(line), "::"); is {
			head, _, _ := strings.Cut(command, "::")
			commands = append(commands, regexp.MustCompile(`=[^,]*`).ReplaceAllString(head, ""))
		}
	}
	return commands
}

// tagsOf returns a page's tags, with the names of their attributes. Those that
// fold a long description, mark changed words or stand for backticks are left out, as the text decides them.
func tagsOf(page string) []string {
	tags := tagPattern.FindAllString(attributePattern.ReplaceAllString(page, ""), -1)
	return slices.DeleteFunc(tags, func(tag string) bool {
		return slices.Contains([]string{"details", "summary", "code", "del", "ins"}, strings.Trim(tag, "</>"))
	})
}

// markupOf returns the nodes of a GitHub-flavoured document that are neither text
// nor code, and fails where text outside code could become a mention or a reference.
func markupOf(t rapid.TB, document string) []string {
	source := []byte(document)
	var kinds []string
	root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	err := ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			if words := string(node.Segment.Value(source)); strings.ContainsAny(words, "@#<&") {
				t.Fatalf("%q stands outside code in\n%s", words, document)
			}
		default:
			if entering {
				kinds = append(kinds, node.Kind().String())
			}
		}
		return ast.WalkContinue, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return kinds
}
