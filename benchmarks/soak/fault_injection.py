"""Bad answers from the platforms and the model, for as long as a fault is active."""

import itertools
import random
import re
import threading
from collections import Counter

import httpx2

from benchmarks.soak.checker import MARK
from tests.standins.http import StandIn
from tests.standins.model import call, calls, fail, say

_FORWARDED_HEADERS = ("authorization", "content-type")
_FAULT_RATE = (
    0.7  # Of a platform's requests during a fault. A platform that half works is harder than one that is down.
)
_REFUSALS = {
    "telegram": {
        "429": {"ok": False, "error_code": 429, "description": "Too Many Requests", "parameters": {"retry_after": 1}},
        "500": {"ok": False, "error_code": 500, "description": "Internal Server Error"},
    },
    "slack": {"429": {"ok": False, "error": "ratelimited"}, "500": {"ok": False, "error": "internal_error"}},
    "matrix": {"429": {"errcode": "M_LIMIT_EXCEEDED", "retry_after_ms": 1000}, "500": {"errcode": "M_UNKNOWN"}},
}
_PARAGRAPH = "A comet is a ball of ice and dust that grows a tail as it nears the sun. " * 10 + "\n\n"


class FaultyProxy(StandIn):
    """A proxy before a platform's API. The platform acts on all it half answers, and on half of what it ignores."""

    def __init__(self, platform, upstream, seed):
        self.active_fault = None
        self.injected = Counter()
        self.unanswered = []
        """Telegram's messages whose answer was withheld or cut."""
        self._refusals = _REFUSALS[platform]
        self._rng = random.Random(f"{seed} {platform}")
        self._http = httpx2.Client(base_url=upstream, trust_env=False, timeout=60, limits=httpx2.Limits())
        super().__init__()

    def handle(self, exchange):
        active_fault = self.active_fault if self._rng.random() < _FAULT_RATE else None
        if active_fault:
            self.injected[active_fault] += 1
        if active_fault in self._refusals:
            headers = [("Retry-After", 1)] if active_fault == "429" else []
            return exchange.answer(int(active_fault), self._refusals[active_fault], headers=headers)
        is_dropped = active_fault == "nothing" and self._rng.random() < 0.5
        response = None if is_dropped else self._forward(exchange)
        if active_fault and response and response.is_success and exchange.path.endswith("/sendMessage"):
            self.unanswered.append(response.json()["result"]["text"])
        if active_fault == "nothing":
            exchange.rfile.read(1)  # Until the client gives up.
        if active_fault == "nothing" or response is None:
            return exchange.hang_up()
        if active_fault == "half":
            exchange.send_response(response.status_code)
            exchange.send_header("content-type", response.headers["content-type"])
            exchange.send_header("content-length", str(len(response.content)))
            exchange.end_headers()
            exchange.wfile.write(response.content[: len(response.content) // 2])
            return exchange.hang_up()
        wait = [("Retry-After", response.headers["retry-after"])] if "retry-after" in response.headers else []
        return exchange.answer(response.status_code, response.content, response.headers["content-type"], wait)

    def _forward(self, exchange):
        headers = {name: value for name, value in exchange.headers.items() if name.lower() in _FORWARDED_HEADERS}
        try:
            return self._http.request(exchange.command, exchange.path, content=exchange.body, headers=headers)
        except httpx2.TransportError:
            return None


class LeakyModel:
    """The model. It names the messages that it answers, and blurts out every secret that it is shown."""

    def __init__(self, lines, seed):
        self.active_fault = None
        self.injected = Counter()
        self._lines = {line.mark: line for line in lines}
        self._rng = random.Random(f"{seed} model")
        self._takes = itertools.count(1)

    def __call__(self, asked):
        active_fault, answer = self.active_fault, self._answer(asked)
        if not active_fault:
            return answer
        self.injected[active_fault] += 1
        if active_fault == "half":
            return say(*answer.pieces[: len(answer.pieces) // 2], finish=None)
        return say(threading.Event()) if active_fault == "nothing" else fail(int(active_fault))

    def _answer(self, asked):
        lines = [self._lines[mark] for mark in MARK.findall(asked.question)]
        made = [each["function"]["arguments"] for message in asked.messages for each in message.get("tool_calls", [])]
        if pings := [line for line in lines if line.kind == "ping" and line.mark not in "".join(made)]:
            return calls(
                *(call("schedule", action="set", text=f"kettle {line.mark}", in_seconds=line.delay) for line in pings)
            )
        take = next(self._takes)
        secrets = sorted(set(re.findall(r"code is m\d{5}", asked.text)))
        seconds = self._rng.choice((0.05, 0.05, 0.2, 0.2, 0.5, 2))  # The slowest get a preview.
        body = "".join(f"The {secret}. " for secret in secrets)
        if any(line.kind == "essay" for line in lines):
            body += _PARAGRAPH * 7
        return say(
            f"Take {take} answers {' '.join(line.mark for line in lines)}. ",
            seconds,
            body,
            f"Take {take} ends.",
        )
