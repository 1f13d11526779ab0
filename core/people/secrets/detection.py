"""Finds the secrets in a text: by their shape, or by a label such as "password" beside something that could be one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from core.language.secrets import Kind
from core.people.secrets import words

JOINED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
"""Kana, Han and Hangul, in which nothing need part a word from its neighbour."""

_VALUE_DISTANCE = 240  # Characters after a label. A seed phrase has up to 24 words.
_LIST_DISTANCE = 2000
_MOST_BETWEEN = 8  # Words between a label and its value.
_LETTER = rf"[^\W{JOINED}]"
_PREFIXED = f"(?=[{JOINED}\u0600-\u06ff])"  # Arabic joins its prepositions to the next word.
_LABEL = re.compile(
    rf"(?:(?<!{_LETTER})|{_PREFIXED})(?:"
    + "|".join(f"(?P<{kind}>{'|'.join(patterns)})" for kind, patterns in words.LABELS.items())
    + rf")(?:(?!{_LETTER})|(?<=[{JOINED}]))"
)
_SHAPES: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("key", re.compile(
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*(?P<value>[^-](?:[^-]|-(?!----))*?)"
        r"\s*(?:-----END|\n\n(?![\w+/]{40})|\Z)"
    )),
    ("key", re.compile(
        r"(?<![\w-])(?P<value>(?:sk-|[sr]k_(?:live|test)_|xox[a-z]-|xapp-|gh[pousr]_|github_pat_|glpat-|hf_|gsk_|xai-"
        r"|npm_|pypi-|whsec_|shpat_|dop_v1_|syt_|AIza|ya29\.|SG\.|eyJ|AGE-SECRET-KEY-)"
        r"(?=[\w.-]{0,60}[A-Z\d])[\w.-]{14,}[\w-]|A[KS]IA[A-Z\d]{16}|\d{6,12}:[\w-]{30,})", re.ASCII
    )),
    ("key", re.compile(r"\b(?:Bearer|Authorization: Basic) (?P<value>(?=\S{0,40}\d)[\w.~+/=-]{15,}[\w=])", re.ASCII)),
    ("key", re.compile(r"hooks\.slack\.com/services/(?P<value>[\w/]{20,})")),
    ("key", re.compile(r"[?&](?:token|key|secret|sig|apikey)=(?P<value>[\w.%-]{12,}\w)", re.ASCII)),
    ("password", re.compile(r"://[^/\s:@]*:(?P<value>(?!pass(?:word)?@)[^/\s<{$][^/\s]{2,199})@[\w\[]")),
)  # fmt: skip
_CARD = re.compile(
    r"(?<![\dA-Za-z./=_-])(?<!\d )(?:[2-6]\d{3}(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})(?![\dA-Za-z]|-\d)"
)
_TOKEN = re.compile(
    r"""(?<![^\W\u3040-\ud7a3])(?:"(?P<a>[^"\n]{3,100})"|'(?P<b>[^'\n]{3,100})'(?!\w)|`(?P<c>[^`\n]{3,100})`"""
    r"""|[“„«‘] ?(?P<d>[^”“»’\n]{3,100}?) ?[”“»’])|「(?P<e>[^」\n]{3,100})」"""
    r"|(?P<digits>[#*]?\d{1,4}(?:[ -]\d{1,4}){1,7}[#*]?(?![\w:/-]))"
    rf"|(?P<sign>[:=：]+|[-–—]+>?(?=\s)|→)|(?P<end>[\n。？！；])|(?P<joined>[{JOINED}]+)"
    rf"|[^\s:：，、。？！；{JOINED}](?:[^\s：，、。？！；:{JOINED}]|:(?=\S))*"
)
_CJK_COPULA = re.compile("(?:是|为|為|成|は|は今|[은는이가])$")
_NOT_A_VALUE = re.compile(
    r"\w+://.*|www\..*|[^@]+@[\w-]+\.[a-z.]{2,}|\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d+|\d\d?:\d\d.*|\d+(?:st|nd|rd|th|[ap]m|k)"
    r"|[$€£]\d[\d,.]*|\d+-[a-z]+|[<{\[(].*|\$\{.*|\$[A-Z_]+|[*x•.]+|[~/].*/.*|[\w.]+[(\[].*|[a-z_]+(?:\.[a-z_]+)+|\\.*"
    r"|[a-z_]+=[^=]+"
)
_TURKISH_ENDING = re.compile("(?:[dt][ıiuü]|yor|m[ıiuü]ş|[nr]d[ae]|[fpstkçş]t[ae])$")
_NEXT_CLAUSE = ("and", "but", "und", "y", "et", "btw", "now", "by", "if", "-")
_NOT_LATIN = re.compile(r"[^\x00-\u024f]")
_BEFORE = re.compile(
    rf"(?P<value>\S{{4,64}}) (?:{'|'.join(words.COPULAS - {'to'})}|as)"
    rf" (?:{'|'.join(words.OWNERS)}) (?:[\w-]+ ){{0,2}}$",
    re.IGNORECASE,
)
_SOURCE_CODE = re.compile(
    r"\w\(\S|\w\[\S|[{}]|</?\w+[ >]|==| \* \d|^\s*(?:if|elif|return) .*:$"
    r"|^\s*[\w.]+ = [\w.]*[_.][\w.]*$"
)
_ASSIGNED = re.compile(r"""["']?\s*[:=]\s*(["'])(?P<quoted>[^"'\n]+)\1|=(?P<bare>[^\s"'(),;]+)(?!\S)""")
_LOGIN = re.compile(
    r"\b(?:log-?in|credentials|creds|zugangsdaten|wi-?fi)\b[^\n./]{0,30}?(?::|\bis|\bare) \S+ / (?P<value>\S{5,64})",
    re.IGNORECASE,
)
_PASS = re.compile(r"(?<![\w-])(?<!\w )pass ?[:=] ?(?P<value>\S{5,64})", re.IGNORECASE)
_NEW_VALUE = re.compile(
    r"\b(?:(?:new|other|current) one is|(?:it['’]s|it is) now|now it(?:['’]s| is)|(?:changed|set|reset) it to|i meant"
    r"|das neue ist|le nouveau est|la nueva es|новый)[:,]? (?:now )?(?P<value>\S{4,64})",
    re.IGNORECASE,
)
_CORRECTION = re.compile(
    r"(?:(?:oops|sorry|no|typo|actually|correction|wait|i meant?|it['’]?s|it is|make that|now)\b[,:.!]* )*\*?"
    r"(?P<value>\S{4,64})",
    re.IGNORECASE,
)
_SEVERAL = re.compile(r"pass ?words|contraseñas|senhas|пароли")


