package config

import "testing"

func TestTool(t *testing.T) {
	for _, c := range []struct {
		pattern, server, tool string
		want                  bool
	}{
		{"list_*", "garden", "list_beds", true},
		{"list_*", "garden", "blacklist_beds", false},
		{"list_beds", "garden", "List_beds", false},
		{"*garden::*", "com.example/garden", "dig", true},
		{"garden::dig", "shed", "dig", false},
		{"garden::dig", "shed", "garden::dig", false},
	} {
		if got := MatchTool(c.pattern, c.server, c.tool); got != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestPath(t *testing.T) {
	for pattern, want := range map[string]bool{"src": true, "./src/": true, "**/*.py": true, "src/*": true, "*.py": false, "gen": false, "sr": false} {
		if got := MatchPath(pattern, "src/gen/a.py"); got != want {
			t.Errorf("%s: got %v", pattern, got)
		}
	}
}
