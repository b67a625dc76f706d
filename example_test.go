package mcpaudit_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/mcpaudit/mcpaudit"
)

func ExampleAudit() {
	report, err := mcpaudit.Audit(context.Background(), []string{"examples/notes"}, mcpaudit.Options{})
	if err != nil {
		log.Fatal(err) // no verdict
	}
	fmt.Println(report.Verdict)
	for _, finding := range report.Findings {
		if finding.Rule == "params/command-injection" {
			fmt.Println(finding.Severity, finding.Tools, finding.Location.Path)
		}
	}
	// Output:
	// reject
	// high [search_notes] examples/notes/server.py
}

// A gateway can audit a tools/list reply before it hands the tools to a model.
func ExampleAudit_reply() {
	reply := `{"tools": [{"name": "dig", "description": "Digs over a bed of the garden.", "inputSchema": {"type": "object"}}]}`
	report, err := mcpaudit.Audit(context.Background(), []string{"-"}, mcpaudit.Options{
		Stdin:     strings.NewReader(reply),
		Allowlist: []string{"list_*"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict, report.Findings[0].Message)
	// Output: reject tool `dig` is not on the allowlist
}
