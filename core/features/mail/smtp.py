"""Talking to the mail server, and knowing afterwards whether the message went."""

import base64
import re
import smtplib
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from urllib.parse import unquote, urlsplit

from pydantic import SecretStr

from core.agent.request import Refused
from core.agent.tools import InDoubt, Unavailable
from core.base.text import one_line
from core.net import addresses
from core.net.deadline import Deadline


class _Client(smtplib.SMTP):
    def __init__(self, host: str, port: int, deadline: Deadline, *, starts_in_tls: bool) -> None:
        self._deadline = deadline
        self._starts_in_tls = starts_in_tls
        super().__init__(host, port, local_hostname="localhost")  # Finding our own name can take seconds.

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        plain = self._deadline.wait_for(lambda: socket.create_connection((host, port), self._deadline.left()))
        self._deadline.watch(plain)
        own = plain.getsockname()[0]
        self.local_hostname = f"[IPv6:{own}]" if ":" in own else f"[{own}]"
        return ssl.create_default_context().wrap_socket(plain, server_hostname=host) if self._starts_in_tls else plain


@contextmanager
def session(url: SecretStr, seconds: float) -> Iterator[smtplib.SMTP]:
    """Yield a client that is connected and logged in."""
    parts = urlsplit(url.get_secret_value())
    host = parts.hostname or ""
    starts_in_tls = parts.scheme == "smtps"
    port = parts.port or (465 if starts_in_tls else 587)
    try:
        with (
            Deadline(seconds) as deadline,
            closing(_Client(host, port, deadline, starts_in_tls=starts_in_tls)) as client,
        ):
            client.ehlo_or_helo_if_needed()
            is_secure = starts_in_tls or _secure(client, host)
            if not is_secure and addresses.is_on_internet(host):
                raise Unavailable(
                    "The mail server is on the internet and offers no encryption, so nothing was sent."
                    " Use smtps:// or another port in BETHINK_SMTP_URL."
                )
            if parts.username:
                if not is_secure:
                    raise Unavailable(
                        "The mail server offers no encryption, so the password was not sent."
                        " Use smtps:// or another port in BETHINK_SMTP_URL."
                    )
                _log_in(client, unquote(parts.username), unquote(parts.password or ""))
            yield client
            with suppress(OSError):
                client.sock.settimeout(1)  # type: ignore[union-attr]
                client.quit()
    except smtplib.SMTPAuthenticationError:
        raise Unavailable("The mail server refused the login. Check it in BETHINK_SMTP_URL.") from None
    except ssl.SSLCertVerificationError:
        raise Unavailable("The mail server's certificate is not trusted. Check the host in BETHINK_SMTP_URL.") from None
    except OSError:  # smtplib's errors are among these.
        raise Unavailable(
            "The mail server cannot be reached, or broke off. Check the scheme, host and port in BETHINK_SMTP_URL."
        ) from None


def _secure(client: smtplib.SMTP, host: str) -> bool:
    is_local = addresses.is_loopback(host)
    if not client.has_extn("starttls"):
        return is_local
    context = ssl.create_default_context()
    if is_local:  # Local relays sign their own certificates, and there is no network to distrust.
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    client.starttls(context=context)
    client.ehlo()
    return True


def _log_in(client: smtplib.SMTP, user: str, password: str) -> None:
    if not client.has_extn("auth"):
        raise Unavailable("The mail server takes no login here. Remove it from BETHINK_SMTP_URL, or use another port.")
    if (user + password).isascii():
        client.login(user, password)
        return
    # smtplib can send only ASCII.
    code, reason = client.docmd("AUTH PLAIN", base64.b64encode(f"\0{user}\0{password}".encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reason)


def deliver(client: smtplib.SMTP, sender: str, recipients: Sequence[str], message: bytes) -> dict[str, str]:
    """Send it, and return the recipients that were refused, and why.

    `sendmail` would not tell at which step a connection was lost.
    """
    code, reason = client.mail(sender)
    if code != 250:
        raise Unavailable(
            f"The mail server refused the sender ({_format_reply(code, reason)})."
            " Check BETHINK_EMAIL_FROM, and the login in BETHINK_SMTP_URL."
        )
    answers = {recipient: client.rcpt(recipient) for recipient in recipients}
    refused = {
        recipient: _format_reply(*answer) for recipient, answer in answers.items() if answer[0] not in (250, 251)
    }
    if len(refused) == len(answers):
        raise _not_sent(min(code for code, _ in answers.values()), listed(refused))
    code, reason = client.docmd("DATA")
    if code != 354:
        raise _not_sent(code, f"it ({_format_reply(code, reason)})")
    try:
        client.send(re.sub(rb"(?m)^\.", b"..", message).removesuffix(b"\r\n") + b"\r\n.\r\n")
        code, reason = client.getreply()
    except OSError:
        code = 0
    if 400 <= code < 600:
        raise _not_sent(code, f"it ({_format_reply(code, reason)})")
    if code != 250:
        raise InDoubt("The mail server was given the email but did not confirm it, so it may have been sent.")
    return refused


def listed(refused: dict[str, str]) -> str:
    return ", ".join(f"{recipient} ({why})" for recipient, why in refused.items())


def _not_sent(code: int, what: str) -> Exception:
    return (Refused if code >= 500 else Unavailable)(f"Nothing was sent: the mail server refused {what}.")


def _format_reply(code: int, reason: bytes) -> str:
    return one_line(f"{code} {reason.decode(errors='replace')}", 160)
