"""One profile a provider. Each enforces what the provider's documents say, or its users report, in its own words."""

import json
import re
import secrets
from dataclasses import replace

from tests.standins.model import Provider, Raw, fail

CACHE_HINTS = {"prompt_cache_key", "session_id", "x-grok-conv-id", "cache_control", "prompt_cache_breakpoint"}


def prompt_tokens(asked):
    return len(json.dumps([asked.messages, asked.body.get("tools", [])], ensure_ascii=False).encode()) // 4


def cap(asked):
    return asked.body.get("max_tokens") or asked.body.get("max_completion_tokens") or 0


def nodes(tree):
    """Every object in a JSON value."""
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from nodes(child)


def answers_of(asked):
    return [message for message in asked.messages if message["role"] == "assistant"]


def callers_of(asked):
    return [message for message in asked.messages if message.get("tool_calls")]


def call_heads(answer):
    """The first fragment of each call in a scripted answer."""
    deltas = (piece for piece in answer.pieces if isinstance(piece, dict))
    return [fragment for delta in deltas for fragment in delta.get("tool_calls", []) if fragment.get("id")]


def marks(asked, name):
    """The places of the messages that have a cache breakpoint."""
    return [place for place, message in enumerate(asked.messages) if any(name in node for node in nodes(message))]


def preceded(answer, *pieces):
    return replace(answer, pieces=(*pieces, *answer.pieces))


class Strict(Provider):
    address = "http://localhost:8000/v1"
    cache_hints = frozenset()
    """Those that it documents. It refuses the rest."""
    window = 128_000
    window_field = None
    counts_cap = False
    message_fields = None
    """All that a message may hold beside the standard fields, if it refuses others."""
    bad_key = fail(401, "Incorrect API key provided.", code="invalid_api_key")
    no_credit = None
    flagged = None

    def __init__(self, window=None):
        self.window = window or self.window
        self.account_fault = None
        self.issued = {}

    def listed(self):
        return super().listed() | ({self.window_field: self.window} if self.window_field else {})

    def refusal(self, asked):
        if self.account_fault:
            return self.account_fault
        needed = prompt_tokens(asked) + (cap(asked) if self.counts_cap else 0)
        if needed > self.window:
            return self.overflow(asked, needed)
        return self._unknown_field(asked) or self._unknown_hint(asked) or self.broken_rule(asked)

    def overflow(self, asked, needed):
        said = f"This model's maximum context length is {self.window} tokens. However, you requested {needed} tokens."
        return fail(400, said, code="context_length_exceeded")

    def broken_rule(self, asked):
        return None

    def _unknown_field(self, asked):
        if self.message_fields is None:
            return None
        known = {"role", "content", "tool_calls", "tool_call_id", "id", "type", "function", *self.message_fields}
        parts = [*asked.messages, *(call for message in callers_of(asked) for call in message["tool_calls"])]
        unknown = next((name for part in parts for name in part if name not in known), None)
        return unknown and fail(400, f"'messages': property '{unknown}' is unsupported")

    def _unknown_hint(self, asked):
        sent = {name for node in (asked.body, *nodes(asked.messages)) for name in node} | asked.headers.keys()
        unknown = (sent & CACHE_HINTS) - self.cache_hints
        return fail(400, f"Unrecognized request argument supplied: {min(unknown)}") if unknown else None

    def issue(self, answer):
        """A token that must come back with the answer's first call."""
        token = secrets.token_hex(8)
        self.issued |= {head["id"]: token for head in call_heads(answer)[:1]}
        return token

    def issued_for(self, message):
        return self.issued.get(message["tool_calls"][0]["id"])


