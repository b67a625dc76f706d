package main

import (
	"context"
	"log"

	"example.com/garden/store"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func main() {
	s := server.NewMCPServer("garden", "1.0.0")
	add := func(name, description, parameter string, run func(string) (string, error)) {
		tool := mcp.NewTool(name, mcp.WithDescription(description), mcp.WithString(parameter, mcp.Required()))
		s.AddTool(tool, func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text, err := request.RequireString(parameter)
			if err != nil {
				return nil, err
			}
			text, err = run(text)
			return mcp.NewToolResultText(text), err
		})
	}
	plans, catalogue := &store.Plans{Dir: "/srv/plans"}, store.OpenCatalogue()
	add("disk_use", "Report the size of a folder.", "folder", diskUse)
	add("show_change", "Show one change to the plans.", "ref", showChange)
	add("read_plan", "Read a planting plan.", "name", plans.Read)
	add("unpack", "Unpack a bundle of plans.", "name", plans.Unpack)
	add("label", "Write a label.", "text", label)
	add("greet", "Greet a gardener.", "name", greet)
	add("planner", "Describe a planner.", "name", planner)
	add("fetch_seeds", "Fetch a seed list.", "url", fetchSeeds)
	add("count", "Count the rows of a table.", "table", catalogue.Count)
	add("find", "Find a plant.", "name", catalogue.Find)
	add("find_member", "Find a member of the club.", "name", findMember)
	log.Fatal(server.ServeStdio(s))
}
