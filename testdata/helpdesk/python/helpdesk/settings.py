"""What the operator sets."""

import os
from pathlib import Path

ISSUER = os.environ["HELPDESK_ISSUER"]
PUBLIC_URL = os.environ["HELPDESK_PUBLIC_URL"]
PUBLIC_HOST = os.environ["HELPDESK_PUBLIC_HOST"]
DATABASE_URL = os.environ["HELPDESK_DATABASE_URL"]
SMTP_HOST = os.getenv("HELPDESK_SMTP_HOST", "localhost")
BIND_HOST = os.getenv("HELPDESK_BIND_HOST", "0.0.0.0")
ARTICLES = Path(os.getenv("HELPDESK_ARTICLES", "/srv/helpdesk/articles"))
MAIL_DOMAINS = frozenset(os.getenv("HELPDESK_MAIL_DOMAINS", "example.com").split(","))

MAX_PAGE = 100
CALLS_PER_MINUTE = 60
