package main

import (
	"net/http"
	"os"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func key(*jwt.Token) (any, error) { return []byte(os.Getenv("KEY")), nil }

func literal(*jwt.Token) (any, error) { return []byte("compost-heap"), nil } // want: auth/literal-credential

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, nil) // want: auth/no-rate-limit, auth/no-audit-log
	expected := []jwt.ParserOption{jwt.WithAudience("garden"), jwt.WithIssuer("https://id.example.com")}
	http.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		token := r.Header.Get("Authorization")
		jwt.NewParser(expected...).Parse(token, key)
		jwt.Parse(token, key) // want: auth/unchecked-claim
		jwt.Parse(token, literal, expected...)
		if _, err := jwt.ParseWithClaims(token, &jwt.RegisteredClaims{}, key, expected...); err != nil {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	})
	http.ListenAndServe(":8080", nil)
}
