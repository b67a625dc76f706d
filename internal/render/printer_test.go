package render

import "testing"

func TestNoLineIsAWorkflowCommand(t *testing.T) {
	for line, want := range map[string]string{
		"::error::x":             "<U+003A>:error::x",
		"     ::stop-commands::": "     <U+003A>:stop-commands::",
		"1 | ##[group]x":         "1 | ##<U+005B>group]x",
		"say ##vso[task.x]":      "say ##vso<U+005B>task.x]",
		"  = tool: shed::rake":   "  = tool: shed::rake",
	} {
		if got := withoutCommands(line); got != want {
			t.Errorf("%q is printed as %q, want %q", line, got, want)
		}
	}
}
