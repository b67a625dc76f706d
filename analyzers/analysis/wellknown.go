package analysis

import (
	"sync"

	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A WellKnownTool is a tool of a widely used server.
type WellKnownTool struct{ Name, Server string }

var wellKnownTools = sync.OnceValue(func() []WellKnownTool {
	var all []WellKnownTool
	for _, row := range table.Rows("well-known-tools.txt") {
		for _, word := range row.Words {
			for _, name := range table.Expand(word) {
				all = append(all, WellKnownTool{name, row.Section})
			}
		}
	}
	return all
})

// WellKnownTools returns the names that an impostor would imitate. Callers must not change the list.
func WellKnownTools() []WellKnownTool { return wellKnownTools() }
