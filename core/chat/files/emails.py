"""The text of a saved email, with that of its attachments."""

import email
import email.policy
from collections.abc import Callable
from email.message import MIMEPart

from core.base.text import decode
from core.chat.files import html
from core.chat.files.errors import Unreadable

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_MOST_ATTACHMENTS = 5


def text_of(data: bytes, read_attachment: Callable[[bytes, str], str]) -> str:
    return _message(
        email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default), read_attachment
    )


def _message(message: MIMEPart, read_attachment: Callable[[bytes, str], str]) -> str:
    blocks = ["\n".join(f"{name}: {message[name]}" for name in _HEADERS if name in message), _body(message)]
    for number, part in enumerate(message.iter_attachments(), 1):
        name = part.get_filename() or part.get_content_type()
        if number > _MOST_ATTACHMENTS:
            blocks.append(f'[The attachment "{name}" was not read: only the first {_MOST_ATTACHMENTS} are.]')
            continue
        try:
            blocks.append(f'The attachment "{name}":\n{_attachment(part, name, read_attachment)}')
        except Unreadable as refusal:
            blocks.append(f'[The attachment "{name}" was not read: {refusal}.]')
    return "\n\n".join(filter(None, blocks))


def _body(message: MIMEPart) -> str:
    """Return what a mail program shows, which is the HTML if there is any."""
    part = message.get_body(("html", "plain"))
    if part is None:
        return ""
    try:
        text = str(part.get_content()) if part.get_content_charset() else decode(_bytes_of(part))
    except LookupError:  # It names a charset that does not exist.
        text = decode(_bytes_of(part))
    return html.text_of(text) if part.get_content_subtype() == "html" else text.strip()


def _attachment(part: MIMEPart, name: str, read_attachment: Callable[[bytes, str], str]) -> str:
    if part.get_content_type() == "message/rfc822":
        return _message(part.get_content(), read_attachment)
    return read_attachment(_bytes_of(part), name)


def _bytes_of(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
