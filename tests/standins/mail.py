"""A real SMTP server on loopback, which keeps what it is sent and can be told to misbehave."""

import asyncio
import email
import email.policy
import threading
from urllib.parse import quote

from aiosmtpd.smtp import SMTP, AuthResult


class MailServer:
    def __init__(self, *, login=None, starttls=None, tls=None):
        """`login` is a user and a password. The others are a server's TLS context."""
        self.messages = []
        self.envelopes = []
        self.logins = []
        """For each attempt, whether it was encrypted."""
        self.refusals = {}
        """What to answer for a recipient."""
        self.after_data = "250 OK"
        """Or "hang up" or "stall", with the message kept all the same."""
        self._login, self._starttls, self._tls = login, starttls, tls
        self._loop = asyncio.new_event_loop()
        self._sessions = []
        self._server = self._loop.run_until_complete(self._loop.create_server(self._session, "127.0.0.1", 0, ssl=tls))
        self.port = self._server.sockets[0].getsockname()[1]
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    @property
    def url(self):
        login = "{}:{}@".format(*(quote(part, safe="") for part in self._login)) if self._login else ""
        return f"{'smtps' if self._tls else 'smtp'}://{login}127.0.0.1:{self.port}"

    def _session(self):
        session = SMTP(
            self,
            hostname="mail.test",
            tls_context=self._starttls,
            authenticator=self._authenticate,
            auth_require_tls=False,
            loop=self._loop,
        )
        self._sessions.append(session)
        return session

    def _authenticate(self, server, session, envelope, mechanism, given):
        self.logins.append(server.transport.get_extra_info("ssl_object") is not None)
        return AuthResult(success=(given.login.decode(), given.password.decode()) == self._login, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self._login and not session.authenticated:
            return "530 Log in first"
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if not self.after_data.startswith(("4", "5")):
            self.envelopes.append(envelope)
            content = envelope.content.replace(b"\r\n", b"\n")
            self.messages.append(email.message_from_bytes(content, policy=email.policy.default))
        if self.after_data == "hang up":
            server.transport.abort()
        if self.after_data in ("hang up", "stall"):
            await asyncio.Event().wait()
        return self.after_data

    async def _stop(self):
        self._server.close()
        for session in self._sessions:
            if session.transport:
                session.transport.abort()
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def close(self):
        if not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result(10)
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
