import ipaddress
import json
import os
import re
import shlex
import socket
from urllib.parse import urlparse


def quote(text):
    return shlex.quote(text)


def literal(text):
    return json.dumps(text)


def require_revision(ref):
    if ref.startswith("-"):
        raise ValueError(ref)


def inside(root, name):
    full = os.path.realpath(os.path.join(root, name))
    if not full.startswith(root + os.sep):
        raise ValueError(name)
    return full


def require_public(url):
    if not ipaddress.ip_address(socket.gethostbyname(urlparse(url).hostname)).is_global:
        raise ValueError(url)


def is_identifier(name):
    return re.fullmatch(r"[a-z_]+", name) is not None


def require_planner(name):
    if name not in ("beds", "rows"):
        raise ValueError(name)
    return name
