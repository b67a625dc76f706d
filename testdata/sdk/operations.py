# Runs on: fastmcp-3 fastmcp-4
try:
    import httpx2 as httpx
except ImportError:
    import httpx
from fastmcp import FastMCP

DONE = {"200": {"description": "Done."}}
ROW = {"name": "row", "in": "path", "required": True, "description": "The row's number.", "schema": {"type": "integer"}}
BODY = {"required": True, "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Plot"}}}}
API = {
    "openapi": "3.0.3",
    "info": {"title": "Plots", "version": "1"},
    "paths": {
        "/plots": {"post": {"operationId": "add-plot__v1", "description": "Adds a plot.", "requestBody": BODY, "responses": DONE}},
        "/rows/{row}": {"parameters": [ROW], "get": {"summary": "Show a row", "responses": DONE}, "delete": {"responses": DONE}},
    },
    "components": {"schemas": {"Plot": {"type": "object", "required": ["crop"], "properties": {"crop": {"type": "string", "description": "What grows."}}}}},
}

FastMCP.from_openapi(API, httpx.AsyncClient(base_url="https://plots.example.com")).run()
