// Runs on: go-sdk-1.2 go-sdk-1
package main

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type paging struct {
	Page int `json:"page,omitempty" jsonschema:"The page, from 1."`
}

type row struct {
	Crop  string  `json:"crop" jsonschema:"What to sow."`
	Depth float64 `json:"depth,omitzero"`
}

type sowing struct {
	Rows   []row `json:"rows"`
	Water  *bool `json:"water,omitempty"`
	Labels map[string]string
	Note   string `json:"-"`
	secret string
}

type search struct {
	paging
	Text string `json:"text"`
}

func add[In any](s *mcp.Server, name, description string, annotations *mcp.ToolAnnotations, run func(In)) {
	tool := &mcp.Tool{Name: name, Description: description, Annotations: annotations}
	mcp.AddTool(s, tool, func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		run(in)
		return &mcp.CallToolResult{}, nil, nil
	})
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	add(s, "sow", "Sows rows.", nil, func(sowing) {})
	add(s, "find_seeds", "Finds seeds.", &mcp.ToolAnnotations{Title: "Find seeds", ReadOnlyHint: true, IdempotentHint: true}, func(search) {})
	add(s, "count_beds", "Counts the beds.", nil, func(struct{}) {})
	s.Run(context.Background(), &mcp.StdioTransport{})
}
