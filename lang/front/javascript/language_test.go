package javascript_test

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/testkit/langtest"
)

func TestLanguage(t *testing.T) {
	for _, c := range []struct{ name, top, body, want string }{
		{"an empty list is true", "", "return [] ? 'p' : 'q'", "p"},
		{"a key is an attribute", "", "const o = { v: 'p' }; return o['v']", "p"},
		{"what is absent is undefined", "", "return ({}).v ?? 'p'", "p"},
		{"?? keeps an empty string", "", "return '<' + ('' ?? 'p') + '>'", "<>"},
		{"typeof", "", "return typeof 1 + typeof (() => 1) + typeof null", "numberfunctionobject"},
		{"a promise stands for its value", "const f = async () => 'p'", "return f().then((v) => v + 'q')", "pq"},
		{"call and bind set this", "function f(s) { return this.v + s }", "return f.call({ v: 'p' }, 'q') + f.bind({ v: 'r' })('s')", "pqrs"},
		{"an arrow keeps this", "", "const o = { v: 'p', f() { return (() => this.v)() } }; return o.f()", "p"},
		{"a prototype gives methods", "function P() { this.v = 'p' }\nP.prototype.f = function () { return this.v }", "return new P().f()", "p"},
		{"a base is constructed first", "class P { constructor(v) { this.v = v } } class Q extends P { w = this.v + 'q' }", "return new Q('p').w", "pq"},
		{"a list has a length", "", "return ['p', 'q'].length === 2 ? 'p' : 'q'", "p"},
	} {
		if got := strings.Join(langtest.Results(langtest.JavaScript(t, c.top, c.body)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestConstantTextIsWorkedOut(t *testing.T) {
	langtest.CheckTextOperations(t, langtest.JavaScript, map[string]func(string) string{
		`.toUpperCase()`:       strings.ToUpper,
		`.toLowerCase()`:       strings.ToLower,
		`.trim()`:              strings.TrimSpace,
		` + "a-"`:              func(s string) string { return s + "a-" },
		`.slice(1)`:            func(s string) string { return s[min(1, len(s)):] },
		`.replace("a", "-b")`:  func(s string) string { return strings.Replace(s, "a", "-b", 1) },
		`.replaceAll("b", "")`: func(s string) string { return strings.ReplaceAll(s, "b", "") },
		`.split("-")[0]`:       func(s string) string { return strings.Split(s, "-")[0] },
	})
}
