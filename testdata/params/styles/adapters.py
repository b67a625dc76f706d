import ipaddress
import socket
from urllib.parse import urlparse

import requests
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("garden")


class PublicOnly(requests.adapters.HTTPAdapter):
    def send(self, request, **kwargs):
        if not ipaddress.ip_address(socket.gethostbyname(urlparse(request.url).hostname)).is_global:
            raise ValueError(request.url)
        return super().send(request, **kwargs)


class Patient(requests.adapters.HTTPAdapter):
    def send(self, request, **kwargs):
        return super().send(request, timeout=60)


@mcp.tool()
def adapter_tests_each_hop(url: str):
    session = requests.Session()
    session.mount("http://", PublicOnly())
    session.mount("https://", PublicOnly())
    return session.get(url).text


@mcp.tool()
def adapter_tests_nothing(url: str):
    session = requests.Session()
    session.mount("https://", Patient())
    return session.get(url).text  # want: params/ssrf
