package python_test

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/testkit/langtest"
)

func TestLanguage(t *testing.T) {
	for _, c := range []struct{ name, top, body, want string }{
		{"an empty list is false", "", "return 'p' if [] else 'q'", "q"},
		{"a loop over a dict gets its keys", "", "for key in {'p': 'q'}: return key", "p"},
		{"+= changes a list in place", "", "one = ['p']\nsame = one\nsame += ['q']\nreturn ''.join(one)", "pq"},
		{"% formats", "", "return '%s-%s' % ('p', 'q')", "p-q"},
		{"/ joins paths", "from pathlib import Path", "return str(Path('/p') / 'q')", "/p/q"},
		{"| merges dicts", "", "return ({'k': 'p'} | {'k': 'q'})['k']", "q"},
		{"a property is called", "class P:\n  @property\n  def v(self): return 'p'", "return P().v", "p"},
		{"a class method gets its class", "class P:\n  v = 'p'\n  @classmethod\n  def f(cls): return cls.v\nclass Q(P):\n  v = 'q'", "return Q.f()", "q"},
		{"a missing attribute has a hook", "class P:\n  def __getattr__(self, name): return name", "return P().q", "q"},
		{"a class with no __init__ takes its fields", "from dataclasses import dataclass\n@dataclass\nclass P:\n  v: str", "return P('p').v", "p"},
		{"an enum is its members", "import enum\nclass E(enum.Enum):\n  P = enum.auto()\n  Q = 'q'", "return ''.join(m.value for m in E)", "pq"},
		{"a function has a name and a docstring", "def p():\n  'q'", "return p.__name__ + p.__doc__", "pq"},
	} {
		if got := strings.Join(langtest.Results(langtest.Python(t, c.top, c.body)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestConstantTextIsWorkedOut(t *testing.T) {
	langtest.CheckTextOperations(t, langtest.Python, map[string]func(string) string{
		`.upper()`:            strings.ToUpper,
		`.lower()`:            strings.ToLower,
		`.strip()`:            strings.TrimSpace,
		` + "a-"`:             func(s string) string { return s + "a-" },
		`[1:]`:                func(s string) string { return s[min(1, len(s)):] },
		`.replace("a", "-b")`: func(s string) string { return strings.ReplaceAll(s, "a", "-b") },
		`.rstrip("-b")`:       func(s string) string { return strings.TrimRight(s, "-b") },
		`.split("-")[0]`:      func(s string) string { return strings.Split(s, "-")[0] },
	})
}
