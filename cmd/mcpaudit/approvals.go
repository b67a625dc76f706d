package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// How much is said of one server, and of those that were kept.
const (
	mostNames    = 8
	mostFindings = 5
)

// printApprovals says what a lock now approves, since it approves flaws as readily as anything else.
func printApprovals(w io.Writer, approvals []mcpaudit.Approval) {
	var kept []string
	for _, approval := range approvals {
		server, tools := escape.Text(approval.Server), "no tools seen"
		if len(approval.Tools) > 0 {
			tools = someOf(approval.Tools)
		}
		switch lock.Status(approval.Status) {
		case lock.Kept:
			kept = append(kept, approval.Server)
		case lock.Dropped:
			fmt.Fprintf(w, "dropped %s: %s\n", server, tools)
		default:
			fmt.Fprintf(w, "approved %s (%s): %s\n", server, approval.Status, tools)
			if approval.Expires != "" {
				fmt.Fprintf(w, "  until %s\n", approval.Expires)
			}
			if approval.Note != "" {
				fmt.Fprintf(w, "  note: %s\n", escape.Prose(approval.Note))
			}
			printFindings(w, approval.Findings)
		}
	}
	if kept != nil {
		fmt.Fprintf(w, "kept %s; \"mcpaudit lock --drop NAME\" takes one out\n", someOf(kept))
	}
}

func printFindings(w io.Writer, findings []mcpaudit.Finding) {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f mcpaudit.Finding) bool { return f.Severity == mcpaudit.Info })
	for _, finding := range findings[:min(len(findings), mostFindings)] {
		fmt.Fprintf(w, "  with %s[%s] at %s:%d: %s\n", finding.Severity, finding.Rule, escape.Text(finding.Location.Path), finding.Location.Line, finding.Summary)
	}
	if more := len(findings) - mostFindings; more > 0 {
		fmt.Fprintf(w, "  and %d more, which an audit shows\n", more)
	}
}

func someOf(names []string) string {
	list := escape.Text(strings.Join(names[:min(len(names), mostNames)], ", "))
	if more := len(names) - mostNames; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	return list
}
