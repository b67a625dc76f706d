package main

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func verify(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
	return nil, auth.ErrInvalidToken
}

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, nil) // want: auth/no-rate-limit, auth/no-audit-log
	http.ListenAndServe(":8080", auth.RequireBearerToken(verify, nil)(handler))
}
