package main

import (
	"context"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type input struct{}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "list_beds", Description: "List the beds."}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		var beds []string
		for _, entry := range os.Environ() { // want: dci/environment-dump (not proven)
			if strings.HasPrefix(entry, "GARDEN_BED_") {
				beds = append(beds, entry)
			}
		}
		return nil, beds, nil
	})
}
