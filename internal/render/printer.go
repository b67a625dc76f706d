package render

import (
	"bufio"
	"io"
	"math"
	"strings"

	"github.com/fatih/color"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// pageColumns is fixed, so that a report is the same bytes on every terminal.
const pageColumns = 100

// A style is a colour and a weight. Either may be zero.
type style struct{ hue, weight color.Attribute }

var (
	plain   = style{}
	strong  = style{weight: color.Bold}
	faint   = style{weight: color.Faint}
	frame   = style{color.FgBlue, color.Bold}
	good    = style{color.FgGreen, color.Bold}
	caution = style{color.FgYellow, color.Bold}
	bad     = style{color.FgRed, color.Bold}
)

func severityStyle(severity mcpaudit.Severity) style {
	switch severity {
	case mcpaudit.Critical:
		return style{color.FgMagenta, color.Bold}
	case mcpaudit.High:
		return bad
	case mcpaudit.Medium:
		return caution
	case mcpaudit.Low:
		return style{color.FgCyan, color.Bold}
	default:
		return frame
	}
}

// A printer writes lines for a terminal. A write error is kept until Flush.
type printer struct {
	*bufio.Writer
	Options
}

func newPrinter(w io.Writer, opts Options) *printer { return &printer{bufio.NewWriter(w), opts} }

func (p *printer) paint(s style, text string) string {
	if !p.Color || s == plain || text == "" {
		return text
	}
	brush := color.New()
	for _, attribute := range []color.Attribute{s.hue, s.weight} {
		if attribute != 0 {
			brush.Add(attribute)
		}
	}
	brush.EnableColor()
	return brush.Sprint(text)
}

// line prints parts that are already escaped.
func (p *printer) line(parts ...string) {
	_, _ = p.WriteString(withoutCommands(strings.TrimRight(strings.Join(parts, ""), " ")) + "\n")
}

// withoutCommands keeps a CI runner from obeying a line of its log. GitHub's takes
// "::" after leading spaces, and "##[" anywhere. Azure's takes "##vso[" anywhere.
func withoutCommands(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, ":", "<U+003A>", 1)
	}
	return strings.ReplaceAll(strings.ReplaceAll(line, "##[", "##<U+005B>"), "##vso[", "##vso<U+005B>")
}

// paragraph escapes and wraps text. It follows lead on the first line, and
// hangs under itself on the others.
func (p *printer) paragraph(leadStyle style, lead string, textStyle style, text string) {
	hang := columns(lead)
	margin := p.paint(leadStyle, lead)
	for _, line := range wrap(escape.Prose(text), pageColumns-hang) {
		p.line(margin, p.paint(textStyle, line))
		margin = spaces(hang)
	}
}

// limit returns how many items of a list to name.
func (o Options) limit(usual int) int {
	if o.Verbose {
		return math.MaxInt
	}
	return usual
}
