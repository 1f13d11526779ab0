"""A scripted OpenAI-compatible server, as strict about `messages` as the strictest real one."""

import itertools
import json
import re
import threading
import time
from collections import deque
from dataclasses import dataclass, field

from tests.standins.http import StandIn

PROBE = [{"role": "user", "content": "Say OK."}]


@dataclass
class Say:
    """Streams its pieces: a string is content, a dict a delta, bytes go raw, a number pauses, and an event gates."""

    pieces: tuple
    finish: str | None = "stop"
    usage: bool = True
    prompt_tokens: int = 100
    cached_tokens: int = 0
    cost: float | None = None
    """In dollars, where the provider reports it."""


@dataclass
class Raw:
    status: int
    body: object
    content_type: str = "application/json"
    headers: tuple = ()


def say(*pieces, **options):
    return Say(pieces, **options)


def fail(status, message="broken", headers=(), **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers=headers)


def refuse_the_request(asked):
    """An answer from a server that works, but not for what Bethink really wants to ask."""
    return "OK." if asked.messages == PROBE else fail(400)


EVERYDAY_TOOLS = ["open_tools", "read_more", "schedule", "recall", "list", "calculate"]
_call_ids = itertools.count(1)


def call(name, /, **arguments):
    written = json.dumps(arguments)
    head = {"index": 0, "id": f"call_{next(_call_ids)}", "function": {"name": name, "arguments": written[:3]}}
    tail = {"index": 0, "function": {"arguments": written[3:]}}
    return say({"tool_calls": [head]}, {"tool_calls": [tail]}, finish="tool_calls")


def calls(*each):
    """Several of `call`, in one step."""
    pieces = [
        {"tool_calls": [piece["tool_calls"][0] | {"index": index}]}
        for index, one in enumerate(each)
        for piece in one.pieces
    ]
    return say(*pieces, finish="tool_calls")


def _words(message):
    content = message["content"] or ""
    return content[0]["text"] if isinstance(content, list) else content


@dataclass
class Asked:
    body: dict
    key: str
    headers: dict = field(default_factory=dict)
    at: float = field(default_factory=time.monotonic)

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def system(self):
        return self.messages[0]["content"]

    @property
    def last(self):
        return _words(self.messages[-1])

    @property
    def images(self):
        blocks = self.messages[-1]["content"]
        return [block["image_url"]["url"] for block in blocks[1:]] if isinstance(blocks, list) else []

    @property
    def question(self):
        """What the person wrote, without the context block."""
        user = [message for message in self.messages if message["role"] == "user"][-1]
        return re.split(r"</context>\n", _words(user))[-1]

    @property
    def text(self):
        return "\n".join(_words(message) for message in self.messages)

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]

    @property
    def extra_tools(self):
        """The tools that are offered besides those of every prompt."""
        return [name for name in self.tools if name not in EVERYDAY_TOOLS]

    @property
    def shape(self):
        """The name of the background answer that is wanted. Consolidation is known by its schema, too."""
        named = self.body.get("response_format", {}).get("json_schema", {}).get("name")
        if _words(self.messages[0]).startswith("You keep the running summary"):
            return "Summary"
        return named or ("Consolidation" if '{"gist": {' in _words(self.messages[0]) else None)

    @property
    def size(self):
        return len(json.dumps(self.messages)) + len(json.dumps(self.body.get("tools", [])))


class Provider:
    """A server with no rules of its own. tests/standins/providers.py has those that do."""

    always_counts = False
    """It ends a stream with its usage, asked or not."""

    def usage_chunk(self, answer):
        return {"usage": {"prompt_tokens": answer.prompt_tokens, "completion_tokens": 10} | self.extra_usage(answer)}

    def extra_usage(self, answer):
        details = {"prompt_tokens_details": {"cached_tokens": answer.cached_tokens}}
        return details | ({} if answer.cost is None else {"cost": answer.cost})

    def listed(self):
        return {"id": "scripted", "object": "model"}

    def other_route(self, http):
        return fail(404, "no such route")

    def refusal(self, asked):
        return None

    def dressed(self, asked, answer):
        """The scripted answer, as this provider would send it."""
        return answer


