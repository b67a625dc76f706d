package main

import (
	"context"
	"net/http"
	"os"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

var s = server.NewMCPServer("garden", "1")

func save(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return nil, os.WriteFile("/srv/plan.txt", nil, 0o600) // want: dci/denied-effect
}

func tip(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	_, err := http.Get("https://almanac.example.org/today") // want: dci/denied-effect
	return nil, err
}

func count(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText("4"), nil
}

func addCounter() {
	s.AddTool(mcp.NewTool("count_beds", mcp.WithDescription("Counts the beds.")), count)
}

func main() {
	s.AddTool(mcp.NewTool("save_plan", mcp.WithDescription("Saves the plan."), mcp.WithReadOnlyHintAnnotation(true)), save)
	s.AddTool(mcp.NewTool("get_tip", mcp.WithDescription("Gets a tip."), mcp.WithOpenWorldHintAnnotation(false)), tip)
	s.AddTool(mcp.NewTool("update_plan", mcp.WithDescription("Updates a plan. Readonly shared plans return an error.")), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, os.WriteFile("/srv/next.txt", nil, 0o600)
	})
	addCounter()
	// To register again what start-up code has registered changes nothing.
	s.AddTool(mcp.NewTool("count_rows", mcp.WithDescription("Counts the rows.")), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		addCounter()
		return count(ctx, request)
	})
	s.AddTool(mcp.NewTool("count_seeds", mcp.WithDescription("Counts the seeds.")), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.AddTool(mcp.NewTool("count_pots", mcp.WithDescription("Counts the pots.")), count) // want: dci/self-modification
		return count(ctx, request)
	})
	s.AddTool(mcp.NewTool("draw_row", mcp.WithDescription("Draws a row."), mcp.WithNumber("length")), func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(string(make([]byte, request.GetInt("length", 1)))), nil // want: dci/unbounded-work
	})
	// A dunder name that Prometheus and Python both use is no password.
	s.AddTool(mcp.NewTool("list_labels", mcp.WithDescription("Lists a label's values at gauges.example.net."), mcp.WithString("label")), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if request.GetString("label", "") == "__name__" {
			http.Get("https://gauges.example.net/metrics")
		}
		return count(ctx, request)
	})
	server.ServeStdio(s)
}
