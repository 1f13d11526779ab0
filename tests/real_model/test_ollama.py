"""A real Ollama, which cuts a prompt that is too long without a word."""

import pytest

from core.llm.types import ChatMessage, Prompt, PromptTooLong
from tests.core.llm.test_servers import Bench


def test_doctor_finds_the_window_that_the_model_was_loaded_with(program, ollama):
    assert "512 tokens, going by its server" in program.run("doctor", **ollama).stdout


@pytest.mark.parametrize(
    "text",
    ["word " * 5000, "请提醒我明天早上给医生打电话，并把会议改到下个星期。" * 13],
    ids=["plainly too long", "longer than its estimate"],
)
def test_a_prompt_that_it_would_cut_is_refused(stopped, ollama, text):
    with pytest.raises(PromptTooLong, match="512 tokens"):
        Bench(stopped, **ollama).ask(Prompt((ChatMessage("user", text),)))
