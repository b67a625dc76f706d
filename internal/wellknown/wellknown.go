// Package wellknown lists the tool names that an impostor would imitate.
package wellknown

import (
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/table"
)

// A Tool is a tool of a widely used server.
type Tool struct{ Name, Server string }

var tools = sync.OnceValue(func() []Tool {
	var all []Tool
	for _, row := range table.Rows("well-known-tools.txt") {
		for _, word := range row.Words {
			for _, name := range table.Expand(word) {
				all = append(all, Tool{name, row.Section})
			}
		}
	}
	return all
})

// Tools returns the list, which callers must not change.
func Tools() []Tool { return tools() }