@dataclass(frozen=True)
class FoundSecret:
    value: str
    kind: Kind


@dataclass(frozen=True)
class SecretLabel:
    kind: Kind
    start: int
    end: int


@dataclass(frozen=True)
class _Token:
    text: str
    is_quoted: bool = False
    is_sign: bool = False
    ends_clause: bool = False

    @property
    def word(self) -> str:
        return self.text.lower()

    @property
    def joins(self) -> bool:
        """Whether it is what stands between a label and its value."""
        return self.is_sign or self.word in words.COPULAS or bool(_CJK_COPULA.search(self.text))


def lowered(text: str) -> str:
    """Return the text in lower case, with each character in its place."""
    return text.replace("İ", "i").lower()


def labels(text: str) -> list[SecretLabel]:
    found = _LABEL.finditer(lowered(text))
    return [
        SecretLabel(next(kind for kind in words.LABELS if match[kind]), match.start(), match.end()) for match in found
    ]


def find(text: str) -> list[FoundSecret]:
    """Return each secret that the text states, once."""
    found = [FoundSecret(match["value"], kind) for kind, shape in _SHAPES for match in shape.finditer(text)]
    found += [FoundSecret(match[0], "card") for match in _CARD.finditer(text) if _passes_luhn(match[0])]
    for pattern in (_LOGIN, _PASS):
        values = (_stripped(match["value"]) for match in pattern.finditer(text))
        found += [FoundSecret(value, "password") for value in values if _looks_like_password(value)]
    named = labels(text)
    if named:
        found += [FoundSecret(value, "password") for value in _stated_otherwise(text)]
    for label in named:
        labelled = _value_after(text, label) or _value_before(text, label)
        if labelled:
            found.append(FoundSecret(labelled, label.kind))
        found += [FoundSecret(value, label.kind) for value in _further_values(text, label)]
    return list({each.value: each for each in found}.values())


