"""The real command in its own processes: starting, sharing servers, and being killed."""

import re
import signal
import stat
import threading
import urllib.request
from contextlib import suppress

import psutil

from tests.standins.model import call, say
from tests.support.paths import ROOT
from tests.support.program import free_port
from tests.support.waiting import eventually


def test_killing_every_process_mid_turn_loses_nothing(embedded):
    """Pitfall 7, with the embedded servers killed too."""
    ada, bo, model = embedded.ada, embedded.bo, embedded.model
    embedded.serve()
    ada.asks("My bike lock's code is 4471")
    ada.asks("/new")
    model.will(call("schedule", action="set", text="tea", in_seconds=3600), say("Al", threading.Event()))
    update = ada.says("ping me about tea later, and what's my bike lock's code?")
    eventually(lambda: len(model.requests) == 3)
    assert bo.asks("remind me in 3 seconds to stir").startswith("Reminder set")
    bo.asks("/stop")  # Once this is out, the confirmation is on record as sent.
    embedded.kill_everything()
    embedded.telegram.push(**update)
    ada.says("Sent during the outage")
    model.otherwise = lambda asked: f"Code {re.findall('4471', asked.text)[0]}. {asked.question}"

    run = embedded.serve()
    answer = ada.hears().text
    assert answer.startswith("Code 4471. ping me")
    assert "\nReminder set\nWhat: tea" in answer
    assert "Sent during the outage" in answer or "Sent during the outage" in ada.hears().text
    eventually(lambda: bo.screen[-1].text.startswith("⏰ Reminder: stir"))
    assert ada.asks("/reminders").count("tea") == 1
    run.terminate()
    assert run.wait(30) == 0
    assert not ada.unread
    assert not embedded.servers()


def test_servers_are_shared_adopted_restarted_and_stopped_by_the_last_one_out(embedded):
    first = embedded.serve()
    assert stat.S_IMODE(embedded.home.stat().st_mode) == 0o700
    assert all(process.uids().real != 0 and not process.net_connections("inet") for process in _still(embedded))
    first.kill()
    first.wait()
    [postmaster] = [process for process in _still(embedded) if "-D" in process.cmdline()]
    second = embedded.serve()
    assert embedded.run("chat", typed="Quasars\n").stdout == "You said: Quasars\n"
    assert postmaster.is_running()

    [valkey] = [process for process in _still(embedded) if process.name().startswith("valkey")]
    postmaster.kill(), valkey.kill()
    assert embedded.ada.asks("Still there?") == "You said: Still there?"

    chat = embedded.start("chat")
    chat.stdin.write(b"/stop\n"), chat.stdin.flush()
    eventually(lambda: "Nothing is running" in chat.output())
    second.send_signal(signal.SIGINT)
    assert second.wait(30) == 0
    assert embedded.servers()
    chat.stdin.close()
    assert chat.wait(30) == 0
    assert not embedded.servers()


def _still(embedded):
    """The servers' long-lived processes."""
    servers = embedded.servers()
    return [process for process in servers if _parent_of(process) not in servers]


def _parent_of(process):
    with suppress(psutil.NoSuchProcess):
        return process.parent()
    return process


def test_the_procfiles_roles_work_together_and_a_dead_workers_turn_is_taken_over(program, cluster):
    lines = dict(line.split(": ") for line in (ROOT / "Procfile").read_text().splitlines())
    port = free_port()
    program.variables |= {"DATABASE_URL": cluster.new_database(migrated=False), "BETHINK_HTTP_PORT": port}
    assert "Applied" in program.run(*lines.pop("release").split()[1:]).stdout
    roles = {name: program.serve(command.split()[-1]) for name, command in lines.items()}
    assert urllib.request.urlopen(f"http://127.0.0.1:{port}/health").read() == b'{"status":"ok"}'
    program.model.will(say(threading.Event()))
    program.ada.says("Quasars")
    eventually(lambda: program.model.requests)
    program.serve("worker")
    roles["worker"].kill()
    assert program.ada.hears().text == "You said: Quasars"
    assert not (program.home / "postgres").exists()


def test_a_second_gateway_stands_by_and_takes_over(program):
    first = program.serve()
    program.ada.asks("one")
    second = program.serve("gateway")
    program.serve("worker")
    eventually(lambda: "gateway.standing_by" in second.output())
    first.terminate()
    first.wait(30)
    assert program.ada.asks("two") == "You said: two"


def test_sigterm_lets_a_running_turn_finish(program):
    run, gate = program.serve(), threading.Event()
    program.model.will(say(gate, "Finished."))
    program.ada.says("Quasars")
    eventually(lambda: program.model.requests)
    run.terminate()
    eventually(lambda: "bethink.stopping" in run.output())
    gate.set()
    assert run.wait(30) == 0
    assert [sent.text for sent in program.ada.screen] == ["Finished."]


def test_no_secret_reaches_the_log(program):
    token, key = program.telegram.token, "sk-wrong-0123456789"
    program.model.key = "another"  # It quotes the wrong key in its refusal.
    run = program.serve(BETHINK_LOG_LEVEL="debug", OPENAI_API_KEY=key)
    assert "refused the API key" in program.ada.asks("A private xylophone")
    program.telegram.token = "7000001:revoked"
    program.ada.says("Wakes the poll")
    eventually(lambda: "TELEGRAM_BOT_TOKEN" in run.output())
    assert "Incorrect API key provided: [secret]" in run.output()
    assert not re.search(f"{token.split(':')[1]}|{key}|xylophone", run.output())


def test_a_piped_chat_answers_each_line_and_never_touches_a_platform(program):
    typed = "\ufeffMy café is Le Chat\r\n\r\nremind me in 20 hours to leave\r\n/1\r\nthanks"
    done = program.run("chat", "--person", "Zoë", typed=typed)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(
        r"You said: My café is Le Chat\nReminder set\n.*\[/1 Undo\]\nReminder cancelled\n.*\n👍\n",
        done.stdout,
        re.DOTALL,
    )
    program.run("chat", typed="Which café is mine?".encode("cp1252"))
    assert "Which café is mine?" in program.model.requests[-1].last
    assert "Le Chat" not in program.model.requests[-1].text
    program.run("chat", "--person", "zoë", typed="Which café is mine?".encode("utf-16"))
    assert "Le Chat" in program.model.requests[-1].text
    assert not program.telegram.calls
    in_ascii = program.start("chat", "--person", "bo", PYTHONIOENCODING="ascii")
    in_ascii.communicate(b"thanks\n")
    assert in_ascii.output() == "?\n"


def test_a_terminal_reminder_waits_for_the_terminal_and_a_model_cannot_drive_it(program):
    program.run("chat", typed="remind me in 2 hours to stir\n")
    program.make_reminders_due()
    program.model.will(say("\x1b[2JGone"))
    assert {"⏰ Reminder: stir", "\ufffd[2JGone"} < set(program.run("chat", typed="Quasars\n").stdout.splitlines())
