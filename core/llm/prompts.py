"""The prompts in configs/prompts."""

from functools import cache
from importlib.resources import files

from core.config.settings import Settings


@cache
def prompt(name: str) -> str:
    return (files("configs") / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def prompt_with_persona(name: str, settings: Settings) -> str:
    """Return a prompt that says who is speaking, with the assistant's name and voice filled in."""
    return prompt(name).format(name=settings.name, voice=settings.voice or prompt("voice"))
