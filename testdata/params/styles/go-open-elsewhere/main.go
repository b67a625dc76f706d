package main

import (
	"context"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type input struct {
	Path string `json:"path"`
	Bed  string `json:"bed"`
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "load", Description: "Load a plan."}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		plan, err := os.ReadFile(in.Path) // want: params/unconfined-path
		return nil, plan, err
	})
	mcp.AddTool(s, &mcp.Tool{Name: "show", Description: "Show a bed."}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		plan, err := os.ReadFile("/srv/beds/" + in.Bed + ".json") // want: params/path-traversal (already opens any path)
		return nil, plan, err
	})
}
