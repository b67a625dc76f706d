// Runs on: go-sdk-1
package main

import (
	"context"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func count(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "4"}}}, nil, nil
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "survey"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "count_plots", Description: "Counts the plots."}, count)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, &mcp.StreamableHTTPOptions{DisableLocalhostProtection: true})
	http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), handler)
}
