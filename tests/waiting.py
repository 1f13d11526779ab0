import time

PATIENCE = 60  # Seconds. Only a failing test uses them up.


def eventually(look, patience=PATIENCE):
    """Returns the first truthy thing that `look` gives."""
    deadline = time.monotonic() + patience
    while not (seen := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return seen
