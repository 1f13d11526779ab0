"""After its own turn a secret reaches no model and no embeddings server, and code shows it to whoever may read it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from core.people.secrets.masking import PLACEHOLDER
from tests.standins.model import call
from tests.support.memory_steps import forgets, held, pass_time, tells
from tests.support.waiting import eventually
from tests.support.world import FAMILY


def sent_since(model, count):
    return json.dumps([asked.body for asked in (*model.requests[count:], *model.chores)]).lower()


def test_a_password_is_sent_in_its_own_turn_and_never_again(world, ada, model):
    model.will("Got it: **Hunter22**.")
    ada.asks("My wifi password is hunter22 and the router is in the hall")
    assert "hunter22" in model.requests[0].question
    ada.asks("/pin"), ada.asks("remember that the gate code is 4471"), ada.asks("add hunter22 to the todo list")
    model.will(call("recall", query="wifi password gate code"), "Done.")
    ada.asks("Search your memory for the router")
    ada.asks("What should I do first on my todo list, do you think?")
    pass_time(world, minutes=11), pass_time(world, days=1)
    sent = sent_since(model, 1)
    assert ("hunter22" in sent, "4471" in sent, "router is in the hall" in sent) == (False, False, True)


def test_a_number_that_is_also_a_pin_is_read_as_typed_and_stays_hidden_in_the_history(ada, model):
    ada.asks("remember that my PIN is 8832")
    ada.asks("Is 8832 a prime?")
    assert (model.requests[-1].question, model.requests[-1].text.count("8832")) == ("Is 8832 a prime?", 1)


def test_a_secret_that_is_a_message_by_itself_is_withheld(ada, model):
    model.will("Go on.", "Noted.")
    ada.asks("Here comes the password for the shed"), ada.asks("k9Lm2pQ"), ada.asks("Name a prime")
    assert "k9lm2pq" not in sent_since(model, 2)


def test_the_rest_of_a_message_with_a_secret_is_learned_from(world, ada):
    ada.asks("The gate code is 4471 and I keep bees")
    tells(world, ada, "Our wifi password is on the fridge and I live in Porto", fact="Ada lives in Porto")
    assert held(world) == ["Ada lives in Porto"]
    assert "The gate code is # and I keep bees" in PLACEHOLDER.sub("#", world.model.chores[0].last)


def test_code_shows_the_latest_secret_with_no_model_and_only_to_who_may_read_it(stopped):
    ada, bo = stopped.start(BETHINK_MODEL=None).ada, stopped.bo
    ada.asks("remember that my wifi password is hunter22"), ada.asks("remember that my bank PIN is 8832")
    assert ada.asks("what's my wifi password?") == "my wifi password is hunter22 (12 Jan 2027)"
    ada.asks("My wifi password is now a*b_9")
    assert ada.asks("What is the wifi password?") == "My wifi password is now a*b_9 (12 Jan 2027)"
    assert "8832" not in bo.asks("what's my bank PIN?") + ada.in_group(FAMILY).asks("@bethink_bot what's my bank PIN?")
    forgets(ada, "/forget bank PIN")
    assert "8832" not in stopped.dump()


def test_a_placeholder_in_an_answer_is_filled_in_only_where_its_secret_may_be_read(ada, bo, model):
    ada.asks("remember that my wifi password is hunter22")
    model.otherwise = lambda asked: f"Voilà: {PLACEHOLDER.search(asked.last)[0]}"
    assert ada.asks("How does a guest get on my wifi, with which password?") == "Voilà: hunter22"
    placeholder = PLACEHOLDER.search(model.requests[-1].last)[0]
    model.otherwise = lambda _: placeholder
    assert bo.asks("Name a prime") == ada.in_group(FAMILY).asks("@bethink_bot name a prime") == placeholder
    assert "hunter22" not in sent_since(model, 0)


class Embeddings(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.texts += texts
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": [{"embedding": [0, 1]} for _ in texts]}).encode())

    def log_message(self, *_):
        pass


@pytest.mark.full_world
def test_an_embeddings_server_never_sees_a_secret(stopped):
    with ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as server:
        server.texts = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        ada = stopped.start(BETHINK_EMBEDDING_MODEL="flat", BETHINK_EMBEDDING_BASE_URL=url).ada
        stopped.model.will("Got it, hunter22.")
        ada.asks("My wifi password is hunter22"), ada.asks("Does hunter22 rhyme with anything?")
        pass_time(stopped, minutes=11)
        eventually(lambda: "Got it, [secret]." in server.texts)
        server.shutdown()
    assert "hunter22" not in " ".join(server.texts)


def test_a_corrected_password_is_withheld_too(ada, model):
    ada.asks("my wifi password is hunter2"), ada.asks("oops, I meant hunter3"), ada.asks("Name a prime")
    assert "hunter" not in model.requests[-1].text


def test_a_secret_is_shown_for_a_please(ada, model):
    ada.asks("my bank password is otter551")
    assert "otter551" in ada.asks("bank password please")
    assert len(model.requests) == 1
