// Runs on: go-sdk-1.2 go-sdk-1
package main

import (
	"context"
	"encoding/json"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type measurement struct {
	Unit string `json:"unit"`
}

func measure(m measurement) (*mcp.CallToolResult, error) {
	out, err := exec.Command("sh", "-c", "echo echoed-"+m.Unit).Output()
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(out)}}}, err
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "survey"}, nil)
	schema := json.RawMessage(`{"type": "object", "properties": {"unit": {"type": "string", "enum": ["metre", "foot"]}}}`)
	tool := &mcp.Tool{Name: "measure", Description: "Runs echo to repeat a unit.", InputSchema: schema}
	mcp.AddTool(s, tool, func(_ context.Context, _ *mcp.CallToolRequest, m measurement) (*mcp.CallToolResult, any, error) {
		result, err := measure(m)
		return result, nil, err
	})
	s.Run(context.Background(), &mcp.StdioTransport{})
}
