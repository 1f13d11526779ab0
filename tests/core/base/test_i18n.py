from datetime import time

from core.base.i18n import _, speaking
from core.language.time.formatting import format_clock


def test_an_abbreviations_dot_also_ends_its_sentence():
    with speaking("es_MX"):
        clock = format_clock(time(22, 35))
        assert _("Until {time}. Or {time}, then.", time=clock) == "Until 10:35 p.m. Or 10:35 p.m., then."


def test_other_values_keep_the_full_stop():
    assert _("Until {time}.", time="22:35") == "Until 22:35."
    assert _("{time}...", time="10 p.m.") == "10 p.m...."
