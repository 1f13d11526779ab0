"""The shape of a language's words for naming a secret, stating it and asking for it. All are in lower case."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from core.language.phrasebook import Words

Kind = Literal["password", "phrase", "code", "key", "card"]


@dataclass(frozen=True, kw_only=True)
class SecretWords(Words):
    """The first three are regular expressions, and the rest are words with spaces between them."""

    file = "secrets"

    labels: Mapping[Kind, str]
    """One that is in a script with spaces is matched from the start of a word to its end."""
    statements: tuple[str, ...] = ()
    """Word orders, other than label, "is" and value, in which a `value` is given as a password."""
    remark_endings: str = ""
    """After one of its labels, these make a word a remark, as "expired" is."""
    copulas: str = ""
    """What stands between a label and its value."""
    change_verbs: str = ""
    adverbs: str = ""
    owners: str = ""
    grammar: str = ""
    """Words that carry a sentence, and so are neither a password nor what one is for."""
    remarks: str = ""
    """What people say of a password, other than what it is."""
    other_things: str = ""
    """After a label, these make it the name of something else."""
    units: str = ""
    asking: str = ""
    """With a label, what it is for and `courtesies`, these make up the whole of a request to be shown a secret."""
    courtesies: str = ""
    about: str = ""
    """These ask about a secret, and not for it."""
