// Package format recognises MCP documents by their content, and reads the
// servers that they describe: saved lists, manifests and client configs.
package format

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Definition is one server as one document describes it.
type Definition struct {
	*model.Server
	// Parts says what the document contributes. Documents that lie together and
	// have no part in common describe one server.
	Parts Parts

	// Subfolder, Packages and Paths lead to the source: a folder of the
	// repository, the names of published packages, and files or folders that
	// the launch names, as they are spelled.
	Subfolder string
	Packages  []string
	Paths     []string
	// Modules are Python modules that the launch runs.
	Modules []string

	// root is the object that a manifest was read from.
	root *model.Value
}

// Parts is a set of kinds of document.
type Parts uint16

// The kinds of document.
const (
	Tools Parts = 1 << iota
	prompts
	resources
	templates
	greeting // an initialize or discover result
	registry
	bundle
	catalog
	smithery
	promptBodies
)

// A Reader reads the documents of one file.
type Reader struct {
	// Name is the file's name, without its folder.
	Name string
	// Asked is true where the user named the file as an MCP document, so that
	// shapes which other programs use too are given the benefit of the doubt.
	Asked bool
}

// Read returns the servers in a file's documents, and none for an unrelated
// file. Every recogniser sees every document, so that dressing one format up
// as another hides nothing.
func (r Reader) Read(documents []*model.Value) []*Definition {
	var found []*Definition
	saved := newExchange(r)
	for _, document := range documents {
		manifests := r.manifests(document)
		if len(manifests) == 0 || manifests[0].root != document {
			saved.read(document)
		}
		found = append(append(found, manifests...), r.configs(document)...)
	}
	if listing := saved.definition(); listing != nil {
		found = append(found, listing)
	}
	if len(found) == 0 && r.Asked && !slices.ContainsFunc(documents, isReport) {
		found = r.nestedListings(documents)
	}
	for _, definition := range found {
		if definition.Name == "" {
			definition.Name, definition.Unnamed = r.stem(), true
		}
	}
	return found
}

func (r Reader) stem() string { return strings.TrimSuffix(r.Name, path.Ext(r.Name)) }

func isReport(document *model.Value) bool {
	return document.Get("schema_version") != nil && document.Get("findings") != nil
}

// Hint says why a file that looks related holds no server, or returns "".
func Hint(documents []*model.Value) string {
	for _, document := range documents {
		switch {
		case document.Get("jsonrpc") != nil && document.Get("error") != nil:
			return "it is a JSON-RPC error reply, and holds no list"
		case document.Get("jsonrpc") != nil && document.Get("method") != nil:
			return "it is a JSON-RPC request; save the server's reply"
		case get(document, "mcpServers", "context_servers") != nil:
			return "the config lists no server with a command or a URL"
		case isReport(document):
			return "it is a report of mcpaudit; pass it with --baseline"
		}
	}
	return ""
}