class OpenAI(Strict):
    """A reasoning model."""

    address = "https://api.openai.com/v1"
    cache_hints = frozenset({"prompt_cache_key", "prompt_cache_breakpoint"})
    no_credit = fail(429, "You exceeded your current quota.", type="insufficient_quota", code="insufficient_quota")
    flagged = fail(400, "Invalid prompt: your prompt was flagged as potentially violating our usage policy.")

    def broken_rule(self, asked):
        body = asked.body
        if "max_tokens" in body:
            return fail(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if body.get("temperature", 1) != 1:
            return fail(400, "Unsupported value: 'temperature' does not support that. Only the default (1) is.")
        if asked.tools and body.get("reasoning_effort") != "none":
            return fail(400, "Function tools with reasoning_effort are not supported in /v1/chat/completions.")
        for tool in body.get("tools", []):
            schema = tool["function"]["parameters"]
            if schema.keys() & {"anyOf", "oneOf", "allOf", "enum", "not"}:
                return fail(400, "Invalid schema: must not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.")
            if any(node.get("type") == "array" and "items" not in node for node in nodes(schema)):
                return fail(400, "Invalid schema for function: array schema missing items.")
        return None


class Anthropic(Strict):
    address = "https://api.anthropic.com/v1"
    window = 200_000
    bad_key = fail(401, "invalid x-api-key", type="authentication_error")
    no_credit = fail(400, "Your credit balance is too low to access the Anthropic API.", type="invalid_request_error")

    def overflow(self, asked, needed):
        return fail(400, f"prompt is too long: {needed} tokens > {self.window} maximum")

    def broken_rule(self, asked):
        if any(message["content"] == "" for message in asked.messages):
            return fail(400, "messages: text content blocks must be non-empty")
        return None

    def extra_usage(self, answer):
        return {}

    def dressed(self, asked, answer):
        """It ignores `response_format`."""
        if asked.shape:
            return replace(answer, pieces=("Here it is:\n```json\n", *answer.pieces, "\n```"))
        return answer


def _google_error(message, status="INVALID_ARGUMENT", code=400):
    return Raw(code, [{"error": {"code": code, "message": message, "status": status}}])


class Gemini(Strict):
    address = "https://generativelanguage.googleapis.com/v1beta/openai"
    window = 1_048_576
    bad_key = _google_error("API key not valid. Please pass a valid API key.")
    most_items = 40
    """Its real limit on a schema's size is not published. This one refuses consolidation's."""

    def overflow(self, asked, needed):
        said = f"The input token count ({needed}) exceeds the maximum number of tokens allowed ({self.window})."
        return _google_error(said)

    def broken_rule(self, asked):
        if sum(node.get("maxItems", 0) for node in nodes(asked.body.get("response_format"))) > self.most_items:
            return _google_error("Request contains an invalid argument.")
        for message in callers_of(asked):
            signature = message["tool_calls"][0].get("extra_content", {}).get("google", {}).get("thought_signature")
            if signature not in (*self.issued.values(), "skip_thought_signature_validator"):
                return _google_error("Function call is missing a thought_signature in functionCall parts.")
        return None

    def dressed(self, asked, answer):
        """Calls come whole, at one index and with empty ids, and the answer ends with `stop`."""
        if not (heads := call_heads(answer)):
            return answer
        fragments = [fragment for piece in answer.pieces for fragment in piece["tool_calls"]]
        whole = []
        for head in heads:
            written = "".join(each["function"]["arguments"] for each in fragments if each["index"] == head["index"])
            whole.append({"index": 0, "id": "", "function": {"name": head["function"]["name"], "arguments": written}})
        whole[0]["extra_content"] = {"google": {"thought_signature": self.issue(answer)}}
        return replace(answer, pieces=tuple({"tool_calls": [call]} for call in whole), finish="stop")


class DeepSeek(Strict):
    address = "https://api.deepseek.com"
    counts_cap = True
    no_credit = fail(402, "Insufficient Balance")
    flagged = fail(400, "Content Exists Risk")

    def broken_rule(self, asked):
        if asked.body.get("response_format", {}).get("type") == "json_schema":
            return fail(400, "This response_format type is unavailable now")
        is_missing = asked.tools and any("reasoning_content" not in message for message in answers_of(asked))
        if is_missing or self.has_changed_reasoning(asked):
            return fail(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")
        return None

    def extra_usage(self, answer):
        missed = answer.prompt_tokens - answer.cached_tokens
        return {"prompt_cache_hit_tokens": answer.cached_tokens, "prompt_cache_miss_tokens": missed}

    def has_changed_reasoning(self, asked):
        return any(
            (token := self.issued_for(message)) and message.get("reasoning_content") != f"Thinking {token}"
            for message in callers_of(asked)
        )

    def dressed(self, asked, answer):
        thoughts = ({"reasoning_content": "Thinking "}, {"reasoning_content": self.issue(answer)})
        return preceded(answer, b": keep-alive\n\n", *thoughts)


class Kimi(DeepSeek):
    address = "https://api.moonshot.ai/v1"
    cache_hints = frozenset({"prompt_cache_key"})
    window = 262_144
    window_field = "context_length"
    no_credit = fail(429, "Your account is suspended due to insufficient balance", type="exceeded_current_quota_error")
    flagged = fail(400, "The request was rejected because it was considered high risk", type="content_filter")

    def extra_usage(self, answer):
        return {"cached_tokens": answer.cached_tokens}

    def usage_chunk(self, answer):
        return {"choices": [{"index": 0, "delta": {}, **super().usage_chunk(answer)}]}

    def overflow(self, asked, needed):
        return fail(400, f"Invalid request: Your request exceeded model token limit: {self.window}")

    def broken_rule(self, asked):
        if asked.body.get("temperature", 1) != 1:
            return fail(400, "invalid temperature: only 1 is allowed for this model")
        is_missing = not all(message.get("reasoning_content") for message in callers_of(asked))
        if is_missing or self.has_changed_reasoning(asked):
            return fail(400, "thinking is enabled but reasoning_content is missing in assistant tool call message")
        return None


class OpenRouter(Strict):
    """With Gemini behind it."""

    address = "https://openrouter.ai/api/v1"
    cache_hints = frozenset({"session_id", "prompt_cache_key", "cache_control", "prompt_cache_breakpoint"})
    always_counts = True
    window_field = "context_length"
    counts_cap = True
    bad_key = fail(401, "User not found.", code=401)
    no_credit = fail(402, "Insufficient credits. Add more using the settings page.", code=402)
    flagged = fail(
        403,
        'This model requires moderation. Your input was flagged for "violence"',
        code=403,
        metadata={"reasons": ["violence"], "flagged_input": "the temperature of an image"},
    )
    affordable = None

    def broken_rule(self, asked):
        if asked.body["model"].startswith("anthropic/") and len(marks(asked, "cache_control")) > 4:
            return fail(400, "Provider returned error", code=400, metadata={"raw": "A maximum of 4 blocks"})
        if self.affordable is not None and (cap(asked) or 65_536) > self.affordable:
            said = f"You requested up to {cap(asked) or 65_536} tokens, but can only afford {self.affordable}."
            return fail(402, f"This request requires more credits, or fewer max_tokens. {said}", code=402)
        for message in callers_of(asked):
            if (token := self.issued_for(message)) and message.get("reasoning_details") != self._details(token):
                raw = "Function call is missing a thought_signature in functionCall parts."
                return fail(400, "Provider returned error", code=400, metadata={"raw": raw})
        return None

    @staticmethod
    def _details(token):
        return [
            {"type": "reasoning.text", "index": 0, "text": "Thinking hard", "signature": token},
            {"type": "reasoning.encrypted", "index": 0, "data": token},
        ]

    def dressed(self, asked, answer):
        text, encrypted = self._details(self.issue(answer))
        return preceded(
            answer,
            b": OPENROUTER PROCESSING\n\n",
            {"reasoning": "Thinking ", "reasoning_details": [text | {"text": "Thinking ", "signature": None}]},
            {"reasoning": "hard", "reasoning_details": [text | {"text": "hard", "signature": None}]},
            {"reasoning_details": [text | {"text": ""}, encrypted]},
        )


class Groq(Strict):
    """On the free plan, whose tokens a minute bound a request long before its window does."""

    address = "https://api.groq.com/openai/v1"
    window = 8000
    counts_cap = True
    message_fields = ("reasoning",)

    def listed(self):
        return super().listed() | {"context_window": 131_072}

    def overflow(self, asked, needed):
        said = f"Request too large for model on tokens per minute (TPM): Limit {self.window}, Requested {needed}."
        return fail(413, f"{said} Need more tokens? Upgrade under settings/billing", code="rate_limit_exceeded")

    def dressed(self, asked, answer):
        for head in call_heads(answer):
            if (name := head["function"]["name"]) not in asked.tools:
                written = "".join(piece["tool_calls"][0]["function"]["arguments"] for piece in answer.pieces)
                error = {
                    "message": f"tool call validation failed: attempted to call tool '{name}'"
                    " which was not in request.tools",
                    "code": "tool_use_failed",
                    "failed_generation": json.dumps({"name": name, "arguments": json.loads(written)}),
                    "status_code": 400,
                }
                event = f"event: error\ndata: {json.dumps({'error': error})}\n\n".encode()
                return replace(answer, pieces=({"reasoning": "Thinking"}, event), finish=None)
        return preceded(answer, {"reasoning": "Thinking"})


class Mistral(Strict):
    address = "https://api.mistral.ai/v1"
    cache_hints = frozenset({"prompt_cache_key"})
    always_counts = True
    window_field = "max_context_length"
    message_fields = ()
    bad_key = Raw(401, {"detail": "Unauthorized"})

    def overflow(self, asked, needed):
        said = f"Prompt contains {needed} tokens, too large for model with {self.window} maximum context length"
        return Raw(400, {"object": "error", "message": said})

    def broken_rule(self, asked):
        if "stream_options" in asked.body:
            issue = {"type": "extra_forbidden", "loc": ["body", "stream_options"], "input": {"include_usage": True}}
            return Raw(422, {"object": "error", "message": {"detail": [issue]}})
        for call in (call for message in callers_of(asked) for call in message["tool_calls"]):
            if not re.fullmatch("[a-zA-Z0-9]{9}", call["id"]):
                said = f"Tool call id was {call['id']} but must be a-z, A-Z, 0-9, with a length of 9."
                return Raw(400, {"object": "error", "message": said})
        return None

    def dressed(self, asked, answer):
        for head in call_heads(answer):
            head["id"] = secrets.token_hex(5)[:9]
        return preceded(answer, {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}]})