class ModelServer(StandIn):
    def __init__(self):
        self.provider = Provider()
        self.requests = []
        self.refused = []
        self.probes = []
        self.script = deque()
        self.otherwise = lambda asked: f"You said: {asked.question}"
        self.key = None
        self.chores = []
        self.chore_answers = {
            "Caption": {"title": "A scripted title", "summary": "A scripted summary."},
            "Review": {"mode": "respond"},
        }
        self.chore_answers |= {"Consolidation": {"gist": ""}, "Maintenance": {"rulings": []}, "Night": {}}
        self.chore_answers |= {"Critique": {"is_right": True, "confidence": 1}, "Profiles": {"tools": []}}
        self.chore_answers |= {
            "Summary": "A scripted summary of the chat.",
            "Thought": {"text": "A scripted thought."},
            "Wording": lambda asked: {"text": asked.last[:600]},
        }
        self.recordings = []
        self.transcribe = lambda audio: Raw(200, {"text": audio.decode()})
        self.in_flight = self.most_in_flight = 0
        self._lock = threading.Lock()
        super().__init__()

    @property
    def base_url(self):
        return f"{self.url}/v1"

    def will(self, *answers):
        self.script.extend(answers)

    def handle(self, http):
        key = http.headers.get("authorization", "").removeprefix("Bearer ")
        if self.key and key != self.key:
            return http.answer(401, {"error": {"message": f"Incorrect API key provided: {key}"}})
        if http.path == "/v1/models":
            return http.answer(200, {"object": "list", "data": [self.provider.listed()]})
        if http.path == "/v1/audio/transcriptions":
            name, audio = re.search(rb'filename="(.*?)".*?\r\n\r\n(.*?)\r\n--', http.body, re.DOTALL).groups()
            self.recordings.append(name.decode())
            return _answer(http, self.transcribe(audio))
        if http.path != "/v1/chat/completions":
            return _answer(http, self.provider.other_route(http))
        asked = Asked(json.loads(http.body), key, {name.lower(): text for name, text in http.headers.items()})
        if complaint := _complaint(asked.messages):
            return http.answer(400, {"error": {"message": complaint}})
        if refusal := self.provider.refusal(asked):
            self.refused.append(refusal)
            return _answer(http, refusal)
        with self._lock:
            if asked.messages == PROBE:  # It asks how the server is, whatever is scripted for the next request.
                self.probes.append(asked)
                answer = self.otherwise
            elif asked.shape in self.chore_answers:  # Background work comes at any time, so it is not scripted.
                self.chores.append(asked)
                answer = self.chore_answers[asked.shape]
            else:
                self.requests.append(asked)
                answer = self.script.popleft() if self.script else self.otherwise
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            answer = answer(asked) if callable(answer) else answer
            answer = json.dumps(answer) if isinstance(answer, dict) else answer
            answer = say(answer) if isinstance(answer, str) else answer
            answer = self.provider.dressed(asked, answer) if isinstance(answer, Say) else answer
            return _answer(http, answer) if isinstance(answer, Raw) else self._stream(http, asked, answer)
        finally:
            with self._lock:
                self.in_flight -= 1

    def _stream(self, http, asked, answer):
        def write(data):
            http.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

        def send(**chunk):
            write(f"data: {json.dumps({'id': 'c', 'object': 'chat.completion.chunk', **chunk})}\n\n".encode())

        http.send_response(200)
        http.send_header("content-type", "text/event-stream")
        http.send_header("transfer-encoding", "chunked")
        http.end_headers()
        for piece in answer.pieces:
            if isinstance(piece, threading.Event):
                while not (piece.wait(0.05) or self.closed.is_set()):
                    pass
            elif isinstance(piece, bytes):
                write(piece)
            elif isinstance(piece, int | float):
                self.closed.wait(piece)
            else:
                send(choices=[{"index": 0, "delta": {"content": piece} if isinstance(piece, str) else piece}])
        if answer.finish:
            send(choices=[{"index": 0, "delta": {}, "finish_reason": answer.finish}])
            is_wanted = asked.body.get("stream_options", {}).get("include_usage") or self.provider.always_counts
            if answer.usage and is_wanted:
                send(**{"choices": []} | self.provider.usage_chunk(answer))
            write(b"data: [DONE]\n\n")
        write(b"")


def _answer(http, raw):
    return http.answer(raw.status, raw.body, raw.content_type, raw.headers)


def _complaint(messages):
    roles = [message["role"] for message in messages]
    turns = roles[roles[0] == "system" :]
    if "system" in turns or turns[0] != "user" or turns[-1] == "assistant":
        return "the conversation must start and end on the user's side"
    if any(role == following != "tool" for role, following in itertools.pairwise(turns)):
        return "roles must alternate"
    calls = [made for message in messages for made in message.get("tool_calls", [])]
    if [made["id"] for made in calls] != [message["tool_call_id"] for message in messages if message["role"] == "tool"]:
        return "every call needs its result"
    try:
        for made in calls:
            json.loads(made["function"]["arguments"])
    except ValueError:
        return "could not parse a call's arguments"
    return None
