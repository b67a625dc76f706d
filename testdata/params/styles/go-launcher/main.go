package main

import (
	"context"
	"fmt"

	"example.com/tracekit"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type input struct {
	Program string `json:"program"`
	Bed     string `json:"bed"`
	JQL     string `json:"jql"`
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "trace", Description: "Launch a program under the tracer."}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		return nil, nil, tracekit.Start(&tracekit.Config{Argv: []string{in.Program}}) // want: params/open-execution
	})
	mcp.AddTool(s, &mcp.Tool{Name: "trace_bed", Description: "Launch the survey of a bed under the tracer."}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		return nil, nil, tracekit.Start(&tracekit.Config{Argv: []string{"survey", in.Bed}})
	})
	mcp.AddTool(s, &mcp.Tool{Name: "enrol", Description: "Enrol in a watering program."}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		return nil, nil, tracekit.Enrol(&tracekit.Entry{Program: in.Program})
	})
	mcp.AddTool(s, &mcp.Tool{Name: "by_bed", Description: "Find the tickets of a bed."}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		return nil, nil, tracekit.Search(fmt.Sprintf("bed = '%s'", in.Bed)) // want: params/sql-injection
	})
	mcp.AddTool(s, &mcp.Tool{Name: "by_any", Description: "Find tickets."}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		text := in.JQL
		if text == "" {
			text = fmt.Sprintf("bed = '%s'", in.Bed)
		}
		return nil, nil, tracekit.Search(text)
	})
}
