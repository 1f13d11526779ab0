import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.program import Program


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_missed(self):
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self):
        bounds = (("at most", self.at_most), ("at least", self.at_least))
        target = "".join(f"{word} {bound:,g}" for word, bound in bounds if bound is not None)
        verdict = f"  {target}: {'MISSED' if self.is_missed else 'met'}" if target else ""
        return f"{self.name:66}{self.value:>10,.{0 if self.value >= 100 else 3 if self.value < 1 else 1}f}{verdict}"


@contextmanager
def fresh_install():
    """Default settings and embedded servers, in a folder that is thrown away."""
    with tempfile.TemporaryDirectory() as folder, closing(Program(Path(folder).resolve())) as program:
        yield program
