"""What surrounds every tool call."""

import functools
import logging
import time
from collections import defaultdict, deque

from mcp.server.fastmcp.exceptions import ToolError

from . import settings
from .errors import Refused
from .identity import current_caller

log = logging.getLogger("helpdesk")
trail = logging.getLogger("helpdesk.trail")
recent: dict[str, deque[float]] = defaultdict(deque)


def admit(subject: str) -> None:
    now = time.monotonic()
    calls = recent[subject]
    while calls and now - calls[0] > 60:
        calls.popleft()
    if len(calls) >= settings.CALLS_PER_MINUTE:
        raise Refused("slow down, and try again in a minute")
    calls.append(now)


def guarded(tool):
    @functools.wraps(tool)
    def wrapper(*args, **kwargs):
        try:
            caller = current_caller()
            admit(caller.subject)
            trail.info("%s of %s calls %s", caller.subject, caller.tenant, tool.__name__)
            return tool(*args, **kwargs)
        except Refused as refusal:
            raise ToolError(str(refusal)) from None
        except Exception:
            log.exception("a tool failed")
            raise ToolError("internal error") from None

    return wrapper
