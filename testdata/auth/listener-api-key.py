import os
import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from mcp.server.fastmcp import FastMCP

app = FastAPI()
app.mount("/", FastMCP("garden", host="0.0.0.0").streamable_http_app())  # want: auth/no-origin-check


@app.middleware("http")
async def gate(request, call_next):
    if request.headers.get("x-api-key") != os.environ["API_KEY"]:
        return JSONResponse({}, status_code=401)
    return await call_next(request)


uvicorn.run(app, host="0.0.0.0")
