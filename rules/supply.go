package rules

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func supplyRules() []model.Rule {
	starts := func(version string) model.Example {
		return configured(`"command": "npx", "args": ["garden-mcp@` + version + `"]`)
	}
	record := func(id, affected string) model.Example {
		return file("advisories/"+id+".json", `{"id": "`+id+`", "affected": [{
  "package": {"ecosystem": "npm", "name": "garden-mcp"},
  `+affected+`
}]}
`)
	}
	flaw := record("EXAMPLE-1", `"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "1.4.2"}]}]`)
	malware := record("MAL-0000-1", `"versions": ["1.4.1"]`)
	return []model.Rule{{
		ID: "supply/known-flaw", Severity: model.Low, CWE: []int{1395}, OWASP: "MCP04",
		Summary: "the package has a published flaw",
		Explanation: "A record given with --advisories covers this version of the server's package. The finding is low, medium or high as the record grades it, " +
			"and medium where it does not. Where the version is not known it is at most medium.",
		Fix:  "Read the advisory, and use a version that it does not cover.",
		Bad:  slices.Concat(starts("1.4.1"), flaw),
		Good: slices.Concat(starts("1.4.2"), flaw),
	}, {
		ID: "supply/malware", Severity: model.Critical, CWE: []int{506}, OWASP: "MCP04",
		Summary:     "the package has been reported as malware",
		Explanation: "A record given with --advisories reports this version of the server's package as malicious.",
		Fix:         "Remove it. If it was ever started, rotate every secret that the machine holds.",
		Bad:         slices.Concat(starts("1.4.1"), malware),
		Good:        slices.Concat(starts("1.4.2"), malware),
	}}
}
