"""Whether conversations of up to 60,000 characters are whole in the prompt of their last turn."""

from benchmarks.explained import read_rows
from benchmarks.harness import Figure, fresh_install
from core.people.secrets import masking

LONGEST = 60_000
QUESTION = "So where does that leave us?"


def _opening(path):
    """Return a conversation's first exchanges, as many as the length allows. Each text is on one line."""
    texts = [" ".join(row["text"].split()) for row in read_rows(path)]
    exchanges = []
    length = 0
    for exchange in zip(texts[::2], texts[1::2], strict=False):
        length += sum(map(len, exchange))
        if length > LONGEST:
            break
        exchanges.append(exchange)
    return exchanges


def _is_whole(program, person, exchanges):
    """Play the exchanges in the terminal. An answer counts only if the model was asked for it."""
    answers = dict(exchanges)
    given = []

    def answer(asked):
        given.append(answers.get(asked.question, "Fine."))
        return given[-1]

    program.model.otherwise = answer
    typed = "\n".join([*(said for said, _ in exchanges), QUESTION])
    program.run("chat", "--person", person, typed=typed).check_returncode()
    last = program.model.requests[-1]
    assert last.question == QUESTION
    texts = [*answers, *given[:-1]]
    for secret in masking.values_in(texts):  # A password is shown as a placeholder.
        texts = [piece for text in texts for piece in text.split(secret)]
    return all(text in last.text for text in texts)


def measure(data):
    with fresh_install() as program:
        for name in ("locomo", "beam"):
            paths = sorted((data / name).glob("*.messages.jsonl"))
            whole = sum(_is_whole(program, path.name.partition(".")[0], _opening(path)) for path in paths)
            yield Figure(f"whole at the last turn, of {len(paths)} in {name}", whole, at_least=len(paths))
