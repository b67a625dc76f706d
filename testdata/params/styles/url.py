import argparse
import ipaddress
import os
import socket
import urllib.request
from urllib.parse import quote, urljoin, urlparse

import aiohttp
import httpx
import requests
from mcp.server.fastmcp import FastMCP
from pydantic import HttpUrl

mcp = FastMCP("garden")
API = os.environ["API"]
HOSTS = {"example.com", "example.org"}
BLOCKED = [ipaddress.ip_network(n) for n in ("10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16")]
cache = {}


@mcp.tool()
def whole(url: HttpUrl):
    return requests.get(str(url)).text  # want: params/ssrf (chooses the host)


@mcp.tool()
async def session(url: str):
    async with aiohttp.ClientSession() as s, s.get(url) as reply:  # want: params/ssrf
        return await reply.text()


@mcp.tool()
def request_object(url: str):
    return urllib.request.urlopen(urllib.request.Request(url, headers={})).read()  # want: params/ssrf


@mcp.tool()
def in_the_path(seed: str):
    return httpx.get(f"https://example.com/seeds/{seed}?q={quote(seed)}").text + httpx.get(f"{API}/{seed}").text


@mcp.tool()
def in_the_host(region: str):
    return httpx.get(f"https://{region}.example.com/seeds").text  # want: params/ssrf (spliced into the host)


@mcp.tool()
def after_the_host(path: str):
    return httpx.get("https://example.com" + path).text  # want: params/ssrf


@mcp.tool()
def joined(path: str):
    return httpx.get(urljoin("https://example.com/", path)).text  # want: params/ssrf


@mcp.tool()
def cached(url: str):
    if url in cache:
        return cache[url]
    cache[url] = httpx.get(url).text  # want: params/ssrf
    return cache[url]


@mcp.tool()
def scheme(url: str):
    if not url.startswith(("http://", "https://")):
        raise ValueError(url)
    return httpx.get(url).text  # want: params/ssrf (only the scheme)


@mcp.tool()
def listed_host(url: str):
    if urlparse(url).hostname not in HOSTS:
        raise ValueError(url)
    return requests.get(url).text


@mcp.tool()
def listed_domain(url: str):
    host = (urlparse(url).hostname or "").lower()
    if not any(host == d or host.endswith("." + d) for d in HOSTS):
        raise ValueError(url)
    return requests.get(url).text


@mcp.tool()
def loose_suffix(url: str):
    if not urlparse(url).netloc.endswith("example.com"):
        raise ValueError(url)
    return requests.get(url).text  # want: params/ssrf


@mcp.tool()
def substring(url: str):
    if "example.com" not in url:
        raise ValueError(url)
    return requests.get(url).text  # want: params/ssrf


@mcp.tool()
def prefix(url: str):
    if not url.startswith("https://example.com"):
        raise ValueError(url)
    return requests.get(url).text  # want: params/ssrf (no slash)


@mcp.tool()
def prefix_with_slash(url: str):
    if not url.startswith(f"{API}/"):
        raise ValueError(url)
    return requests.get(url).text


@mcp.tool()
def denied_names(url: str):
    if urlparse(url).hostname in ("localhost", "127.0.0.1"):
        raise ValueError(url)
    return httpx.get(url).text  # want: params/ssrf (tested as text)


@mcp.tool()
def literal_addresses(url: str):
    try:
        if ipaddress.ip_address(urlparse(url).hostname).is_private:
            return "refused"
    except ValueError:
        pass
    return httpx.get(url).text  # want: params/ssrf (tested as text)


def require_public(url):
    parsed = urlparse(url)
    if parsed.scheme not in ("http", "https") or not parsed.hostname:
        raise ValueError(url)
    try:
        found = socket.getaddrinfo(parsed.hostname, parsed.port or 443)
    except socket.gaierror as error:
        raise ValueError(url) from error
    for _family, _type, _proto, _name, address in found:
        ip = ipaddress.ip_address(address[0].split("%")[0])
        if getattr(ip, "ipv4_mapped", None):
            ip = ip.ipv4_mapped
        if not ip.is_global or ip.is_multicast:
            raise ValueError(url)


