package snippet

import (
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// holes puts a hole where a case has "…".
func holes(text string) string { return strings.ReplaceAll(text, "…", model.HoleMark) }

func check[T comparable](t *testing.T, f func(string) T, cases map[string]T) {
	t.Helper()
	for text, want := range cases {
		if got := f(holes(text)); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestHost(t *testing.T) {
	check(t, Host, map[string]string{
		"https://me:pw@API.example.com:8443/a?b": "api.example.com",
		"example.com:25":                         "example.com",
		"http://[2001:db8::1]/a":                 "[2001:db8::1]",
		"https://….example.com/a":                "*.example.com",
		"https://example.com…":                   "example.com",
		"https://example.…":                      "",
		"https://…/a":                            "",
		"/a/b":                                   "",
	})
}

func TestProgram(t *testing.T) {
	check(t, Program, map[string]string{"LANG=C /usr/bin/du -s": "du", `"C:\bin\git.exe" log`: "git.exe", "…/git log": "git", "… log": "", "": ""})
}

func TestScript(t *testing.T) {
	type script struct {
		index   int
		isShell bool
	}
	check(t, func(line string) script {
		index, isShell := Script(strings.Split(line, ","))
		return script{index, isShell}
	}, map[string]script{
		"/bin/bash,-l,-c,…":        {3, true},
		"docker,exec,box,sh,-c,…":  {5, true},
		"python3.12,-c,…":          {2, false},
		"PowerShell.exe,-Command,": {2, true},
		"ssh,example.com,du …":     {2, true},
		"ssh,example.com,…":        {},
		"python,plan.py,-c,…":      {},
		"grep,-e,…":                {},
		"sh,-c":                    {},
	})
}

func TestRunsFile(t *testing.T) {
	check(t, func(line string) [3]bool {
		runs, isShell, isInterpreter := RunsFile(line, "/tmp/job")
		return [3]bool{runs, isShell, isInterpreter}
	}, map[string][3]bool{
		"bash -e /tmp/job": {true, true, false}, `deno run "/tmp/job"`: {true, false, true}, "… /tmp/job": {true, false, false},
		"python3 plan.py /tmp/job": {}, "cat /tmp/job": {}, "": {},
	})
}

func TestTakesValue(t *testing.T) {
	check(t, TakesValue, map[string]bool{
		"-m": true, "--author": true, "--sha256": true,
		"--oneline": false, "--no-merges": false, "--depth=1": false, "-U3": false, "-…": false, "-": false, "log": false, "": false,
	})
}

func TestOpenQuote(t *testing.T) {
	check(t, OpenQuote, map[string]string{
		`echo "a`: `"`, `echo "a" 'b`: "'", "SELECT `": "`", `say "it's `: `"`, `say "a\"`: `"`,
		`echo 'a' `: "", "// it's a note\nshow(": "", `du -- '`: "'",
	})
}

func TestQueries(t *testing.T) {
	check(t, Verb, map[string]string{"  /* a */ select 1": "SELECT", "-- drop\nUpdate t": "UPDATE", "… FROM t": "", "hello": ""})
	check(t, Writes, map[string]bool{"DELETE FROM t": true, "WITH a AS (DELETE FROM t) SELECT 1": true, "WITH a AS (SELECT 1) SELECT 1": false, "…": false})
	check(t, ReadsCatalogue, map[string]bool{"SELECT 1 FROM information_schema.tables": true, "SHOW TABLES LIKE ?": true, "SELECT 1 FROM plants": false})
	check(t, IsQuery, map[string]bool{
		"SELECT * FROM …": true, "select a from t where b = …": true,
		"Select a bed from the list": false, "Update failed for …": false, "": false,
	})
}
