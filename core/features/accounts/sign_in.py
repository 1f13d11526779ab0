"""A link that signs its person in to the dashboard."""

from core.agent.request import Refused, Request
from core.base.errors import Fault
from core.base.i18n import _
from core.base.replies import Reply
from core.base.text import literal
from core.chat import chats
from core.people import credentials
from core.people.credentials import SIGN_IN_LIFETIME


def dashboard(request: Request, _words: str) -> Reply:
    if request.conversation.platform == chats.WEB:  # Or a key could make a session that outlives it.
        raise Refused(_("Ask for that in your usual chat, or run `bethink dashboard` where I'm installed."))
    settings = request.settings
    try:
        link = credentials.sign_in_link(request.tx, settings, request.asker, request.now)
    except Fault as fault:
        raise Refused(literal(str(fault))) from None
    text = _("This link signs you in once, within {minutes} minutes.", minutes=SIGN_IN_LIFETIME.seconds // 60)
    if not settings.public_url:
        text += " " + _("It opens only where I'm installed, until `BETHINK_PUBLIC_URL` is set.")
    return Reply(f"{text}\n\n<{link}>", remembered=text)
