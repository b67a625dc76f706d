package rules

import "github.com/mcpaudit/mcpaudit/internal/model"

// paramsLesserRules are the flaws that give a caller less than a shell, a file or a query of its own.
func paramsLesserRules() []model.Rule {
	const (
		removed = "Delete one seed order at the shop."
		bearer  = `headers={"Authorization": os.environ["SHOP_TOKEN"]}).text`
		saved   = "Write an empty planting plan file."
		inside  = "\n    if not path.startswith(\"/srv/plans/\"):\n        raise ValueError(value)\n    return str(open(path, \"w\").write(\"\"))"
		dropped = "Remove one bed from the plan file."
		plan    = "plan = Path(\"/srv/plan.txt\")\n    "
		queried = "Run a read-only SQL query."
		tested  = "if not value.upper().startswith(\"SELECT\"):\n        raise ValueError(value)\n    "
		found   = "Find the plot of one owner in the database."
		read    = "Give the text of an XML document."
	)
	return []model.Rule{{
		ID: "params/endpoint-traversal", Severity: model.Info, CWE: []int{23, 441}, OWASP: "MCP05", Pooled: true,
		Summary: "an argument can lead a request to another endpoint",
		Explanation: "The caller's text stands unencoded in the path of a request that carries the server's credential. With \"../\" it reaches " +
			"whatever else that credential allows. It is low where the request changes something or leaves a part of the path that the operator has set.",
		Fix:  "Percent-encode the value, slashes included, or test it against the form of an id.",
		Bad:  handlerExample("import os, httpx", removed, `return httpx.delete(f"https://example.com/orders/{value}", `+bearer),
		Good: handlerExample("import os, httpx", removed, `return httpx.delete(f"https://example.com/orders/{int(value)}", `+bearer),
	}, {
		ID: "params/followed-link", Severity: model.Info, CWE: []int{59}, OWASP: "MCP05", Pooled: true,
		Summary: "a path is confined as text, and links are followed",
		Explanation: "The test is sound for the text of the path, but a symbolic link inside the folder leads out of it. A cloned repository " +
			"or an unpacked archive can bring one. It is low where the tool writes or deletes.",
		Fix:  "Resolve the links in the path before you test it.",
		Bad:  handlerExample("import os", saved, "path = os.path.abspath(value)"+inside),
		Good: handlerExample("import os", saved, "path = os.path.realpath(value)"+inside),
	}, {
		ID: "params/pattern-injection", Severity: model.Info, CWE: []int{625, 1333}, OWASP: "MCP05", Pooled: true,
		Summary: "an argument is spliced into a regular expression",
		Explanation: "A value that is meant as plain text becomes part of a pattern, so it can match anything or take very long to fail. " +
			"It is low where the tool rewrites a file.",
		Fix:  "Escape the value before it goes into the pattern.",
		Bad:  handlerExample("import re\nfrom pathlib import Path", dropped, plan+`return str(plan.write_text(re.sub(f"bed {value};", "", plan.read_text())))`),
		Good: handlerExample("import re\nfrom pathlib import Path", dropped, plan+`return str(plan.write_text(re.sub(f"bed {re.escape(value)};", "", plan.read_text())))`),
	}, {
		ID: "params/weak-read-only", Severity: model.Medium, CWE: []int{184, 89}, OWASP: "MCP02", Pooled: true,
		Summary: "a read-only promise rests on a test of the query's words",
		Explanation: "The tool says that it only reads, so clients may run it unasked. It tests how the query starts, or looks for forbidden words, " +
			"and a second statement, a function or SELECT INTO gets past that.",
		Fix:  "Have the database refuse changes, by a read-only transaction or account.",
		Bad:  handlerExample("import psycopg", queried, tested+`return str(psycopg.connect().execute(value).fetchall())`),
		Good: handlerExample("import psycopg", queried, tested+`return str(psycopg.connect(options="-c default_transaction_read_only=on").execute(value).fetchall())`),
	}, {
		ID: "params/operator-injection", Severity: model.Medium, CWE: []int{943}, OWASP: "MCP05",
		Summary:     "an argument can be an operator in a document store's filter",
		Explanation: "The filter expects a plain value, and the caller can send an object such as {\"$ne\": null}, which matches every document.",
		Fix:         "Make sure that the value is a string or a number, or put it under `$eq`.",
		Bad:         handlerExample("import json, pymongo", found, `return str(pymongo.MongoClient().garden.plots.find_one({"owner": json.loads(value)}))`),
		Good:        handlerExample("import pymongo", found, `return str(pymongo.MongoClient().garden.plots.find_one({"owner": value}))`),
	}, {
		ID: "params/xml-entities", Severity: model.Medium, CWE: []int{611}, OWASP: "MCP05",
		Summary:     "an argument is parsed as XML with external entities",
		Explanation: "The parser is told to resolve entities, so the caller's document can have it read a local file or make a request.",
		Fix:         "Leave the resolving of entities off.",
		Bad:         handlerExample("from lxml import etree", read, `return etree.fromstring(value, etree.XMLParser(resolve_entities=True)).text`),
		Good:        handlerExample("from lxml import etree", read, `return etree.fromstring(value, etree.XMLParser(resolve_entities=False)).text`),
	}}
}
