"""The knowledge base, which all tenants share."""

from . import settings
from .errors import Refused


def read(name: str) -> str:
    root = settings.ARTICLES.resolve()
    path = (root / name).resolve()
    if not path.is_relative_to(root):
        raise Refused("no such article")
    return path.read_text(encoding="utf-8")
