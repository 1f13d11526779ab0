"""Matches a language's patterns against text as people type it: in any case, and with or without accents."""

import re
import unicodedata
from functools import cache

UNSPACED = "[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]"

_UNACCENTED = {
    code: base for code in range(0xC0, 0x250) if (base := unicodedata.normalize("NFD", chr(code))[0]).isascii()
}
_MARKS = str.maketrans("’，、。！？：；\u00a0\u202fёЁ", "',,.!?:;  еЕ")
# The traditional forms of the characters that the Chinese patterns use most.
_SIMPLIFIED = str.maketrans(
    "謝記憶別請幫們這個麼嗎對錯說話關於從現開後總遠覺單設計劃務筆見啦時鐘銷復確認發問為剛條刪購買鬧鈴經會將過結順",
    "谢记忆别请帮们这个么吗对错说话关于从现开后总远觉单设计划务笔见啦时钟销复确认发问为刚条删购买闹铃经会将过结顺",
)
_SPELLING = _MARKS | _SIMPLIFIED
_PLAIN = _SPELLING | _UNACCENTED


def plain(text: str) -> str:
    """Return the text as patterns see it. Each character keeps its place, so a match can be cut from the original."""
    return text.translate(_PLAIN)


def accented(text: str) -> str:
    """Return the same with its accents, which a model writes reliably, and which tell "agregué" from "agregue"."""
    return text.translate(_SPELLING)


def is_unspaced(text: str) -> bool:
    """Return whether it is in a script that has no spaces between its words."""
    return bool(re.search(UNSPACED, text))


@cache
def compiled(pattern: str, *, with_accents: bool = False) -> re.Pattern[str]:
    """Compile a pattern for `plain` or `accented` text. An empty one matches nothing."""
    return re.compile((accented if with_accents else plain)(pattern) or "(?!)", re.IGNORECASE | re.DOTALL)


def search(pattern: str, text: str) -> re.Match[str] | None:
    return compiled(pattern).search(plain(text))


def match(pattern: str, text: str) -> re.Match[str] | None:
    return compiled(pattern).match(plain(text))


def fullmatch(pattern: str, text: str) -> re.Match[str] | None:
    return compiled(pattern).fullmatch(plain(text))
