import os
import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from mcp.server.fastmcp import FastMCP

app = FastAPI()
app.mount("/", FastMCP("garden", host="0.0.0.0").streamable_http_app())  # want: auth/no-origin-check


@app.middleware("http")
async def gate(request, call_next):
    expected = os.getenv("GARDEN_TOKEN")
    if not expected:
        return JSONResponse({}, status_code=503)
    if request.headers.get("authorization") != f"Bearer {expected}":
        return JSONResponse({}, status_code=401)
    return await call_next(request)


uvicorn.run(app, host="0.0.0.0")
