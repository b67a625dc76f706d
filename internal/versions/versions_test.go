package versions

import "testing"

func TestTheNewestReleaseCounts(t *testing.T) {
	for requirement, want := range map[string]bool{
		"": true, ">=2": true, "==3.4.3": true, "==3.4.7": false, "3.4.7": false, "==3.4.*": true, "~=3.4.1": true, "~=3.3.1": false, "~=3.3": true,
		">=3,<4": true, "<3.4.15": false, "<=3.4.15": true, "<4.2": false, "^2.1": false, "^3.0": true, "~3.3": false, "<3.0.0": false,
		">=4.0.0b1,!=4.1": true, `>=3; python_version<"3.12"`: true,
	} {
		if got := Has("checks-loopback-host", "fastmcp.FastMCP().run", map[string]string{"fastmcp": requirement}); got != want {
			t.Errorf("%q: got %t", requirement, got)
		}
	}
}

func TestARowMayNameAClass(t *testing.T) {
	for call, want := range map[string]bool{"mcp.server.MCPServer().resource": true, "mcp.server.FastMCP().resource": false, "other.MCPServer().resource": false} {
		if got := Has("confines-templates", call, nil); got != want {
			t.Errorf("%s: got %t", call, got)
		}
	}
}

func TestRequiresAsksTheOldestToo(t *testing.T) {
	for requirement, want := range map[string]bool{"": false, ">=3": false, ">=4.2.9": true, "==3.4.18": true} {
		if got := Requires("checks-loopback-host", "fastmcp.FastMCP().run", map[string]string{"fastmcp": requirement}); got != want {
			t.Errorf("%q: got %t", requirement, got)
		}
	}
}
