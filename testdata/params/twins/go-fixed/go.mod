module example.com/garden

go 1.26

require github.com/mark3labs/mcp-go v1.6.0
