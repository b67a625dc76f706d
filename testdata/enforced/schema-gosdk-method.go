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
	s.AddTool(tool, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var m measurement
		if err := json.Unmarshal(request.Params.Arguments, &m); err != nil {
			return nil, err
		}
		return measure(m)
	})
	s.Run(context.Background(), &mcp.StdioTransport{})
}
