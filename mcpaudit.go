// Package mcpaudit audits MCP servers before they are connected: it reads their
// definitions and source, and reports where they do something other than what
// they tell the model. It never starts a server, opens a socket or calls a model.
package mcpaudit
