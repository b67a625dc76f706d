import ipaddress
import os
import re
import socket
from urllib.parse import urlparse


def quote(text):
    return '"' + text.replace('"', '\\"') + '"'


def literal(text):
    return f"'{text}'"


def require_revision(ref):
    if ";" in ref:
        raise ValueError(ref)


def inside(root, name):
    full = os.path.realpath(os.path.join(root, name))
    if not full.startswith(root):
        raise ValueError(name)
    return full


def require_public(url):
    if not ipaddress.ip_address(socket.gethostbyname(urlparse(url).hostname)).is_global:
        raise ValueError(url)


def is_identifier(name):
    return re.match(r"[a-z_]+", name) is not None
