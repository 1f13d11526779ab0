"""Estimates tokens without the model's tokenizer. The endpoint corrects it by what the server counts."""

import json
import math

from core.base import memo
from core.llm.types import ChatMessage, Prompt

_PER_MESSAGE = 5
_PER_IMAGE = 800
_TOOL_INSTRUCTIONS = 100  # What a chat template says around the schemas.

_DIGITS = b"0123456789"
_PUNCTUATION = b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\n"
_NOT_ASCII = bytes(range(128, 256))


@memo.by_hash
def estimate_text(text: str) -> int:
    """Estimate a text's tokens.

    Four letters make one. Many tokenizers give each digit its own, and other scripts one to three bytes.
    """
    data = text.encode(errors="replace")
    digits, punctuation, not_ascii = (
        len(data) - len(data.translate(None, kind)) for kind in (_DIGITS, _PUNCTUATION, _NOT_ASCII)
    )
    letters = len(data) - digits - punctuation - not_ascii
    return math.ceil(letters / 4 + digits + punctuation * 0.6 + not_ascii / 3)


def estimate_prompt(prompt: Prompt) -> int:
    tokens = sum(map(_estimate_line, prompt.lines))
    if prompt.tools:
        schemas = [(tool.name, tool.description, tool.parameters) for tool in prompt.tools]
        tokens += _TOOL_INSTRUCTIONS + estimate_text(json.dumps(schemas, ensure_ascii=False))
    return tokens


def _estimate_line(line: ChatMessage) -> int:
    if not (line.calls or line.reasoning or line.images):
        return _PER_MESSAGE + estimate_text(line.text)
    calls = [f"{call.name}{call.arguments}" for call in line.calls]
    reasoning = [text for text in line.reasoning.values() if isinstance(text, str)]
    framing = _PER_MESSAGE * (1 + len(calls)) + _PER_IMAGE * len(line.images)
    return framing + estimate_text("".join([line.text, *calls, *reasoning]))
