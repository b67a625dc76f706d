package openapi_test

import (
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/testkit/sourcetest"
)

const api = `{"openapi": "3.0.3", "paths": {"/beds/{bed}": {
  "parameters": [{"$ref": "#/components/parameters/bed"}],
  "put": {"operationId": "set-bed", "summary": "Short.", "description": "Sets a bed.",
    "requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Bed"}}}}}}},
 "components": {
  "parameters": {"bed": {"name": "bed", "in": "path", "required": true, "description": "Which.", "schema": {"type": "integer"}}},
  "schemas": {"Bed": {"type": "object", "properties": {"next": {"$ref": "#/components/schemas/Bed", "description": "Beside it."}}}}}}`

func TestOperationsOfAShippedDocument(t *testing.T) {
	const tool, schema = "set_bed(bed, next) Sets a bed. => network",
		"{type:object properties:{bed:{type:integer description:Which.} next:{description:Beside it. type:object}} required:[bed]}"
	for _, c := range []struct{ file, load, want string }{
		{"api.json", `json.load(open("api.json"))`, tool},
		{"api.yaml", `trim(yaml.safe_load(open("api.yaml")))`, tool + "; gap: the tools come from from_openapi, which makes them at run time"},
	} {
		server := sourcetest.Server(t, c.file, api, "server.py", "import fastmcp, httpx, json, yaml\nfastmcp.FastMCP.from_openapi("+c.load+", httpx.AsyncClient())")
		if got := sourcetest.Outline(server); got != c.want {
			t.Fatalf("%s: got %s", c.file, got)
		}
		if got := sourcetest.Spell(server.Tools[0].InputSchema); got != schema || server.Tools[0].Description.Span.File.Path != c.file {
			t.Errorf("%s: got %s", c.file, got)
		}
	}
}

func FuzzOperations(f *testing.F) {
	f.Add(api)
	f.Add("paths:\n  /a:\n    $ref: '#/paths/~1a'\n    get: &g {parameters: [{name: a, in: query, schema: {allOf: [{$ref: '#'}]}}]}\n    put: *g")
	f.Fuzz(func(t *testing.T, document string) {
		server := sourcetest.Server(t, "api.yaml", document, "server.py", "import fastmcp, yaml\nfastmcp.FastMCP.from_openapi(yaml.safe_load(open('api.yaml')), client)")
		for _, gap := range server.Gaps {
			if gap.Kind == model.GapFault {
				t.Fatal(gap.Reason)
			}
		}
	})
}