@mcp.tool()
def resolved(url: str):
    require_public(url)
    return requests.get(url, allow_redirects=False).text


@mcp.tool()
def resolved_then_redirected(url: str):
    require_public(url)
    return requests.get(url).text  # want: params/ssrf (redirects are then followed)


@mcp.tool()
def each_hop(url: str):
    for _ in range(5):
        require_public(url)
        reply = httpx.get(url)
        if not reply.is_redirect:
            return reply.text
        url = urljoin(url, reply.headers["location"])


@mcp.tool()
def hook(url: str):
    with httpx.Client(follow_redirects=True, event_hooks={"request": [lambda r: require_public(str(r.url))]}) as client:
        return client.get(url).text


def is_internal(host):
    try:
        addresses = [ipaddress.ip_address(host)]
    except ValueError:
        addresses = {ipaddress.ip_address(info[4][0]) for info in socket.getaddrinfo(host, None)}
    return any(address in network for address in addresses for network in BLOCKED)


@mcp.tool()
def networks(url: str):
    if is_internal(urlparse(url).hostname):
        return "refused"
    return httpx.get(url).text


@mcp.tool()
def unresolvable_passes(url: str):
    try:
        address = socket.gethostbyname(urlparse(url).hostname)
    except socket.gaierror:
        address = None
    if address and ipaddress.ip_address(address).is_private:
        return "refused"
    return httpx.get(url).text


@mcp.tool()
def operator_may_allow(url: str):
    if os.getenv("ALLOW_PRIVATE", "").lower() not in ("1", "true"):
        require_public(url)
    return httpx.get(url).text


@mcp.tool()
def operator_must_enable(url: str):
    if os.getenv("HARDEN") == "1":
        require_public(url)
    return httpx.get(url).text  # want: params/ssrf (off until)


@mcp.tool()
def only_some_ranges(url: str):
    ip = ipaddress.ip_address(socket.gethostbyname(urlparse(url).hostname))
    if ip.is_loopback or ip.is_multicast:
        raise ValueError(url)
    return httpx.get(url).text  # want: params/ssrf (some addresses)


def blocked_because(ip):
    if ip.is_loopback:
        return "loopback"
    return "private" if ip.is_private else None


def require_allowed(url, allow_private):
    host = urlparse(url).hostname
    try:
        literal = ipaddress.ip_address(host)
    except ValueError:
        literal = None
    if literal is not None:
        if blocked_because(literal) and not allow_private:
            raise ValueError(url)
        return
    if allow_private or host.endswith(".example.com"):
        return
    for info in socket.getaddrinfo(host, None):
        if blocked_because(ipaddress.ip_address(info[4][0])):
            raise ValueError(url)


@mcp.tool()
def many_ways_through(url: str):
    require_allowed(url, argparse.ArgumentParser().parse_args().allow_private)
    return httpx.get(url).text


class Guarded(httpx.HTTPTransport):
    def handle_request(self, request):
        require_public(str(request.url))
        return super().handle_request(request)


class Counting(httpx.HTTPTransport):
    def handle_request(self, request):
        print(request.url)
        return super().handle_request(request)


@mcp.tool()
def guarded_transport(url: str):
    return httpx.Client(transport=Guarded(), follow_redirects=True).get(url).text


@mcp.tool()
def other_transport(url: str):
    return httpx.Client(transport=Counting()).get(url).text  # want: params/ssrf


@mcp.tool()
def first_segment(team: str):
    return httpx.Client(base_url=API).get(f"/{team}/seeds").text


@mcp.tool()
def method_by_name(url: str, method: str):
    return getattr(requests, method.lower())(url).text  # want: params/ssrf
