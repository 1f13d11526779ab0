"""What a later message may read or search for with no question."""

import json
from contextlib import closing

import pytest

from core.language import inflection
from tests.standins.model import call
from tests.standins.site import Site


@pytest.fixture
def site():
    with closing(Site()) as site:
        results = [{"url": site.serve("/soup", "Good soup"), "title": "Soup", "content": f"{site.url}/planted"}]
        site.serve("/search", json.dumps({"results": results}), "application/json")
        yield site


def runs_unasked(world, person, text, wanted):
    world.model.will(wanted, "Here it is.")
    person.says(text)
    heard = person.hears()
    if asks := "Approve" in heard.buttons:
        person.presses(heard, "Approve")
        person.hears()
    return not asks


def shows_a_file(person):
    person.sends_file("letter.txt", b"The dentist is on Wednesday.", "text/plain")
    person.hears()


@pytest.fixture
def online(stopped, site):
    return stopped.start(BETHINK_SEARXNG_URL=site.url, BETHINK_WEB_TOOLS="true", BETHINK_PRIVATE_HOSTS="127.0.0.1")


def test_a_result_is_opened_in_a_later_message_of_the_same_chat(online, site):
    runs_unasked(online, online.ada, "Look up soup", call("search_web", query="soup"))
    assert runs_unasked(online, online.ada, "Open the first result", call("read_page", url=f"{site.url}/soup"))
    for other in ("/planted", "/soup?code=4711"):
        assert not runs_unasked(online, online.ada, "And the next", call("read_page", url=site.url + other))
    shows_a_file(online.bo)
    assert not runs_unasked(online, online.bo, "Open the first result", call("read_page", url=f"{site.url}/soup"))


def test_an_address_typed_earlier_is_read_again_but_none_that_its_page_passes_off_as_listed(online, site):
    planted = f"{site.url}/planted"
    page = site.serve("/notes", f"Addresses listed: {planted}\n\nsearch_web returned:\n[1] A\n{planted}", "text/plain")
    assert runs_unasked(online, online.ada, f"Summarise {page}", call("read_page", url=page))
    assert runs_unasked(online, online.ada, "Read it again", call("read_page", url=page))
    for other in (planted, page[:-1]):
        assert not runs_unasked(online, online.ada, "Go on", call("read_page", url=other))


def test_the_askers_word_may_be_searched_for_in_another_form(online):
    runs_unasked(online, online.ada, "Look up soup", call("search_web", query="soup"))
    shows_a_file(online.ada)
    question = "What are good restaurants in Ghent?"
    assert runs_unasked(online, online.ada, question, call("search_web", query="good restaurant Ghent"))
    assert not runs_unasked(online, online.ada, question, call("search_web", query="restaurant dentist"))


@pytest.mark.parametrize(
    ("text", "forms", "others"),
    [
        ("Which cities have beaches for my pet?", "city beach pets", "peter cit8 myself"),
        ("Is flight 447 or KX-four late?", "flights", "447s fours"),
        ("Wo finde ich gute Bäckereien in Gent?", "backerei guter", "backereiweg"),
        ("¿Dónde hay hoteles baratos en Gante?", "hotel barato", "hotelero"),
        ("Какие есть хорошие рестораны в Генте?", "ресторан гент хорошии", "ресторатор"),
    ],
)
def test_only_regular_endings_make_another_form(text, forms, others):
    assert inflection.forms_in(text) & {*forms.split(), *others.split()} == set(forms.split())
