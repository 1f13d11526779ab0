"""The providers that `bethink setup` and the dashboard offer."""

from dataclasses import dataclass

from core.llm.targets import OPENAI


@dataclass(frozen=True)
class Preset:
    name: str
    url: str = ""
    asks_url: bool = False
    asks_key: bool = True
    advice: str = ""


PRESETS = (
    Preset("OpenAI", OPENAI),
    Preset(
        "Ollama",
        "http://localhost:11434/v1",
        asks_url=True,
        asks_key=False,
        advice="Start Ollama with OLLAMA_CONTEXT_LENGTH=16384. Its default leaves little room for a conversation.",
    ),
    Preset("OpenRouter", "https://openrouter.ai/api/v1"),
    Preset("Another OpenAI-compatible URL", asks_url=True),
)
