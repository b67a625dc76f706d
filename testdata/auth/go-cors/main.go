package main

import (
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rs/cors"
)

func main() {
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s }, nil) // want: auth/no-rate-limit, auth/no-audit-log
	known := cors.New(cors.Options{AllowedOrigins: []string{"https://garden.example.com"}, AllowCredentials: true})
	open := cors.New(cors.Options{AllowedOrigins: []string{"*"}, AllowCredentials: true}) // want: auth/permissive-cors
	http.Handle("/mcp", open.Handler(known.Handler(handler)))
	http.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin")) // want: auth/permissive-cors
		w.Header().Set("Access-Control-Allow-Credentials", "true")
	})
	http.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("redirect_uri")+"?code=1", http.StatusFound) // want: auth/open-redirect
	})
	http.ListenAndServe("127.0.0.1:8080", nil)
}
