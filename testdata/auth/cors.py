from mcp.server.fastmcp import FastMCP
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware

app = FastMCP("garden").streamable_http_app()
Starlette(middleware=[Middleware(CORSMiddleware, allow_origins=["*"], allow_credentials=True)])  # want: auth/permissive-cors
CORSMiddleware(app, allow_origin_regex=".*", allow_credentials=True)  # want: auth/permissive-cors
app.add_middleware(CORSMiddleware, allow_origins=["*"])
app.add_middleware(CORSMiddleware, allow_origins=["https://garden.example.com"], allow_credentials=True)
