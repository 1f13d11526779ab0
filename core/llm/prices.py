"""What a call costs, in US dollars."""

from datetime import datetime

from babel.numbers import format_currency

from core.base.i18n import _, current_locale
from core.llm.targets import Target
from core.llm.types import Tokens

_LEAST_SHOWN = 0.0001


def cost_of(target: Target, tokens: Tokens, now: datetime) -> float | None:
    """Return what the provider charged, or else the price in the genai-prices table, or None if neither is known."""
    if tokens.cost is not None:
        return tokens.cost
    if not target.base_url.startswith("https://"):  # The table takes 30 MB, and knows only hosted providers.
        return None
    from genai_prices import Usage, calc_price

    used = Usage(
        input_tokens=tokens.prompt,
        cache_read_tokens=tokens.cached,
        cache_write_tokens=tokens.cache_written,
        output_tokens=tokens.completion,
    )
    model = target.model.removeprefix("models/")  # As Gemini lists them.
    try:
        price = calc_price(used, model, provider_api_url=target.base_url, genai_request_timestamp=now)
    except (LookupError, ValueError):
        return None
    return float(price.total_price)


def format_dollars(amount: float) -> str:
    """Return an amount in cents, or more finely where a few cents would hide most of it."""
    if 0 < amount < _LEAST_SHOWN:
        return _("under {amount}", amount=format_dollars(_LEAST_SHOWN))
    rounded = round(amount, 4 if amount < 0.1 else 2)
    return format_currency(rounded, "USD", locale=current_locale(), decimal_quantization=False)
