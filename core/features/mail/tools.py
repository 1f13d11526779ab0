"""Sending an email."""

import re
from collections.abc import Sequence
from contextlib import suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from typing import Annotated

from pydantic import Field

from core.agent.call_keys import as_name
from core.agent.request import Refused
from core.agent.tools import ToolContext, external_tool
from core.base.i18n import N_
from core.base.text import literal, one_line

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_BARE = re.compile(rf"({_ATOM}(?:\.{_ATOM})*)@([\w-]+(?:\.[\w-]+)*)")
_NAMED = re.compile(r"([^<>@]*)<([^<>]*)>")
_MOST_RECIPIENTS = 50
_ENCODED_WORD = re.compile(r"=\?[^?]*\?[bq]\?", re.IGNORECASE)  # It would be decoded, unseen by whoever approved it.


@external_tool(
    "acts",
    labels={"to": N_("To"), "cc": N_("Copy to"), "subject": N_("Subject"), "body": N_("Message")},
    triggers=("email", "e-mail", "send an email to", "write a mail to", "mail this to me"),
    guide="Never guess an address: recall it, or ask. Write the whole message as plain text, in the sender's voice and"
    " with no placeholders. It cannot attach files or read mail. If some recipients were refused, the others have the"
    " email, so do not send it to them again.",
)
def send_email(
    context: ToolContext,
    to: Annotated[list[str], Field(min_length=1, description="email addresses")],
    subject: str,
    body: Annotated[str, Field(description="plain text")],
    cc: list[str] | None = None,
) -> str:
    """Send an email."""
    from core.features.mail import smtp

    assert context.settings.smtp_url
    if len(to) + len(cc or ()) > _MOST_RECIPIENTS:
        raise Refused(f"An email can go to {_MOST_RECIPIENTS} people at most.")
    addressed = [_address(each) for each in to]
    copied = [_address(each) for each in cc or ()]
    message = _compose(context, addressed, copied, subject.strip(), body)
    recipients = list({each.addr_spec.lower(): each.addr_spec for each in addressed + copied}.values())
    with smtp.session(context.settings.smtp_url, context.timeout) as client:
        refused = smtp.deliver(client, message["From"].addresses[0].addr_spec, recipients, message.as_bytes())
    report = f'Sent "{subject.strip()}" to {", ".join(each for each in recipients if each not in refused)}.'
    return f"{report} Not sent to {smtp.listed(refused)}: the mail server refused." if refused else report


def _address(written: str) -> Address:
    named = _NAMED.fullmatch(written.strip())
    name, bare = named.groups() if named else ("", written)
    if len(written) <= 254 and _is_one_line(written) and (parts := _BARE.fullmatch(bare.strip())):
        with suppress(ValueError):
            return Address(name.strip(' "'), parts[1], _in_ascii(parts[2]))
    raise Refused(f'"{literal(one_line(written, 80))}" is not one email address, such as ada@example.org.')


def _in_ascii(domain: str) -> str:
    import idna  # Python's own codec follows an older standard, under which straße.de is strasse.de.

    return domain if domain.isascii() else idna.encode(domain, uts46=True).decode()


def _is_one_line(text: str) -> bool:
    return not re.search(r"[\x00-\x1f\x7f\x85\u2028\u2029]", text) and not _ENCODED_WORD.search(text)


def _compose(
    context: ToolContext, to: Sequence[Address], cc: Sequence[Address], subject: str, body: str
) -> EmailMessage:
    if not _is_one_line(subject):
        raise Refused("The subject must be one line of plain text.")
    if not subject and not body.strip():
        raise Refused("The email has neither a subject nor a body.")
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["From"] = context.settings.email_from
    message["To"] = to
    if cc:
        message["Cc"] = cc
    message["Subject"] = subject
    message["Date"] = context.now.astimezone(context.zone)
    message["Message-ID"] = f"<{as_name(context.key)}@{message['From'].addresses[0].domain}>"
    message.set_content(body.replace("\0", ""))
    return message
