// Runs on: mcp-go-0 mcp-go-1
package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type bed struct {
	Name  string   `json:"name"`
	Crops []string `json:"crops,omitempty"`
}

func done(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	return mcp.NewToolResultText("done"), nil
}

func paged() mcp.ToolOption {
	return func(tool *mcp.Tool) {
		mcp.WithNumber("page", mcp.Description("The page, from 1."), mcp.Min(1))(tool)
	}
}

func main() {
	s := server.NewMCPServer("garden", "1")
	s.AddTool(mcp.NewTool("sow",
		mcp.WithDescription("Sows a row."),
		mcp.WithTitleAnnotation("Sow seeds"),
		mcp.WithDestructiveHintAnnotation(false),
		mcp.WithString("crop", mcp.Required(), mcp.Description("What to sow."), mcp.Enum("pea", "leek")),
		mcp.WithBoolean("water"),
		mcp.WithArray("rows", mcp.Items(map[string]any{"type": "integer"})),
		mcp.WithObject("depth", mcp.Properties(map[string]any{"cm": map[string]any{"type": "number", "description": "In centimetres."}})),
	), done)
	var lists []server.ServerTool
	for _, kind := range []string{"beds", "seeds"} {
		tool := mcp.NewTool("list_"+kind, mcp.WithDescription(fmt.Sprintf("Lists the %s.", kind)), mcp.WithReadOnlyHintAnnotation(true), paged())
		lists = append(lists, server.ServerTool{Tool: tool, Handler: done})
	}
	s.AddTools(lists...)
	s.AddTool(mcp.NewToolWithRawSchema("weed", "Weeds a bed.", json.RawMessage(`{"type": "object", "properties": {"bed": {"type": "string"}}, "required": ["bed"]}`)), done)
	s.AddTool(mcp.NewTool("dig", mcp.WithDescription("Digs a bed."), mcp.WithInputSchema[bed]()), done)
	server.ServeStdio(s)
}
