from tests.support.world import FAMILY


def test_a_room_has_its_own_memory(world, ada, model):
    here, elsewhere = ada.in_group(FAMILY), ada.in_group(-7)
    model.otherwise = lambda _: "Noted."
    here.mentions("Our wifi is called Burrow")
    here.hears(), here.asks("/new")
    for asker, knows in ((world.bo.in_group(FAMILY), True), (elsewhere, False), (ada, False)):
        asker.mentions("What is our wifi called?")
        world.settle()
        assert ("Burrow" in model.requests[-1].text) == knows


def test_listening_is_announced_stores_the_room_and_takes_exact_requests(world, model):
    ada, sam = world.ada.in_group(FAMILY), world.stranger.in_group(FAMILY)
    assert "Ada has asked me to listen" in ada.asks("/listen on")
    ferry = sam.says("The ferry leaves at nine")
    sam.edits(ferry, "The ferry leaves at ten")
    sam.says("remind me at 18:00 to gatecrash"), ada.says("tomorrow"), ada.says("thanks")
    assert ada.asks("remind me at 18:00 to pack").startswith("Reminder set\nWhat: pack")
    assert not model.requests
    ada.mentions("When does it leave?")
    ada.hears()
    assert "Sam: The ferry leaves at ten" in model.requests[0].text
    assert "stopped listening" in ada.asks("/listen off")
    ada.says("remind me at 19:00 to whisper")
    world.settle()
    assert "whisper" not in world.dump()
    assert (len(ada.screen), world.count("reminders"), world.count("accounts")) == (4, 1, 1)


def test_only_the_asker_can_take_a_question_private(world):
    ada, bo = world.ada.in_group(FAMILY), world.bo.in_group(FAMILY)
    ada.mentions("Name a river")
    assert not ada.hears().buttons
    ada.mentions("When is my dentist?")
    offer = ada.hears()
    assert "offer to answer in private" in world.model.requests[-1].last
    bo.presses(offer, "Answer in private")
    assert "Only the person who asked" in ada.hears().text
    ada.presses(offer, "Answer in private")
    assert "no private chat yet" in ada.hears().text
