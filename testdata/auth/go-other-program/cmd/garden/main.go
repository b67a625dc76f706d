package main

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type input struct {
	Bed string `json:"bed"`
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "count", Description: "Count the plants."}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		return nil, 4, nil
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, nil) // want: auth/no-rate-limit, auth/no-audit-log
	http.ListenAndServe(":8080", handler)                                                      // want: auth/open-listener
}
