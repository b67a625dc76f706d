// Package sdkcheck holds only tests. They start our own small servers with the
// real MCP SDKs, and compare the tools that these list, and the requests that
// they refuse, with what mcpaudit works out from the source. Run them with .ci/real-sdks.
package sdkcheck
