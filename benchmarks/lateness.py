"""How long after its time a reminder reaches Telegram."""

import time

from benchmarks.harness import Figure, fresh_install

REMINDERS = 5


def measure(_):
    late = []
    with fresh_install() as program:
        program.serve()
        for _ in range(REMINDERS):
            due = program.ada.says("remind me in 3 seconds to stir")["message"]["date"] + 3
            program.ada.hears()  # The confirmation.
            program.ada.hears()
            late.append(time.time() - due)
    yield Figure(f"seconds late, worst of {REMINDERS}", max(late), at_most=1)