def holds_secret(text: str) -> bool:
    return bool(find(text))


def find_answer(question: str, answer: str) -> list[FoundSecret]:
    """Return a secret that is a message by itself, after one that asks for it or leads up to it."""
    named = labels(question)
    value = _stripped(answer.strip())
    if named and not find(question) and len(value.split()) == 1 and _has_shape_of(value, named[-1].kind):
        return [FoundSecret(value, named[-1].kind)]
    return []


def find_correction(earlier: str, text: str) -> list[FoundSecret]:
    """Return a secret that replaces the one in its writer's last message, as in "oops, I meant hunter3"."""
    stated = find(earlier)
    correction = _CORRECTION.fullmatch(text.strip())
    value = _stripped(correction["value"]) if correction else ""
    return [FoundSecret(value, stated[-1].kind)] if stated and _has_shape_of(value, stated[-1].kind) else []


def _stated_otherwise(text: str) -> Iterator[str]:
    """Yield the passwords that are given in a word order of one language's own."""
    for statement in words.STATEMENTS:
        for match in statement.finditer(text):
            value = match["value"].rstrip("!")
            name = next((lowered(match[0][label.start : label.end]) for label in labels(match[0])), "")
            is_unspaced = bool(re.match(f"[{JOINED}]", value))
            if is_unspaced or _has_shape_of(value, "password") or _plain_words([_Token(value)], "password", name):
                yield value


def _further_values(text: str, label: SecretLabel) -> list[str]:
    """Return the values that share a label: each of a list under "passwords:", and one after "the new one is"."""
    rest = text[label.end :]
    values = [_stripped(match["value"]) for match in _NEW_VALUE.finditer(rest[:_VALUE_DISTANCE])]
    heading = re.match(r"(?: \w+){0,3}(?: are)?:", rest)
    if heading and _SEVERAL.fullmatch(lowered(text[label.start : label.end])):
        listed = rest[heading.end() : _LIST_DISTANCE].strip().partition("\n\n")[0]
        values += filter(_looks_like_password, map(_stripped, re.split(r"\s+|:(?!//)", listed)))
    return [value for value in values if _has_shape_of(value, label.kind)]


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _stripped(token: str) -> str:
    """Return the token without the punctuation and emphasis around it."""
    token = token.rstrip(".,;?…।؟،")
    token = token.removeprefix("**").removesuffix("**")
    if emphasised := re.fullmatch(r"(\*|__?)(.+?)\1[.!]?", token):
        return emphasised[2]
    return token if "(" in token[1:] else token.removeprefix("(").rstrip(")")


def _tokens(text: str) -> Iterator[_Token]:
    """Yield the tokens of the first sentence. A colon may have its value alone on the next line."""
    after_sign = False
    for match in _TOKEN.finditer(text):
        if match["end"]:
            if after_sign and re.match(r"\n\s*\S+ *(?:\n|$)", text[match.start() :]):
                continue
            return
        after_sign = bool(match["sign"])
        if quoted := next(filter(None, match.group("a", "b", "c", "d", "e")), None):
            yield _Token(quoted, is_quoted=True)
        elif bare := _stripped(match[0]):
            ends_sentence = match[0][-1] in ".?!।؟"
            yield _Token(bare, is_sign=after_sign, ends_clause=ends_sentence or match[0][-1] in ",;،")
            if ends_sentence:
                return
        elif match[0][-1] in ".?":
            return


