package main

import (
	"context"
	"crypto/tls"
	"log"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const clientSecret = "h3Xn8QwT5rZk2Vb7LmD4" // want: auth/literal-credential

const MixPanelToken = "h9Xn1QwT2rZk3Vb4LmD5"

type settings struct{ Key, Region string }

type redacted struct{ Key string }

func (redacted) String() string { return "***" }

func main() {
	given := settings{Key: os.Getenv("SEEDS_API_KEY"), Region: "eu"}
	log.Printf("settings %+v", given) // want: auth/logged-credential
	log.Println("region", given.Region, given.Key != "")
	log.Printf("key %v", redacted{given.Key})
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}} // want: auth/unverified-tls
	s := mcp.NewServer(&mcp.Implementation{Name: "garden"}, nil)
	mcp.AddTool(s, &mcp.Tool{Name: "seeds"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		client.Get("https://seeds.example.com/?key=" + given.Key) // want: auth/credential-in-url
		return nil, nil, nil
	})
	s.Run(context.Background(), &mcp.StdioTransport{})
}
