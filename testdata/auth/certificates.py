import os
import ssl
import httpx
import requests
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")
client = httpx.AsyncClient(verify=False)  # want: auth/unverified-tls
httpx.Client(verify=os.getenv("VERIFY", "true") == "true")
httpx.Client(verify=os.getenv("VERIFY", "false") == "true")  # want: auth/unverified-tls
session = requests.Session()
session.verify = False  # want: auth/unverified-tls
context = ssl.create_default_context()
if os.getenv("INSECURE"):
    context.verify_mode = ssl.CERT_NONE  # want: auth/insecure-switch


@mcp.tool()
def forecast():
    requests.get("https://127.0.0.1:27124/", verify=False)
    requests.post("https://weather.example.com/", json={"verify": False})
    return requests.get("https://weather.example.com/", verify=False).text  # want: auth/unverified-tls