def _looks_like_password(token: str) -> bool:
    """Return whether it is unlike any word, name or number that a sentence would have."""
    core = token.rstrip("!")
    if len(core) < 4 or _NOT_A_VALUE.fullmatch(core) or re.split("['’]", core.lower())[0] in words.NAMES:
        return False
    has_letters = any(map(str.isalpha, core))
    return has_letters and bool(re.search(r"\d|[!@#$%^&*+=?~]|[a-z][A-Z].*[a-z][A-Z]", core))


def _is_number(token: str, least: int) -> bool:
    digits = sum(map(str.isdigit, token))
    is_date = bool(re.fullmatch(r"\d{4}-\d\d-\d\d", token))
    return bool(re.fullmatch(r"[#*]?\d[\d -]*[#*]?!?", token)) and digits >= least and not is_date


def _has_shape_of(token: str, kind: Kind) -> bool:
    """Return whether its shape alone makes it a secret of this kind, once one has been named."""
    if kind == "card":
        return _is_number(token, 13)
    if kind == "key":
        return len(token) >= 12 and _looks_like_password(token)
    return _is_number(token, 4) or _looks_like_password(token)


def _value_after(text: str, label: SecretLabel) -> str | None:
    """Return the value that follows a label in its sentence, if there is one."""
    rest = text[label.end : label.end + _VALUE_DISTANCE]
    line = text[max(label.start - _VALUE_DISTANCE, 0) : label.end].rpartition("\n")[2] + rest.partition("\n")[0]
    if _SOURCE_CODE.search(line) or rest.startswith("`"):  # There, "password" is mostly a variable's name.
        assigned = _ASSIGNED.match(rest)
        value = (assigned["quoted"] or assigned["bare"]) if assigned else ""
        if _has_shape_of(value, label.kind):
            return value
        if not re.match(r"(?: \w+){0,4} is ", rest):
            return None
    rest = re.sub(r"""^(?:["'](?=\s*[:=])|\*\*|['’](?=s ))""", "", rest)
    tokens = list(_tokens(rest))
    if not tokens or tokens[0].word in words.OTHER_THINGS or rest.startswith("-----"):
        return None
    lead = lowered(text[max(label.start - 40, 0) : label.start])
    name = lowered(text[label.start : label.end])
    if name == "pin" and tokens[0].word in ("it", "this", "that", "the", "my", "a", "these"):
        return None
    is_changed = bool(words.CHANGE_VERBS & {*lead.split(), *(token.word for token in tokens[:_MOST_BETWEEN])})
    is_foreign = bool(_NOT_LATIN.search(name))
    plain = None
    for place, token in enumerate(tokens[: _MOST_BETWEEN + 1]):
        before = tokens[:place]
        after = tokens[place + 1 :]
        if _begins_another_statement(token, before):
            break
        joiner = next((each for each in reversed(before) if each.word not in words.ADVERBS), None)
        is_joined = joiner is not None and joiner.joins
        if _is_value(token, label.kind, before, after, is_joined=is_joined):
            return token.text.rstrip("!") if _is_number(token.text, 3) else token.text
        if plain or label.kind not in ("password", "phrase") or any(each.ends_clause for each in before):
            continue
        if is_joined and joiner and _names_the_label(before, name, is_changed=is_changed):
            plain = _plain_words(tokens[place:], label.kind, name)
        elif is_foreign and token.text.isascii() and all(_NOT_LATIN.search(each.text) for each in after[:1]):
            # Languages with no "is" before a value: a Latin word stands out, unless it is what the secret is for.
            if not before or not after or after[0].word == "है":
                is_after_verb = lead.rstrip().endswith(tuple(words.CHANGE_VERBS))  # "Сбросить пароль Steam"
                is_purpose = before[-1].word in words.GRAMMAR if before else is_after_verb
                plain = None if is_purpose else _plain_words([token], label.kind, name)
        elif re.fullmatch("[sş]ifre(?:m|miz|si)|parola(?:m|mız|sı)", name) and len(tokens) == 1:
            is_inflected = _TURKISH_ENDING.search(token.word) or token.word in words.ASKING
            plain = None if is_inflected or "?" in rest else _plain_words(tokens, label.kind, name)
    return plain


