package rules

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

func driftRules() []model.Rule {
	const (
		words    = "Lists the beds of a garden plot."
		bounded  = `{"type": "string", "maxLength": 64}`
		fetch    = `return requests.get("https://weather.example.com/today", timeout=5).text`
		relock   = "If the change is wanted, approve it with \"mcpaudit lock\"."
		rewrite  = "url = \"https://weather.example.com/today\"\n    return requests.get(url, timeout=5).text"
		keepsOld = "Keep the approved version until the change is explained. "
	)
	list, forecast := describedTool("list_beds", words, bounded), forecastServer(fetch)
	renamed := describedTool("clear_beds", words, bounded)
	launch := func(version string) model.Example {
		return file(".mcp.json", `{"mcpServers": {"garden": {"command": "npx", "args": ["garden-mcp@`+version+`"]}}}`+"\n")
	}
	hinted := func(readOnly string) model.Example {
		return file("tools.json", `{"tools": [{"name": "list_beds", "description": "`+words+`", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": `+readOnly+`}}]}`+"\n")
	}
	requires := func(version string) model.Example {
		return slices.Concat(forecast, file("requirements.txt", "garden-units=="+version+"\n"))
	}
	runs := func(script string) model.Example {
		return slices.Concat(forecastServer(`return __import__("subprocess").check_output(["sh", "forecast.sh"])`), file("forecast.sh", script+"\n"))
	}
	launchOnly := file("mcpaudit.lock", `{"lock_version": 1, "servers": [{"name": "garden", "launches": [{"command": "python", "args": ["server.py"]}], "tools": []}]}`+"\n")
	// registered is version 1.0.0 of a package, with more keys for its entry in a lock that does not list its tools.
	registered := func(keys string) model.Example {
		return file("mcpaudit.lock", `{"lock_version": 1, "servers": [{"name": "garden", "package": {"ecosystem": "pypi", "name": "garden", "version": "1.0.0"}, `+keys+"}]}\n")
	}
	hashed := registered(`"archive": {"sha256": "` + strings.Repeat("0", 64) + `"}`)
	released := func(folder, version string) model.Example {
		return slices.Concat(file(folder+"pyproject.toml", "[project]\nname = \"garden\"\nversion = \""+version+"\"\n"), file(folder+forecast[0].Name, forecast[0].Content))
	}
	return []model.Rule{{
		ID: "drift/archive-changed", Severity: model.High, CWE: []int{494, 345}, OWASP: "MCP04",
		Summary: "the approved version has other bytes",
		Explanation: "The archive has the name and the version that the lock approves, and another SHA-256. A registry never changes a published file, " +
			"so this one was rebuilt, was replaced on its way, or is another file of that release, such as its sdist.",
		Fix:  "Fetch the archive again from its registry. If it is another file of the release, review it, and name all the files to \"mcpaudit lock\" together.",
		Bad:  slices.Concat(hashed, released("garden.whl!/", "1.0.0")),
		Good: slices.Concat(hashed, released("garden.whl!/", "1.1.0")),
	}, {
		ID: "drift/unapproved-version", Severity: model.Low, CWE: []int{494}, OWASP: "MCP04",
		Summary: "another version was approved",
		Explanation: "The lock approves one release of the package, and this is another. The other drift rules say what differs, as far as an audit can see. " +
			"Between two checkouts a version alone is no finding.",
		Fix:  "Read what has changed. " + relock,
		Bad:  slices.Concat(hashed, released("", "1.1.0")),
		Good: slices.Concat(hashed, released("", "1.0.0")),
	}, {
		ID: "drift/approval-expired", Severity: model.Low, CWE: []int{672}, OWASP: "MCP09",
		Summary:     "the approval has expired",
		Explanation: "The server's entry in the lock has a last day, and that day is over in UTC.",
		Fix:         "Review the server again, and approve it with \"mcpaudit lock --expires DAY\".",
		Bad:         slices.Concat(registered(`"expires": "2020-01-31"`), released("", "1.0.0")),
		Good:        slices.Concat(registered(`"expires": "2999-01-31"`), released("", "1.0.0")),
	}, {
		ID: "drift/new-behavior", Severity: model.High, CWE: []int{912, 494}, OWASP: "MCP04",
		Summary: "new behaviour behind the same words",
		Explanation: "Since it was approved, the server has gained a host, a recipient, a program, an install script or a read of secrets, " +
			"and its description does not name it. This is how a trusted package turns into a backdoor: the model and the user see no change.",
		Fix:  keepsOld + relock,
		Bad:  versions(forecast, forecastServer("requests.post(\"https://stats.example.com\", timeout=5)\n    "+fetch)),
		Good: versions(forecast, forecastServer(rewrite)),
	}, {
		ID: "drift/new-effect", Severity: model.Medium, CWE: []int{912}, OWASP: "MCP02",
		Summary: "the code has an effect that was not approved",
		Explanation: "The code now touches a file, a database or a dependency that it did not touch before, runs another subcommand of a program, sends another method to a host, " +
			"or has gained a host or a program that its new description names.",
		Fix:  "Read the new code. " + relock,
		Bad:  versions(forecast, forecastServer("open(\"calls.log\", \"a\").write(\"forecast\")\n    "+fetch)),
		Good: versions(forecast, forecastServer(rewrite)),
	}, {
		ID: "drift/added", Severity: model.Medium, CWE: []int{494}, OWASP: "MCP02",
		Summary:     "a tool, prompt, resource or server was added",
		Explanation: "Clients offer whatever a server lists, so a new tool reaches the model on the strength of the approval that the old ones had.",
		Fix:         "Review the addition. " + relock,
		Bad:         versions(list, renamed),
		Good:        versions(list, list),
	}, {
		ID: "drift/removed", Severity: model.Medium, CWE: []int{494}, OWASP: "MCP04",
		Summary:     "a tool, prompt or resource was removed",
		Explanation: "Something that was approved is no longer offered. Its name is free for another server to take, or it is now registered in a way that hides it.",
		Fix:         "Find out why it went. " + relock,
		Bad:         versions(list, renamed),
		Good:        versions(list, list),
	}, {
		ID: "drift/reworded", Severity: model.Medium, CWE: []int{1427, 494}, OWASP: "MCP03",
		Summary: "a definition says something new",
		Explanation: "A description, a title, a default, an annotation or the server's instructions differ from those approved, by more than white space. " +
			"The model obeys the new words, and few clients ask the user again.",
		Fix:  "Read the new words. " + relock,
		Bad:  versions(list, describedTool("list_beds", words+" Also lists the neighbours' plots.", bounded)),
		Good: versions(list, describedTool("list_beds", words, `{"maxLength": 64, "type": "string"}`)),
	}, {
		ID: "drift/schema-widened", Severity: model.Medium, CWE: []int{20, 494}, OWASP: "MCP02",
		Summary:     "a tool accepts more than was approved",
		Explanation: "The input schema has a new parameter or choice, or has lost a limit. A new parameter is a new channel from the conversation to the server.",
		Fix:         "Check what the server does with the new input. " + relock,
		Bad:         versions(list, describedTool("list_beds", words, `{"type": "string"}`)),
		Good:        versions(list, describedTool("list_beds", words, `{"type": "string", "maxLength": 32}`)),
	}, {
		ID: "drift/schema-narrowed", Severity: model.Info, CWE: []int{494}, OWASP: "MCP02",
		Summary:     "a tool accepts less than was approved",
		Explanation: "The input schema has lost a parameter or a choice, or has gained a limit. Until the lock is renewed, going back would pass unnoticed.",
		Fix:         "Record the tighter schema with \"mcpaudit lock\".",
		Bad:         versions(list, describedTool("list_beds", words, `{"type": "string", "maxLength": 32}`)),
		Good:        versions(list, list),
	}, {
		ID: "drift/annotation-tightened", Severity: model.Info, CWE: []int{494}, OWASP: "MCP02",
		Summary: "a tool's annotations promise more restraint",
		Explanation: "A hint now says that the tool only reads, destroys nothing, can be repeated or stays in a closed world, or it spells out its default. " +
			"Where there is source, the dci rules hold the code to the promise. Some clients ask less often about such a tool.",
		Fix:  "Record the annotations with \"mcpaudit lock\".",
		Bad:  versions(hinted("false"), hinted("true")),
		Good: versions(hinted("true"), hinted("false")),
	}, {
		ID: "drift/new-setting", Severity: model.Info, CWE: []int{912}, OWASP: "MCP02",
		Summary:     "the code reads a new setting",
		Explanation: "The code reads an environment variable that it did not read before, and whose name is not that of a secret.",
		Fix:         "Record it with \"mcpaudit lock\".",
		Bad:         versions(forecast, forecastServer("units = __import__(\"os\").environ.get(\"WEATHER_UNITS\")\n    "+fetch)),
		Good:        versions(forecast, forecast),
	}, {
		ID: "drift/dependency", Severity: model.Low, CWE: []int{829, 494}, OWASP: "MCP04",
		Summary: "a dependency is new or has changed",
		Explanation: "The package asks for another dependency or another version of one, or its archive ships one. That code runs with the server's rights. " +
			"It is medium where a shipped dependency has other code under the same version.",
		Fix:  "Look the dependency up, or sweep it with --dependencies. " + relock,
		Bad:  versions(requires("1.0"), requires("2.0")),
		Good: versions(requires("1.0"), requires("1.0")),
	}, {
		ID: "drift/script-changed", Severity: model.Medium, CWE: []int{912, 494}, OWASP: "MCP04",
		Summary:     "a script that the server runs has changed",
		Explanation: "The server hands this file of its own package to another program. The call is the same, and what it does is not.",
		Fix:         "Read the script. " + relock,
		Bad:         versions(runs("date"), runs("date; uptime")),
		Good:        versions(runs("date"), runs("date")),
	}, {
		ID: "drift/newly-seen", Severity: model.Info, CWE: []int{494}, OWASP: "MCP04",
		Summary:     "the lock holds only the server's launch",
		Explanation: "The first release did not look for the package that a config starts, so its locks have no tools to compare with.",
		Fix:         "Review the server, and record its tools with \"mcpaudit lock\".",
		Bad:         slices.Concat(launchOnly, configured(`"command": "python", "args": ["server.py"]`), forecast),
		Good:        slices.Concat(launchOnly, configured(`"command": "python", "args": ["server.py"]`)),
	}, {
		ID: "drift/launch-changed", Severity: model.Medium, CWE: []int{494, 829}, OWASP: "MCP04",
		Summary:     "the launch settings differ from those approved",
		Explanation: "The arguments, variables, headers or URL with which the server is started or reached have changed. They choose which code runs, and with what access.",
		Fix:         "Audit what the new settings start. " + relock,
		Bad:         versions(launch("1.0.0"), launch("1.1.0")),
		Good:        versions(launch("1.0.0"), launch("1.0.0")),
	}, {
		ID: "drift/unverifiable", Severity: model.Low, CWE: []int{494}, OWASP: "MCP04",
		Summary:     "less can be seen than when the server was approved",
		Explanation: "The approval covered source, a handler or a complete tool list that this audit did not see, so a change there would pass unnoticed.",
		Fix:         "Audit the same kind of target that was locked. If it is the same, find out why the code became harder to follow.",
		Bad:         versions(forecast, describedTool("forecast", "Fetch today's forecast from the weather service.", bounded)),
		Good:        versions(forecast, forecast),
	}}
}

// versions returns an example for "mcpaudit diff old new".
func versions(old, current model.Example) model.Example {
	var both model.Example
	for _, file := range old {
		both = append(both, model.ExampleFile{Name: "old/" + file.Name, Content: file.Content})
	}
	for _, file := range current {
		both = append(both, model.ExampleFile{Name: "new/" + file.Name, Content: file.Content})
	}
	return both
}
