package mcpaudit_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

// The targets here take a file that the reviewer names through a whole audit,
// since what its reader lets pass is used by later stages.

func FuzzLock(f *testing.F) {
	addStored(f, "approved.lock", "register.lock")
	f.Add(`{"lock_version": 1, "servers": [{"name": "shed", "revision": 2, "instructions": {"definition": "Lends."}, "launches": [{"command": "npx", "args": ["shed"]}],
		"tools": [{"name": "lend", "definition": {"inputSchema": {"properties": {"days": {"enum": [1]}}}, "annotations": {"readOnlyHint": true}}, "digest": "00"}], "findings": ["a/b: lend"]}]}`)
	const target = "testdata/version1/changed/shed"
	fuzzFile(f, "a.lock", func(t *testing.T, path string) {
		t.Helper()
		auditWithoutFault(t, target, mcpaudit.Options{Lock: path})
		renewed, err := mcpaudit.Lock(t.Context(), []string{target}, mcpaudit.Options{Lock: path})
		if err != nil {
			return
		}
		replace(t, path, string(renewed.JSON))
		if _, err := mcpaudit.Lock(t.Context(), []string{target}, mcpaudit.Options{Lock: path}); err != nil {
			t.Fatalf("the renewed lock does not open: %v", err)
		}
	})
}

func FuzzBaseline(f *testing.F) {
	const target = "testdata/version1/changed/shed/tools.json"
	addStored(f, "baseline.json")
	current, err := json.Marshal(audit(f, mcpaudit.Options{Allowlist: []string{}}, target))
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(current))
	fuzzFile(f, "baseline.json", func(t *testing.T, path string) {
		t.Helper()
		auditWithoutFault(t, target, mcpaudit.Options{Baseline: path, Allowlist: []string{}})
	})
}

func FuzzTaughtRows(f *testing.F) {
	addStored(f, "libraries.yml", "policy.yml")
	for _, row := range []string{"kit.* effect=process argv=0,1+", "kit.** gives=path:join-inside target=*", "kit.{send,Client} returns=kit.send()", "kit.Client().* effect=db sql=0.url|url"} {
		f.Add(teaching("python", row))
	}
	target := audittest.Write(f, map[string]string{"s.py": houseServer("Work on a note.",
		"kit.confine(name)\nkit.App().action(work)\nkit.track()\nos.system(kit.send(name, [name], url={'url': name}))\nreturn kit.Client(base_url=name).get(*name, **kit.session().get(name))")})
	fuzzFile(f, "policy.yml", func(t *testing.T, path string) {
		t.Helper()
		auditWithoutFault(t, target, mcpaudit.Options{Config: path})
	})
}

func FuzzAdvisories(f *testing.F) {
	f.Add(`[{"id": "X-1", "aliases": ["MAL-1"], "severity": [{"score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}], "affected": [
		{"package": {"ecosystem": "npm", "name": "shed"}, "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "1.10.0-rc.1"}]}]},
		{"package": {"ecosystem": "PyPI", "name": "shed"}, "versions": ["1.0"], "ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "1!0a1"}, {"last_affected": "2.post1"}]}]}]}]`)
	target := audittest.Write(f, map[string]string{".mcp.json": `{"mcpServers": {"a": {"command": "npx", "args": ["shed@1.9.0"]}, "b": {"command": "uvx", "args": ["shed==1.1"]}}}`})
	fuzzFile(f, "records.json", func(t *testing.T, path string) {
		t.Helper()
		auditWithoutFault(t, target, mcpaudit.Options{Advisories: path})
	})
}

func addStored(f *testing.F, names ...string) {
	f.Helper()
	for _, name := range names {
		data, err := os.ReadFile("testdata/version1/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
}

// fuzzFile checks each input as the content of a file of this name.
func fuzzFile(f *testing.F, name string, check func(t *testing.T, path string)) {
	f.Helper()
	path := filepath.Join(f.TempDir(), name)
	f.Fuzz(func(t *testing.T, content string) {
		replace(t, path, content)
		check(t, path)
	})
}

func replace(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// auditWithoutFault accepts a refusal, but no panic, not even one that became a finding.
func auditWithoutFault(t *testing.T, target string, options mcpaudit.Options) {
	t.Helper()
	report, _ := mcpaudit.Audit(t.Context(), []string{target}, options)
	for _, finding := range report.Findings {
		if finding.Rule == "coverage/analysis-cut-short" && strings.Contains(finding.Message, "mcpaudit failed") {
			t.Fatal(finding.Message)
		}
	}
}
