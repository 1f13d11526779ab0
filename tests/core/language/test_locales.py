"""Which locale is served, and how it writes a time."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from core.base.i18n import speaking
from core.language import locales
from core.language.detection import detect_language
from core.language.time.formatting import format_time_with_zone, format_zone

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("wanted", "zone", "served"),
    [
        ([], "UTC", "en"),
        (["de"], "Europe/Vienna", "de_AT"),
        (["de"], "Asia/Tokyo", "de"),
        (["en"], "America/Chicago", "en_US"),
        (["en", "en_GB"], "America/Chicago", "en_GB"),
        (["it", "es_MX"], "UTC", "es_MX"),
        (["it"], "UTC", "en"),
        (["pt_ZZ"], "UTC", "pt"),
    ],
)
def test_the_first_language_with_words_is_served_with_the_likeliest_country(wanted, zone, served):
    assert locales.best_served(wanted, ZoneInfo(zone)) == served


@pytest.mark.parametrize(
    ("locale", "written"),
    [
        ("en", "Fri 15 Jan 2027, 15:05"),
        ("en_GB", "Fri 15 Jan 2027, 15:05"),
        ("en_US", "Fri, Jan 15, 2027, 3:05 PM"),
        ("de", "Fr., 15. Jan. 2027, 15:05"),
        ("es", "vie, 15 ene 2027, 15:05"),
        ("fr", "ven. 15 janv. 2027, 15:05"),
        ("ru", "пт, 15 янв. 2027 г., 15:05"),
        ("zh", "2027年1月15日周五 15:05"),
    ],
)
def test_a_time_follows_the_locales_habit_and_has_no_seconds(locale, written):
    with speaking(locale):
        assert (
            format_time_with_zone(datetime(2027, 1, 15, 14, 5, 30, tzinfo=UTC), BERLIN) == f"{written} (Europe/Berlin)"
        )


@pytest.mark.parametrize(("key", "shown"), [("Etc/UTC", "UTC"), ("Etc/GMT-2", "UTC+2"), ("Etc/GMT+11", "UTC-11")])
def test_a_fixed_zone_is_shown_as_its_offset(key, shown):
    assert format_zone(ZoneInfo(key)) == shown


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Wie wird das Wetter morgen in Hamburg?", "de"),
        ("МОЯ СЕСТРА ЖИВЁТ В КАЗАНИ", "ru"),
        ("我妹妹住在成都", "zh"),
        ("明日は会議があります", "ja"),
        ("danke", None),
        ("Jose Garcia", None),
        ("https://example.org/wie-wird-das-wetter-morgen 12:30", None),
        ("", None),
    ],
)
def test_a_language_is_named_only_if_it_is_beyond_doubt(text, language):
    assert detect_language(text) == language
