"""The language of a person's private chats, or of a room."""

from core.agent.request import Refused, Request
from core.base.i18n import LANGUAGES, _, current_locale
from core.base.replies import Action, Card, Reply
from core.base.text import clip, literal
from core.chat import languages
from core.language import locales

_AUTOMATIC = ("auto", "automatic", "off", "reset")


def language(request: Request, name: str) -> Reply:
    if not name:
        return _show(request)
    if name.lower() in _AUTOMATIC:
        return _set(request, None)
    locale = locales.find(name)
    if locale is None:
        name = literal(clip(name, 60))
        raise Refused(
            _('I don\'t know the language "{name}". Try a name such as Deutsch, or a code such as de.', name=name)
        )
    return _set(request, locale)


def press(request: Request, number: int) -> Reply:
    by_number: dict[int, str | None] = {0: None, **{_number_of(code): code for code in LANGUAGES}}
    if number not in by_number:
        raise Refused(_("That button no longer works."))
    return _set(request, by_number[number]).in_its_place()


def _number_of(code: str) -> int:
    """Return the number that names a language on a button, which holds only numbers."""
    return int(code, 36)


def _show(request: Request) -> Reply:
    here = languages.of(request.tx, request.settings, request.conversation)
    actions = [Action(_in_itself(code), f"language.set:{_number_of(code)}") for code in LANGUAGES]
    if here.is_chosen and here.wanted:
        text = _("The language here is {language}, by choice.", language=locales.display_name(here.wanted))
        actions.append(Action(_("Automatic"), "language.set:0"))
    else:
        name = locales.display_name(current_locale().language)
        text = _("The language here is {language}. I go by what you write, and by your app.", language=name)
    return Reply(text, Card(actions=tuple(actions)))


def _in_itself(code: str) -> str:
    return locales.display_name(code, code).capitalize()


def _set(request: Request, locale: str | None) -> Reply:
    """Choose a language, and say so in it."""
    languages.choose(request.tx, request.conversation, locale)
    with languages.speaking_in(request.tx, request.settings, request.conversation):
        if locale is None:
            return Reply(_("From now on I go by the language that you write in."))
        name = locales.display_name(locale)
        if locales.language_of(locale) in LANGUAGES:
            return Reply(_("From now on I speak {language} here. /language changes that.", language=name))
        text = _(
            "From now on my model answers in {language} here. My own cards and buttons are not translated into it,"
            " and stay in {other}.",
            language=name,
            other=locales.display_name(current_locale().language),
        )
        return Reply(text)
