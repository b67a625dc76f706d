// Runs on: mcp-go-0 mcp-go-1
package main

import (
	"context"
	"os/exec"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("survey", "1")
	tool := mcp.NewTool("measure", mcp.WithDescription("Runs echo to repeat a unit."), mcp.WithString("unit", mcp.Required(), mcp.Enum("metre", "foot")))
	s.AddTool(tool, func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		out, err := exec.Command("sh", "-c", "echo echoed-"+request.GetString("unit", "")).Output()
		return mcp.NewToolResultText(string(out)), err
	})
	server.ServeStdio(s)
}
