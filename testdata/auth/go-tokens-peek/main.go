package main

import (
	"net/http"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, nil) // want: auth/no-rate-limit, auth/no-audit-log
	http.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		token, _, err := jwt.NewParser().ParseUnverified(r.Header.Get("Authorization"), jwt.MapClaims{}) // want: auth/unverified-token
		if err != nil || token.Claims.(jwt.MapClaims)["role"] != "admin" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	})
	http.ListenAndServe("127.0.0.1:8080", nil)
}
