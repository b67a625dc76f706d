package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// GitHub writes a workflow command for each finding, worst first, which a runner shows as an annotation. The verdict is the last line.
func GitHub(w io.Writer, report mcpaudit.Report, opts Options) error {
	p := newPrinter(w, Options{})
	for _, finding := range report.Findings {
		if finding.Severity == mcpaudit.Info && !opts.Verbose {
			continue
		}
		place, entry := annotatedPlace(finding.Location)
		title := fmt.Sprintf("%s[%s]: %s", finding.Severity, finding.Rule, finding.Summary)
		message := finding.Message + prefixed("; in ", entry)
		for _, fact := range findingFacts(finding, len(report.Servers) > 1, maxNamed) {
			message += "; " + fact.label + ": " + fact.value
		}
		fmt.Fprintf(p, "::%s %stitle=%s::%s. Fix: %s\n", annotationLevel(finding.Severity), place, commandProperty(title), commandData(message), commandData(finding.Fix))
	}
	for _, note := range report.Audit.Notes {
		fmt.Fprintf(p, "::notice title=mcpaudit::%s\n", commandData(note))
	}
	report.Audit.Notes = nil
	p.conclusion(report)
	return p.Flush()
}

func annotationLevel(severity mcpaudit.Severity) string {
	switch {
	case severity.AtLeast(mcpaudit.High):
		return "error"
	case severity.AtLeast(mcpaudit.Low):
		return "warning"
	}
	return "notice"
}

// annotatedPlace returns the properties that place a finding, each with its comma. One in an
// archive is placed at the archive, and its position there is returned too.
func annotatedPlace(at mcpaudit.Location) (properties, entry string) {
	file := cmp.Or(at.RepositoryPath, at.Path)
	if file == "" || file == "-" {
		return "", ""
	}
	properties = "file=" + commandProperty(file) + ","
	switch {
	case at.RepositoryPath != "" && strings.Count(at.Path, "!/") > strings.Count(file, "!/"):
		return properties, position(at)
	case at.EndLine > at.Line: // GitHub takes columns only within one line.
		return fmt.Sprintf("%sline=%d,endLine=%d,", properties, at.Line, at.EndLine), ""
	}
	return fmt.Sprintf("%sline=%d,col=%d,endColumn=%d,", properties, at.Line, at.Column, at.EndColumn), ""
}

// commandData keeps text within its command: on one line, and with nothing that the runner would decode.
func commandData(text string) string {
	const maxColumns = 1000
	return strings.ReplaceAll(withoutCommands(clipEnd(escape.Prose(text), maxColumns)), "%", "%25")
}

func commandProperty(text string) string {
	return strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(withoutCommands(escape.Text(text)))
}