class XAI(Strict):
    address = "https://api.x.ai/v1"
    cache_hints = frozenset({"x-grok-conv-id"})

    def extra_usage(self, answer):
        details = {"prompt_tokens_details": {"cached_tokens": answer.cached_tokens}}
        return details | ({} if answer.cost is None else {"cost_in_usd_ticks": round(answer.cost * 1e10)})


class LlamaCpp(Strict):
    def extra_usage(self, answer):
        return {}

    def usage_chunk(self, answer):
        timings = {"cache_n": answer.cached_tokens, "prompt_n": answer.prompt_tokens - answer.cached_tokens}
        return super().usage_chunk(answer) | {"timings": timings}


class VLLM(Strict):
    window = 4096
    window_field = "max_model_len"
    counts_cap = True

    def overflow(self, asked, needed):
        return fail(
            400,
            f"'max_tokens' or 'max_completion_tokens' is too large: {cap(asked)}. This model's maximum context length"
            f" is {self.window} tokens and your request has {prompt_tokens(asked)} input tokens.",
        )

    def dressed(self, asked, answer):
        return preceded(answer, {"reasoning": "Thinking"})


class Ollama(Strict):
    """tests/real_model checks these routes against the real one."""

    window = 4096
    bad_key = None

    def __init__(self, window=None):
        super().__init__(window)
        self.is_loaded = False
        self.cut = []

    def other_route(self, http):
        if http.path == "/api/generate":
            self.is_loaded = True
            return Raw(200, {"done": True, "done_reason": "load"})
        if http.path == "/api/ps":
            loaded = [{"name": "scripted:latest", "context_length": self.window}]
            return Raw(200, {"models": loaded if self.is_loaded else []})
        return super().other_route(http)

    def overflow(self, asked, needed):
        """It drops the oldest messages, and says nothing."""
        self.cut.append(asked)

    def dressed(self, asked, answer):
        return preceded(answer, {"reasoning": "Thinking"})


PROVIDERS = [OpenAI, Anthropic, Gemini, DeepSeek, Kimi, OpenRouter, Groq, Mistral, XAI, LlamaCpp, VLLM, Ollama]
