"""Keeps a tool's own secrets out of what it says."""

import json
from collections.abc import Iterable
from urllib.parse import quote

from core.base.text import storable

_SHORTEST = 6  # Anything shorter would strike out ordinary words.


def redact(text: str, secrets: Iterable[str]) -> str:
    """Return the text without these secrets, plain or escaped, and fit to be stored."""
    forms = {
        form
        for secret in secrets
        if len(secret) >= _SHORTEST
        for form in (secret, quote(secret, safe=""), json.dumps(secret)[1:-1])
    }
    text = storable(text)
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, "[secret]")
    return text
