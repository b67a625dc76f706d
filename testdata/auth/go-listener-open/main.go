package main

import (
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, nil) // want: auth/no-rate-limit, auth/no-audit-log
	http.ListenAndServe(":8080", handler)                                                      // want: auth/open-listener
}
