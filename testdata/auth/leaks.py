import logging
import os
import httpx
from fastmcp import FastMCP
from fastmcp.server.dependencies import get_access_token, get_http_request

mcp = FastMCP("garden")
KEY = os.environ["WEATHER_API_KEY"]
PASSWORD = "Tr0wel-and-r4ke"  # want: auth/literal-credential
AGAIN = {"password": "Tr0wel-and-r4ke"}
HEADER = {"api_key": "your-api-key-goes-here"}
FORMAT = "must look like vault://:key_1234@vault.garden.net/env"
logging.info(f"key {KEY}")  # want: auth/logged-credential
logging.info("key %s..., %d long", KEY[:4], len(KEY))
logging.info("tags %s, files %s", os.getenv("FUNCTION_TAG_KEY"), os.getenv("DB_SSL_KEY"))
address = f"db:garden?key={KEY}" if os.getenv("HOSTED") else "garden.db"
if not address.startswith("db:"):
    logging.info(f"opening {address}")


class Settings:
    def __init__(self):
        self.key = KEY

    def __repr__(self):
        return "Settings(...)"


logging.info(f"loaded {Settings()}, with a key that ends in {KEY[-4:]}")


@mcp.tool
def forecast():
    caller = get_access_token()
    logging.info("for %s", caller.client_id)
    logging.debug("with %s", caller.token)  # want: auth/logged-credential
    httpx.get(f"https://weather.example.com/?appid={KEY}")  # want: auth/credential-in-url
    httpx.get("https://weather.example.com/", params={"user": caller.client_id}, headers={"X-Key": KEY})
    httpx.post("https://id.example.com/token", data={"subject_token": caller.token})


@mcp.tool
def relay():
    header = get_http_request().headers.get("authorization")
    with httpx.Client(headers={"Authorization": header}) as client:
        client.get("https://seeds.example.com/")  # want: auth/token-passthrough
        client.get("https://seeds.example.com/more")
DEMO_PASSWORD = "Sp4de-and-h0e-x"
