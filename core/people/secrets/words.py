"""The words by which people name a secret, state it and ask for it, in many languages. All are in lower case."""

import re
from collections.abc import Callable

from core.language import other_secrets
from core.language.secrets import Kind, SecretWords

_LANGUAGES = (*SecretWords.all(), other_secrets.WORDS)  # A secret is looked for in all, whatever the chat's language.


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _of_all(field: Callable[[SecretWords], str]) -> frozenset[str]:
    return _set(" ".join(map(field, _LANGUAGES)))


def has_remark_ending(word: str, label: str) -> bool:
    """Return whether the word ends as a remark does in the language of this label."""
    languages = (words for words in _LANGUAGES if re.fullmatch("|".join(words.labels.values()), label))
    return any(words.remark_endings and re.search(words.remark_endings, word) for words in languages)


_BY_PRECEDENCE: tuple[Kind, ...] = ("phrase", "password", "code", "key", "card")
LABELS = {kind: [words.labels[kind] for words in _LANGUAGES if kind in words.labels] for kind in _BY_PRECEDENCE}
STATEMENTS = [re.compile(each, re.IGNORECASE) for words in _LANGUAGES for each in words.statements]
COPULAS = _of_all(lambda words: words.copulas)
CHANGE_VERBS = _of_all(lambda words: words.change_verbs)
ADVERBS = _of_all(lambda words: words.adverbs)
OWNERS = _of_all(lambda words: words.owners)
GRAMMAR = COPULAS | ADVERBS | OWNERS | _of_all(lambda words: words.grammar)
REMARKS = _of_all(lambda words: words.remarks)
OTHER_THINGS = _of_all(lambda words: words.other_things)
UNITS = _of_all(lambda words: words.units)
ASKING = _of_all(lambda words: words.asking)
COURTESIES = _of_all(lambda words: words.courtesies)
ABOUT = _of_all(lambda words: words.about)

# Names that have a password's shape.
NAMES = _set("""
    wi-fi wifi wlan 1password lastpass keepass keepassxc bitwarden nordpass iphone ipad icloud imac macbook macos ios
    github gitlab paypal linkedin youtube tiktok whatsapp ebay playstation ps4 ps5 wpa2 wpa3 oauth2 sha256 sha-256 utf-8
    base64 argon2 argon2id pbkdf2 windows10 windows11 office365 mysql postgresql mongodb openai chatgpt wordpress
    onedrive javascript typescript fritz!box 5ghz 2.4ghz gmail google netflix amazon facebook instagram email e-mail
    root admin router android windows apple
""")  # fmt: skip

# In scripts whose words are joined, asking words and grammar are cut out wherever they stand.
JOINED_ASKING = "是什么|是什麼|是多少|是啥|什么|多少|告诉我|告訴我|教えて|何|なん|なに|뭐\\w*|무엇\\w*|알려\\w*"
JOINED_GRAMMAR = (
    "我们|我們|我|的|请问|请|来着|是|吗|呢|啊|记住|私|僕|わたし|うち|ください|でしたか|でした|ですか|です|だっけ|っけ|の|は|を"
    "|(?<!\\w)(?:내|제|나의|우리|좀|줘|[이가은는을를의])(?!\\w)|입니다|이야|(?<!\\w)야"
)