def _begins_another_statement(token: _Token, before: Sequence[_Token]) -> bool:
    """Return whether a new clause starts, as at "my" in "the password is on the fridge and my flight is BA2490"."""
    return token.word in ("my", "our") and any(each.joins for each in before) and before[-1].word in ("and", "but")


def _is_value(token: _Token, kind: Kind, before: Sequence[_Token], after: Sequence[_Token], *, is_joined: bool) -> bool:
    if token.is_quoted:
        is_said = (is_joined or not before) and kind in ("password", "phrase") and token.word not in words.REMARKS
        return _has_shape_of(token.text, kind) or (is_said and not _NOT_A_VALUE.fullmatch(token.text))
    if after and not token.ends_clause and after[0].word in words.UNITS:
        return False
    is_purpose = not is_joined and not token.ends_clause and any(each.joins for each in after[:3])
    if is_purpose and any(_has_shape_of(each.text, kind) for each in after[:5]):  # "The code for flat 1204 is 5566."
        return False
    if kind == "code" and is_joined and _is_number(token.text, 3):
        return True
    if not _has_shape_of(token.text, kind):
        return False
    if is_joined or not before:
        return True
    is_year = bool(re.fullmatch(r"(?:19|20)\d\d", token.text))
    is_elsewhere = before[-1].word in ("in", "on", "at", "since", "from", "room", "page", "error", "ticket", "call")
    return not (is_year or is_elsewhere)


def _names_the_label(before: Sequence[_Token], name: str, *, is_changed: bool) -> bool:
    """Return whether the words up to "is" only say what the secret is for, as in "password for the shop is"."""
    between = [each for each in before if each.word not in words.ADVERBS]
    if between[-1].word == "to" and not (is_changed or name.startswith("has")):
        return False
    purpose = list(takewhile(lambda each: not each.joins or each.word == "to", between[:-1]))
    if name.startswith(("clave", "parola")) and not purpose:  # Also "the key is patience", and Italian's "word".
        return False
    if not purpose or _NOT_LATIN.search(name):
        return True
    begins_clause = {"and", "but", "because", "so", "that", "which", "it", "i", "und", "y", "et"}
    is_about = purpose[0].word in words.GRAMMAR | words.CHANGE_VERBS
    return is_about and not begins_clause & {each.word for each in purpose}


def _plain_words(tokens: Sequence[_Token], kind: Kind, name: str) -> str | None:
    """Return a password made of ordinary words.

    It is all of a clause, with no word that a sentence about a password would have.
    """
    clause: list[str] = []
    for token in tokens:
        is_other_script = bool(clause) and clause[0].isascii() and bool(_NOT_LATIN.search(token.text))
        if is_other_script or (clause and token.word in _NEXT_CLAUSE):
            break
        clause.append(token.text.rstrip("!"))
        if token.ends_clause:
            break
    if not all(re.fullmatch(rf"{_LETTER}+(?:[-_.]{_LETTER}+)*", word) for word in clause):
        return None
    if kind == "phrase" and len(clause) >= 12 and sum(word in words.GRAMMAR for word in clause) <= len(clause) // 4:
        return " ".join(clause)
    unlikely = words.GRAMMAR | words.REMARKS | words.ASKING | (words.NAMES - {"admin", "root"})
    if len(clause) >= 4:  # Among so many, one may be an adjective by chance.
        unlikely -= words.REMARKS
    if len(clause) > 6 or len("".join(clause)) < 4 or any(word.lower() in unlikely for word in clause):
        return None
    if words.has_remark_ending(clause[0], name):
        return None
    return " ".join(clause)


def _value_before(text: str, label: SecretLabel) -> str | None:
    """Return the value that stands before its label, as in "4471 is the door code"."""
    match = _BEFORE.search(text[max(label.start - 100, 0) : label.start])
    value = _stripped(match["value"]).strip("\"'“”`") if match else ""
    following = text[label.end : label.end + 20].lower().split()
    if following and following[0] in words.OTHER_THINGS:
        return None
    return value if _has_shape_of(value, label.kind) else None
