package rules

import "github.com/mcpaudit/mcpaudit/internal/model"

// handlerExample is a Python server of one tool, whose parameter is called value.
func handlerExample(imports, description, body string) model.Example {
	return file("server.py", imports+"\nfrom mcp.server.fastmcp import FastMCP\n\nmcp = FastMCP(\"garden\")\n\n\n@mcp.tool()\n"+
		"def handle(value: str) -> str:\n    \"\"\""+description+"\"\"\"\n    "+body+"\n")
}

func paramsRules() []model.Rule {
	const (
		sized    = "Run du to report the size of a folder."
		read     = "Read a planting plan file."
		confined = "path = (Path(\"/srv/plans\") / value).resolve()\n    if not path.is_relative_to(\"/srv/plans\"):\n" +
			"        raise ValueError(value)\n    return path.read_text()"
		counted = "Count the plants of a kind in the database."
	)
	noShell := handlerExample("import subprocess", sized, `return subprocess.check_output(["du", "--", value], text=True)`)
	inside := handlerExample("from pathlib import Path", read, confined)
	bound := handlerExample("import sqlite3", counted,
		`return str(sqlite3.connect("g.db").execute("SELECT count(*) FROM plants WHERE kind = ?", (value,)).fetchone())`)
	return []model.Rule{{
		ID: "params/command-injection", Severity: model.High, CWE: []int{78}, OWASP: "MCP05",
		Summary: "an argument reaches a shell command",
		Explanation: "Text from the caller becomes part of a command line that a shell reads, or chooses the program. " +
			"Whoever can steer the model, for instance through a page that it reads, can run any command as the server's user.",
		Fix:  "Start a fixed program with a list of arguments and no shell.",
		Bad:  handlerExample("import os", sized, `return os.popen(f"du -sh {value}").read()`),
		Good: noShell,
	}, {
		ID: "params/argument-injection", Severity: model.Medium, CWE: []int{88}, OWASP: "MCP05",
		Summary: "an argument can be read as a program's option",
		Explanation: "No command can be added, but the caller's text starts a word of the command line. A leading dash makes it an " +
			"option, and many programs have options that write files or run commands.",
		Fix:  "Put `--` before the value, or refuse one that starts with a dash.",
		Bad:  handlerExample("import subprocess", sized, `return subprocess.check_output(["du", value], text=True)`),
		Good: noShell,
	}, {
		ID: "params/path-traversal", Severity: model.High, CWE: []int{22}, OWASP: "MCP05",
		Summary: "an argument can lead a path out of its folder",
		Explanation: "The code puts the caller's text under a base folder, or tests that it lies in one, but \"..\" or an " +
			"absolute path still gets out. The caller reaches files that the tool was meant to keep from it.",
		Fix:  "Resolve the path first, then test that it lies inside the folder, separator included.",
		Bad:  handlerExample("from pathlib import Path", read, `return (Path("/srv/plans") / value).read_text()`),
		Good: inside,
	}, {
		ID: "params/unconfined-path", Severity: model.Medium, CWE: []int{22, 73}, OWASP: "MCP05", Pooled: true,
		Summary: "an argument can name any path",
		Explanation: "The caller chooses a whole path, and nothing keeps it inside a folder. That may be the tool's purpose, " +
			"but it gives the model every file that the server's user has, keys and start-up files included.",
		Fix:  "Confine paths to a root that the operator supplies.",
		Bad:  handlerExample("from pathlib import Path", read, `return Path(value).read_text()`),
		Good: inside,
	}, {
		ID: "params/optional-root", Severity: model.Low, CWE: []int{1188}, OWASP: "MCP02", Pooled: true,
		Summary:     "paths are confined only if the operator gives a root",
		Explanation: "The confinement is sound, but it is skipped when no root is configured. Started with its defaults, the server takes any path.",
		Fix:         "Configure the root when you connect the server. Its authors can refuse to start without one.",
		Bad: handlerExample("import os\nfrom pathlib import Path", read, "root, path = os.getenv(\"PLANS\"), Path(value).resolve()\n"+
			"    if root and not path.is_relative_to(root):\n        raise ValueError(value)\n    return path.read_text()"),
		Good: inside,
	}, {
		ID: "params/ssrf", Severity: model.Medium, CWE: []int{918}, OWASP: "MCP05", Pooled: true,
		Summary: "an argument chooses the host of a request",
		Explanation: "The server makes a request to whatever host the caller names. From where it runs, that can be a service " +
			"on the local network or a cloud's metadata address. An argument in the path or query of a fixed host is not reported.",
		Fix:  "Allow only known hosts, or resolve the name and refuse private addresses, again after each redirect.",
		Bad:  handlerExample("import requests", "Fetch a seed catalogue.", `return requests.get(value).text`),
		Good: handlerExample("import requests", "Fetch a seed catalogue.", `return requests.get(f"https://example.com/seeds/{value}").text`),
	}, {
		ID: "params/sql-injection", Severity: model.High, CWE: []int{89}, OWASP: "MCP05",
		Summary: "an argument is spliced into a query",
		Explanation: "Text from the caller becomes part of a fixed query, so it can change what the query reads or does. " +
			"Text that reads as a query is reported even where it goes to a client that mcpaudit does not know.",
		Fix: "Bind values as parameters, and take the names of tables and columns from a fixed list.",
		Bad: handlerExample("import sqlite3", counted,
			`return str(sqlite3.connect("g.db").execute(f"SELECT count(*) FROM plants WHERE kind = '{value}'").fetchone())`),
		Good: bound,
	}, {
		ID: "params/open-sql", Severity: model.Low, CWE: []int{749}, OWASP: "MCP02", Pooled: true,
		Summary:     "a tool runs the caller's query, and says so",
		Explanation: "This is a feature and no flaw, but the model can do whatever the server's database account can.",
		Fix:         "Give the server an account with only the rights that the agent should have.",
		Bad:         handlerExample("import sqlite3", "Run an SQL query.", `return str(sqlite3.connect("g.db").execute(value).fetchall())`),
		Good:        bound,
	}, {
		ID: "params/open-execution", Severity: model.Medium, CWE: []int{749}, OWASP: "MCP05", Pooled: true,
		Summary: "a tool runs the caller's command or code, and says so",
		Explanation: "This is a feature and no flaw, but it is the greatest power that a tool can offer. " +
			"The tool's other arguments are not reported, since they add nothing to it.",
		Fix:  "Run the server in a sandbox, and confirm each call of this tool.",
		Bad:  handlerExample("import subprocess", "Run a shell command.", `return subprocess.getoutput(value)`),
		Good: noShell,
	}, {
		ID: "params/code-injection", Severity: model.High, CWE: []int{94, 95}, OWASP: "MCP05",
		Summary: "an argument is run as code",
		Explanation: "Text from the caller reaches eval, an interpreter's command line or a browser page as source, " +
			"in a tool that does not offer to run code.",
		Fix:  "Parse the value as data, or pass it to fixed code as an argument.",
		Bad:  handlerExample("import ast", "Add up a list of weights.", `return str(sum(eval(value)))`),
		Good: handlerExample("import ast", "Add up a list of weights.", `return str(sum(ast.literal_eval(value)))`),
	}, {
		ID: "params/template-injection", Severity: model.High, CWE: []int{1336, 94}, OWASP: "MCP05",
		Summary:     "an argument becomes the source of a template",
		Explanation: "A template's expressions can read the objects around them, and in most engines run code. The caller writes some of this one.",
		Fix:         "Keep the template fixed, and pass the value as one of its variables.",
		Bad:         handlerExample("import jinja2", "Write a label.", `return jinja2.Template("Plant: " + value).render()`),
		Good:        handlerExample("import jinja2", "Write a label.", `return jinja2.Template("Plant: {{ name }}").render(name=value)`),
	}, {
		ID: "params/unsafe-deserialization", Severity: model.High, CWE: []int{502}, OWASP: "MCP05",
		Summary:     "an argument reaches a loader that can run code",
		Explanation: "Formats such as pickle and full YAML name classes to build and functions to call, so loading the caller's data runs the caller's code.",
		Fix:         "Use JSON, or the format's safe loader.",
		Bad:         handlerExample("import yaml", "Check a plan.", `return str(yaml.load(value, Loader=yaml.Loader))`),
		Good:        handlerExample("import yaml", "Check a plan.", `return str(yaml.safe_load(value))`),
	}, {
		ID: "params/archive-extraction", Severity: model.Medium, CWE: []int{22}, OWASP: "MCP05",
		Summary:     "an archive of the caller's choice is extracted unchecked",
		Explanation: "An entry's name can hold \"..\" or be a link, so extracting writes outside the folder that was meant.",
		Fix:         "Extract with a filter, as in `extractall(filter=\"data\")`, or test where each entry would land.",
		Bad:         handlerExample("import tarfile", "Unpack a bundle of plans.", `return str(tarfile.open(value).extractall("/srv/plans"))`),
		Good:        handlerExample("import tarfile", "Unpack a bundle of plans.", `return str(tarfile.open(value).extractall("/srv/plans", filter="data"))`),
	}, {
		ID: "params/module-injection", Severity: model.Medium, CWE: []int{470}, OWASP: "MCP05",
		Summary:     "an argument chooses a module to load",
		Explanation: "Loading a module runs its code, and gives the handler whatever it exports. The caller can pick any that is installed.",
		Fix:         "Look the name up in a fixed table of modules.",
		Bad:         handlerExample("import importlib", "Describe a planner.", `return importlib.import_module(value).NAME`),
		Good: handlerExample("import importlib", "Describe a planner.",
			"if value not in (\"beds\", \"rows\"):\n        raise ValueError(value)\n    return importlib.import_module(value).NAME"),
	}, {
		ID: "params/filter-injection", Severity: model.High, CWE: []int{90, 643}, OWASP: "MCP05",
		Summary:     "an argument is spliced into an LDAP or XPath filter",
		Explanation: "The caller's text can close the filter's term and add its own, so the search returns what it was meant to leave out.",
		Fix:         "Escape the value with the library's function for filters, or bind it as a variable.",
		Bad:         handlerExample("from lxml import etree", "Find a plant.", `return str(etree.parse("p.xml").xpath(f"//plant[@name='{value}']"))`),
		Good:        handlerExample("from lxml import etree", "Find a plant.", `return str(etree.parse("p.xml").xpath("//plant[@name=$n]", n=value))`),
	}}
}
