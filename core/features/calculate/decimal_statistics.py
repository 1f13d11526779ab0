"""Gives sandboxed code a `statistics` that takes Decimal. Monty's own refuses it, and its modules cannot be changed."""

import re

PRELUDE = """
import statistics as _builtin
from decimal import Decimal as _Decimal

def _taking_decimals(builtin, exact, fewest):
    def function(data, *given, **named):
        data = list(data)
        if len(data) < fewest or not any(isinstance(each, _Decimal) for each in data):
            return builtin(data, *given, **named)
        return exact(data)
    return function

def _mean(data):
    return sum(data) / len(data)

def _squares(data):
    mean = _mean(data)
    return sum((each - mean) * (each - mean) for each in data)

class _Statistics:
    pass

_statistics = _Statistics()
_statistics.mean = _taking_decimals(_builtin.mean, _mean, 1)
_statistics.variance = _taking_decimals(_builtin.variance, lambda data: _squares(data) / (len(data) - 1), 2)
_statistics.pvariance = _taking_decimals(_builtin.pvariance, lambda data: _squares(data) / len(data), 1)
_statistics.stdev = _taking_decimals(_builtin.stdev, lambda data: _statistics.variance(data).sqrt(), 2)
_statistics.pstdev = _taking_decimals(_builtin.pstdev, lambda data: _statistics.pvariance(data).sqrt(), 1)
""" + "".join(
    f"_statistics.{name} = _builtin.{name}\n"
    for name in ("fmean", "median", "median_low", "median_high", "mode", "multimode", "quantiles", "StatisticsError")
)

_IMPORT = re.compile(r"(?:^|(?<=;))[ \t]*(from statistics )?import (\([\w\s,]+\)|[\w ,.]*\w)", re.MULTILINE)


def rebind_imports(code: str) -> str:
    """Return code in which whatever is imported of `statistics` is then replaced by the prelude's, on the same line."""

    def rebound(found: re.Match[str]) -> str:
        imported = [words for each in found[2].strip("()").split(",") if (words := each.split())]
        if found[1]:
            return found[0] + "".join(f"; {words[-1]} = _statistics.{words[0]}" for words in imported)
        return found[0] + "".join(f"; {words[-1]} = _statistics" for words in imported if words[0] == "statistics")

    return _IMPORT.sub(rebound, code)
