"""The only way out of the helpdesk."""

import smtplib
import ssl
from email.message import EmailMessage

from . import settings
from .errors import Refused


def check_recipient(address: str) -> None:
    if address.rpartition("@")[2].lower() not in settings.MAIL_DOMAINS:
        raise Refused("mail may not go to that domain")


def send(to: str, subject: str, body: str) -> None:
    check_recipient(to)
    message = EmailMessage()
    message["From"] = "helpdesk@example.com"
    message["To"] = to
    message["Subject"] = subject
    message.set_content(body)
    with smtplib.SMTP(settings.SMTP_HOST, 587) as smtp:
        smtp.starttls(context=ssl.create_default_context())
        smtp.send_message(message, to_addrs=[to])
