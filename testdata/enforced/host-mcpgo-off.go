// Runs on: mcp-go-1
package main

import (
	"context"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("survey", "1")
	s.AddTool(mcp.NewTool("count_plots", mcp.WithDescription("Counts the plots.")), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("4"), nil
	})
	server.NewStreamableHTTPServer(s, server.WithDisableLocalhostProtection(true)).Start("127.0.0.1:" + os.Getenv("PORT"))
}
