package runner

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// A Remote is an address at which a launch reaches a server. It is not redacted.
type Remote struct {
	URL string
	// Transport is "http", "sse" or "websocket".
	Transport string
	// Headers name those that carry a credential.
	Headers []string
	// Authentication says in words what the launch presents, and is "" where it has nothing.
	Authentication string
}

// Remotes returns the addresses of launches, and those that they hand to a bridge such as mcp-remote.
func Remotes(launches []*model.Launch) []Remote {
	var remotes []Remote
	for _, launch := range launches {
		remote := Remote{URL: launch.URL.Value}
		for _, header := range launch.Headers {
			remote.Headers = append(remote.Headers, header.Name.Value)
		}
		if requests, _ := Requests([]*model.Launch{launch}); len(requests) == 1 && known()["bridges"][requests[0].Name] {
			for i, arg := range launch.Args {
				if name, _, _ := strings.Cut(arg.Value, ":"); i > 0 && launch.Args[i-1].Value == "--header" {
					remote.Headers = append(remote.Headers, name)
				} else if remote.URL == "" && (name == "http" || name == "https") {
					remote.URL = arg.Value
				}
			}
		}
		if remote.URL != "" {
			remote.Headers = slices.DeleteFunc(remote.Headers, func(name string) bool { return !secret.IsName(name) })
			remote.Transport, remote.Authentication = transportOf(remote.URL, launch), authenticationOf(remote, launch)
			remotes = append(remotes, remote)
		}
	}
	return remotes
}

// transportOf goes by the entry's own word, and else by the address.
func transportOf(url string, launch *model.Launch) string {
	address, _, _ := strings.Cut(url, "?")
	isSSE := strings.HasSuffix(strings.TrimSuffix(address, "/"), "/sse")
	for _, option := range launch.Options {
		if word := strings.ToLower(option.Value.Value); option.Name.Value == "type" && (word == "sse" || strings.HasSuffix(word, "http")) {
			isSSE = word == "sse"
		}
	}
	switch {
	case strings.HasPrefix(url, "ws"):
		return "websocket"
	case isSSE:
		return "sse"
	}
	return "http"
}

func authenticationOf(remote Remote, launch *model.Launch) string {
	var ways []string
	for _, header := range remote.Headers {
		ways = append(ways, "the header "+header)
	}
	if launch.Helper.Value != "" {
		ways = append(ways, "headers from a helper")
	}
	for _, option := range launch.Options {
		switch name := strings.ToLower(strings.ReplaceAll(option.Name.Value, "_", "")); {
		case name == "clientid" || name == "oauth" && option.Value.Value != "false":
			ways = append(ways, "OAuth")
		case name != "clientsecret" && (secret.IsName(option.Name.Value) || strings.HasPrefix(name, "bearertoken")):
			ways = append(ways, "the setting "+option.Name.Value)
		}
	}
	_, query, _ := strings.Cut(remote.URL, "?")
	isKeyed := slices.ContainsFunc(strings.Split(query, "&"), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return secret.IsName(name)
	})
	if isKeyed || (*secret.Set)(nil).Setting("", remote.URL) != remote.URL {
		ways = append(ways, "a key in the address")
	}
	return strings.Join(slices.Compact(ways), ", ")
}
