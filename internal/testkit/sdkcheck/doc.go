// Package sdkcheck holds only tests. They start the servers in testdata/sdk
// with the real MCP SDKs, and compare the tools that these list with what
// "mcpaudit inventory" works out from the source. Run them with .ci/real-sdks.
package sdkcheck
