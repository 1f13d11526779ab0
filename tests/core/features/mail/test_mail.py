import time
from contextlib import closing

import pytest

from core.agent.request import Refused
from core.agent.tools import InDoubt, Unavailable
from core.net import addresses
from tests.standins.certificates import certified
from tests.standins.mail import MailServer
from tests.support.tool_caller import Caller, problems_of

NOTE = {"to": ["bo@example.org"], "subject": "Lunch", "body": "At one?"}


@pytest.fixture
def server():
    with closing(MailServer()) as server:
        yield server


@pytest.fixture
def call(tmp_path, server):
    return Caller(tmp_path, smtp_url=server.url, email_from="Ada Ö <ada@example.org>")


def test_an_email_arrives_as_it_was_written(call, server):
    call.key = "turn-7"
    body = "Grüße\n.\n.. and on\n" + "long " * 400 + "end\n"
    to = ['"Bo, Jr" <bo@example.org>', "cy@straße.example"]
    said = call("send_email", to=to, cc=["bo@example.org"], subject="Café ☕", body=body)
    (message,) = server.messages
    assert (message["Subject"], message.get_content()) == ("Café ☕", body)
    assert (message["From"], message["Cc"]) == ("Ada Ö <ada@example.org>", "bo@example.org")
    assert message["To"].addresses[0].display_name == "Bo, Jr"
    assert message["Message-ID"] == "<turn-7@example.org>"
    assert message["Date"] == "Mon, 25 Mar 2030 10:00:00 +0100"
    assert server.envelopes[0].rcpt_tos == ["bo@example.org", "cy@xn--strae-oqa.example"]
    assert said == 'Sent "Café ☕" to bo@example.org, cy@xn--strae-oqa.example.'


@pytest.mark.parametrize(
    "change",
    [
        {"subject": "Hi\r\nBcc: eve@example.org"},
        {"subject": "Hi\u2028there"},
        {"subject": "=?utf-8?q?Hi=0D=0ABcc:_eve@example.org?="},
        {"to": ["bo@example.org\nBcc: eve@example.org"]},
        {"to": ["bo@example.org, eve@example.org"]},
        {"to": ["bo@example.org <eve@example.org>"]},
        {"cc": ["Bo"]},
        {"cc": [f"{number}@example.org" for number in range(50)]},
        {"subject": "", "body": " "},
    ],
)
def test_a_malformed_email_is_not_sent(call, server, change):
    with pytest.raises(Refused):
        call("send_email", **NOTE | change)
    assert not server.messages


def test_every_call_has_a_message_id_of_its_own(call, server):
    for call.key in ("7:1", "7:2"):
        call("send_email", **NOTE)
    first, second = (message["Message-ID"] for message in server.messages)
    assert first != second
    assert first.endswith("@example.org>")


def test_it_says_who_was_refused_and_who_was_not(call, server):
    server.refusals["cy@example.org"] = "550 No such user"
    said = call("send_email", **NOTE, cc=["cy@example.org"])
    assert said.startswith('Sent "Lunch" to bo@example.org. Not sent to cy@example.org (550 No such user)')
    assert server.envelopes[0].rcpt_tos == ["bo@example.org"]


@pytest.mark.parametrize(("answer", "error"), [("550 No", Refused), ("451 Later", Unavailable)])
def test_a_refusal_of_everyone_or_of_the_message_means_nothing_was_sent(call, server, answer, error):
    server.after_data = answer
    with pytest.raises(error, match=f"Nothing was sent.*it .{answer}"):
        call("send_email", **NOTE)
    server.refusals["bo@example.org"] = answer
    with pytest.raises(error, match=f"Nothing was sent.*bo@example.org .{answer}"):
        call("send_email", **NOTE)


@pytest.mark.parametrize("fault", ["hang up", "stall"])
def test_an_email_that_is_never_confirmed_is_in_doubt(call, server, fault):
    server.after_data, call.timeout = fault, 2
    began = time.monotonic()
    with pytest.raises(InDoubt):
        call("send_email", **NOTE)
    assert time.monotonic() - began < 5
    assert len(server.messages) == 1


def test_a_server_that_is_down_certainly_sent_nothing(call, server):
    server.close()
    with pytest.raises(Unavailable, match="BETHINK_SMTP_URL"):
        call("send_email", **NOTE)


@pytest.fixture
def remote(monkeypatch):
    """The server on loopback is treated as if it were across a network."""
    monkeypatch.setattr(addresses, "is_loopback", lambda host: False)


@pytest.mark.parametrize("way", ["starttls", "tls"])
@pytest.mark.parametrize("password", ["p@ss/word", "pässword"])
def test_it_logs_in_only_to_a_server_that_it_trusts(call, remote, tmp_path, monkeypatch, way, password):
    context, authority = certified(tmp_path, "127.0.0.1")
    with closing(MailServer(login=("ada@example.org", password), **{way: context})) as server:
        call.variables["smtp_url"] = server.url
        with pytest.raises(Unavailable, match="certificate is not trusted"):
            call("send_email", **NOTE)
        assert not server.logins
        monkeypatch.setenv("SSL_CERT_FILE", authority)
        call("send_email", **NOTE)
        assert (server.logins, len(server.messages)) == ([True], 1)


def test_a_password_never_crosses_a_network_in_clear(call, remote):
    with closing(MailServer(login=("ada", "sesame"))) as server:
        call.variables["smtp_url"] = server.url
        with pytest.raises(Unavailable, match="no encryption"):
            call("send_email", **NOTE)
        assert not server.logins


def test_a_local_relay_may_sign_its_own_certificate(call, tmp_path):
    with closing(MailServer(login=("ada", "sesame"), starttls=certified(tmp_path, "relay.test")[0])) as server:
        call.variables["smtp_url"] = server.url
        call("send_email", **NOTE)
        assert server.logins == [True]


def test_the_check_logs_in_and_sends_nothing(call):
    with closing(MailServer(login=("ada", "sesame"))) as server:
        call.variables["smtp_url"] = server.url
        assert problems_of(call.settings)["send_email"] is None
        assert (server.logins, server.messages) == ([False], [])
        call.variables["smtp_url"] = server.url.replace("sesame", "barley")
        problem = problems_of(call.settings)["send_email"]
        assert problem == "The mail server refused the login. Check it in BETHINK_SMTP_URL."
