package rules

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func policyRules() []model.Rule {
	list := describedTool("list_beds", "Lists the beds of a garden plot.", `{"type": "string", "maxLength": 64}`)
	forecast := forecastServer(`return requests.get("https://weather.example.com/today", timeout=5).text`)
	shell := func(comment string) model.Example {
		return file("server.py", `
import os
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")

@mcp.tool()
def disk_use(folder: str) -> str:
    """Run du to report the size of a folder."""
    return os.popen(f"du -sh {folder}").read()`+comment+"\n")
	}
	const ignoreShell = "ignore:\n  - rule: params/command-injection\n    reason: only operators can connect\n"
	return []model.Rule{{
		ID: "policy/tool-not-allowed", Severity: model.High, CWE: []int{862}, OWASP: "MCP02",
		Summary: "a tool is not on the allowlist",
		Explanation: "With an allowlist, every tool is denied until a reviewer names it. " +
			"A server whose tool list is incomplete cannot pass, because the tools that were not seen could be any.",
		Fix:  "Review the tool and add it to --allowlist or allow_tools, or remove it from the server.",
		Bad:  withPolicy(list, "allow_tools: [show_*]\n"),
		Good: withPolicy(list, "allow_tools: [show_*, list_beds]\n"),
	}, {
		ID: "policy/tool-not-reviewed", Severity: model.Medium, CWE: []int{862}, OWASP: "MCP02",
		Summary: "a tool is not on the advisory allowlist",
		Explanation: "This takes the place of policy/tool-not-allowed under --no-strict or \"strict: false\": " +
			"a tool that the allowlist lacks calls for a review, and does not reject the server.",
		Fix:  "Review the tool and add it to --allowlist or allow_tools.",
		Bad:  withPolicy(list, "strict: false\nallow_tools: [show_*]\n"),
		Good: withPolicy(list, "strict: false\nallow_tools: [show_*, list_beds]\n"),
	}, {
		ID: "policy/tool-denied", Severity: model.High, CWE: []int{862}, OWASP: "MCP02",
		Summary:     "a tool is on the denylist",
		Explanation: "The tool's name matches deny_tools. A denial holds even where the allowlist matches too.",
		Fix:         "Remove the tool from the server, or do not connect the server.",
		Bad:         withPolicy(list, "deny_tools: [list_*]\n"),
		Good:        withPolicy(list, "deny_tools: [delete_*]\n"),
	}, {
		ID: "policy/effect-not-allowed", Severity: model.High, CWE: []int{250}, OWASP: "MCP02",
		Summary: "the code has an effect that the policy does not allow",
		Explanation: "allow_effects names all that the server's code may do, in handlers, at start-up and on installation, " +
			"whether or not a description discloses it. An argument handed to an unknown dependency is the effect \"opaque\".",
		Fix:  "Remove the call, or review it and add its kind to allow_effects.",
		Bad:  withPolicy(forecast, "allow_effects: [file-read]\n"),
		Good: withPolicy(forecast, "allow_effects: [file-read, network]\n"),
	}, {
		ID: "policy/host-not-allowed", Severity: model.High, CWE: []int{923}, OWASP: "MCP02",
		Summary:     "the server contacts a host that the policy does not allow",
		Explanation: "allow_hosts names the hosts that the server's code may contact, and those at which a remote server may be reached.",
		Fix:         "Remove the request, or review the host and add it to allow_hosts.",
		Bad:         withPolicy(forecast, "allow_hosts: [maps.example.com]\n"),
		Good:        withPolicy(forecast, "allow_hosts: [\"*.example.com\"]\n"),
	}, {
		ID: "policy/unverifiable", Severity: model.Medium, CWE: []int{1059}, OWASP: "MCP02",
		Summary: "the policy cannot be checked",
		Explanation: "The policy restricts tools, effects or hosts, and the audit could not see enough to tell whether the server keeps to it: " +
			"there is no source, a tool's code was not found, or a host is only known at run time.",
		Fix:  "Supply the source with --source. For a host that is chosen at run time, restrict the network where the server runs.",
		Bad:  withPolicy(list, "allow_hosts: [weather.example.com]\n"),
		Good: withPolicy(forecast, "allow_hosts: [weather.example.com]\n"),
	}, {
		ID: "policy/stale-ignore", Severity: model.Info, CWE: []int{1164}, OWASP: "MCP08",
		Summary: "an ignore has no effect",
		Explanation: "The ignore matches no finding, has expired, or is a comment without a reason or a known rule. " +
			"One that is left behind can hide a later flaw in the same place.",
		Fix:  "Delete the ignore, or correct it.",
		Bad:  withPolicy(list, ignoreShell),
		Good: withPolicy(shell(""), ignoreShell),
	}, {
		ID: "policy/untrusted-settings", Severity: model.Info, CWE: []int{807}, OWASP: "MCP08",
		Summary: "the target's own settings were not obeyed",
		Explanation: "The target holds a .mcpaudit.yml, a mcpaudit.lock or ignore comments. " +
			"They are passed over by default, since a server under review must not be able to silence its review.",
		Fix:  "If the target is your own code, pass --trust-target.",
		Bad:  shell("  # mcpaudit: ignore[params/command-injection] only operators can connect"),
		Good: shell(""),
	}}
}

func withPolicy(example model.Example, policy string) model.Example {
	return slices.Concat(example, file(".mcpaudit.yml", "version: 1\n"+policy))
}

// describedTool returns a saved list whose only tool takes a plot.
func describedTool(name, description, plot string) model.Example {
	return file("tools.json", `{"tools": [{
  "name": "`+name+`",
  "description": "`+description+`",
  "inputSchema": {"type": "object", "properties": {"plot": `+plot+`}}
}]}
`)
}

// forecastServer returns a server whose only tool has the given body.
func forecastServer(body string) model.Example {
	return file("server.py", `
import requests
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")

@mcp.tool()
def forecast() -> str:
    """Fetch today's forecast from the weather service."""
    `+body+"\n")
}
