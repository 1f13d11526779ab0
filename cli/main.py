"""The `bethink` command. Each subcommand imports what it needs, so that `--help` stays quick."""

import gc
import getpass
import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from core.base.errors import Fault

if TYPE_CHECKING:
    from cli.wiring import Role

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Person = Annotated[
    str | None, typer.Option(metavar="NAME", help="A local person, made on first use. Default: the owner.")
]


_ABOUT = """A self-hosted assistant for your chats.

With no command, it asks for its settings if it has none, then runs with a chat in this terminal.
"""


@app.callback(invoke_without_command=True, help=_ABOUT)
def default_command(context: typer.Context) -> None:
    """Run every role with a terminal chat, after setup if there are no settings yet."""
    if context.invoked_subcommand:
        return
    from cli import chat, config, foreground, platforms, stored, wiring

    at_a_terminal = sys.stdin.isatty()
    settings = config.load()
    if at_a_terminal and not config.file_in(settings.home).exists():
        settings = stored.layer_over(settings).settings
        if not (settings.model or platforms.set_in(settings)):
            setup()
    foreground.run(config.load(), wiring.EVERY_ROLE, chat.local_person(None) if at_a_terminal else None)


def _serve(*roles: "Role") -> None:
    from cli import config

    settings = config.load()
    gc.disable()  # Until all is loaded: see `foreground`.
    from cli import foreground

    foreground.run(settings, roles)


@app.command()
def run() -> None:
    """Run everything in the foreground."""
    _serve("gateway", "worker", "clock", "web")


@app.command()
def chat(person: Person = None) -> None:
    """Chat in this terminal, or a message a line through a pipe."""
    from cli import chat, config, foreground

    foreground.run(config.load(), (), chat.local_person(person))


@app.command()
def setup() -> None:
    """Choose a model and the platforms, and check them."""
    from cli import setup

    try:
        setup.setup()
    except EOFError:
        print(file=sys.stderr)
        raise Fault("The input ended before setup did. Run bethink setup again to finish.") from None


@app.command()
def doctor() -> None:
    """Check every part, and name the remedy for each fault."""
    from cli import doctor

    raise typer.Exit(0 if doctor.doctor() else 1)


@app.command()
def explain(
    text: Annotated[list[str] | None, typer.Argument(metavar="TEXT", show_default=False)] = None,
    *,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Read an object a line, and write one a line.")] = False,
) -> None:
    """Show how a message would be routed. It calls no model and stores nothing."""
    if bool(text) == jsonl:
        raise typer.BadParameter("give either the text of a message, or --jsonl")
    from cli import config, stored
    from cli.explain import Explainer

    explainer = Explainer(stored.layer_over(config.load()).settings)
    lines = [explainer.as_text(" ".join(text))] if text else explainer.rows()
    for line in lines:
        print(line, flush=True)


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    person: Person = None,
    dates: Annotated[
        Literal["day-first", "month-first", "year-first"] | None,
        typer.Option(help="How to read a date like 02/03/26, if the file does not show it."),
    ] = None,
    me: Annotated[str | None, typer.Option(metavar="NAME", help="Your name in a WhatsApp chat or JSONL.")] = None,
) -> None:
    """Import history: JSONL, or an export of Bethink, ChatGPT, Claude, Slack, Telegram or WhatsApp."""
    from cli import chat, config, importing
    from core.features.personal_data.importing import Hints

    print(importing.run(config.load(), file, chat.local_person(person), Hints(dates, me)))


@app.command()
def export(
    person: Annotated[str | None, typer.Option(metavar="NAME", help="A local person. Default: the owner.")] = None,
    *,
    markdown: Annotated[bool, typer.Option("--markdown", help="Write Markdown to read, not JSON to import.")] = False,
) -> None:
    """Write all that is kept for one person to standard output."""
    from cli import chat, config, exporting

    exported = exporting.run(config.load(), chat.local_person(person))
    sys.stdout.buffer.write(exported.markdown if markdown else exported.json)
    sys.stdout.buffer.flush()


@app.command()
def consolidate(
    person: Person = None, *, yes: Annotated[bool, typer.Option("--yes", help="Do not ask after the estimate.")] = False
) -> None:
    """Draw facts from imported history, after an estimate of the cost."""
    from cli import chat, config, consolidate, wiring

    with wiring.opened(config.load()) as runtime:
        consolidate.consolidate(runtime, chat.local_person(person), is_agreed=yes)


@app.command()
def recall(
    query: Annotated[list[str] | None, typer.Argument(metavar="QUERY", show_default=False)] = None,
    person: Annotated[str | None, typer.Option(metavar="NAME", help="A local person. Default: the owner.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="How many hits to show.")] = 10,
    *,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Read an object a line, and write one a line.")] = False,
) -> None:
    """Search memory as a turn does, before the relevance gate. It calls no chat model and changes nothing."""
    if bool(query) == jsonl:
        raise typer.BadParameter("give either a query, or --jsonl")
    from cli import chat, config, wiring
    from cli.recall import Recaller

    address = chat.local_person(person).address
    with wiring.opened(config.load()) as runtime:
        recaller = Recaller(runtime, address, limit)
        lines = recaller.as_text(" ".join(query)) if query else recaller.rows()
        for line in lines:
            print(line, flush=True)


@app.command()
def tools(
    *,
    as_json: Annotated[bool, typer.Option("--json", help="Write a list of objects.")] = False,
    add: Annotated[str | None, typer.Option(metavar="NAME", help="Install an example tool, such as feeds.")] = None,
) -> None:
    """List the skills, and the tools that are set up."""
    from cli import config, stored, tools
    from core.features.local_tools import examples

    settings = stored.layer_over(config.load()).settings
    if add is not None:
        print(f"Added {examples.add(settings, add)}", file=sys.stderr)
    print(tools.listing(settings, as_json=as_json))


vaults = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Attach, list and remove folders of notes.")
app.add_typer(vaults, name="vault")
Folder = Annotated[Path, typer.Argument(metavar="DIR")]
PersonFilter = Annotated[str | None, typer.Option("--person", metavar="NAME", help="Only this person's.")]


@vaults.command("add")
def vault_add(folder: Folder, person: Person = None) -> None:
    """Attach a folder of notes, and index it."""
    from cli import config, vault, wiring

    with wiring.opened(config.load()) as runtime:
        print(vault.add(runtime, folder, person))


@vaults.command("list")
def vault_list(person: PersonFilter = None) -> None:
    """List the vaults, with the files that could not be read."""
    from cli import config, vault, wiring

    with wiring.opened(config.load()) as runtime:
        for line in vault.listing(runtime, person):
            print(line)


@vaults.command("remove")
def vault_remove(folder: Folder, person: PersonFilter = None) -> None:
    """Detach a folder, and drop its index. No file is changed."""
    from cli import config, vault, wiring

    with wiring.opened(config.load()) as runtime:
        print(vault.remove(runtime, folder, person))


api_keys = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Create, list and revoke API keys.")
app.add_typer(api_keys, name="key")


@api_keys.command("create")
def key_create(
    person: Person = None,
    name: Annotated[str, typer.Option(metavar="TEXT", help="What to call it in the list.")] = "",
    application: Annotated[
        str | None, typer.Option("--app", metavar="NAME", help="Make it an application's, with a memory of its own.")
    ] = None,
) -> None:
    """Print a new key. It is not shown again."""
    from cli import chat, config, keys, wiring

    with wiring.opened(config.load()) as runtime:
        print(keys.create(runtime, chat.local_person(person), name, application))


@api_keys.command("list")
def key_list(person: Person = None) -> None:
    """List a person's keys by number."""
    from cli import chat, config, keys, wiring

    with wiring.opened(config.load()) as runtime:
        for line in keys.listing(runtime, chat.local_person(person)):
            print(line)


@api_keys.command("revoke")
def key_revoke(number: Annotated[int, typer.Argument(metavar="NUMBER")], person: Person = None) -> None:
    """Make a key stop working."""
    from cli import chat, config, keys, wiring

    with wiring.opened(config.load()) as runtime:
        print(keys.revoke(runtime, chat.local_person(person), number))


@app.command()
def dashboard(person: Person = None) -> None:
    """Print a link that signs in to the dashboard, once. `bethink run` serves it."""
    from cli import chat, config, keys, wiring

    with wiring.opened(config.load()) as runtime:
        print(keys.sign_in_link(runtime, chat.local_person(person)))


@app.command()
def schedule(run: Annotated[str | None, typer.Option(metavar="NAME", help="Run this one now.")] = None) -> None:
    """List the periodic chores, or run one."""
    from cli import config, schedule, wiring

    with wiring.opened(config.load()) as runtime:
        print("\n".join(schedule.listing(runtime)) if run is None else schedule.run(runtime, run))


@app.command()
def backup(file: Annotated[str | None, typer.Argument(metavar="FILE", show_default=False)] = None) -> None:
    """Save the whole install in one file, and print its path. Bethink may be running."""
    from cli import config
    from cli.backups import making
    from core.base.clock import SystemClock

    if file and file.endswith("/") and not Path(file).is_dir():
        raise Fault(f"There is no folder {file}. Make or mount it first. Nothing was backed up.")
    written, manifest = making.back_up(config.load(), Path(file) if file else None, SystemClock())
    if manifest.variables:
        print(f"These come from the environment, and are not in it: {', '.join(manifest.variables)}", file=sys.stderr)
    print(written)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    *,
    replace: Annotated[bool, typer.Option("--replace", help="Back up what is here, and then replace it.")] = False,
) -> None:
    """Put a backup in place, with sending paused."""
    from cli import config
    from cli.backups import restoring
    from core.base.clock import SystemClock

    def ask_for_key() -> str:
        return getpass.getpass("Recovery key (Enter to go on without it): ") if sys.stdin.isatty() else ""

    print("\n".join(restoring.restore(config.load(), file, SystemClock(), replace=replace, ask=ask_for_key)))


@app.command("recovery-key")
def show_recovery_key() -> None:
    """Print the key that encrypts the credentials in backups."""
    from cli import config
    from cli.backups import recovery_key

    print(recovery_key.ensure(config.load()).text)


@app.command()
def resume() -> None:
    """Let a restored install send again."""
    from cli import config
    from cli.backups import restoring
    from core.base.clock import SystemClock

    print("\n".join(restoring.resume(config.load(), SystemClock())))


@app.command()
def migrate() -> None:
    """Bring the database up to date."""
    from cli import config
    from cli.backups import making
    from cli.servers.embedded import servers
    from core.base.text import pluralize

    settings = config.load()
    with servers(settings) as addresses:
        applied = making.migrate(settings, addresses.database_url)
    print(f"Applied {pluralize(applied, 'migration')}; the database is up to date.")


@app.command()
def gateway() -> None:
    """Run one role: the platforms' connections."""
    _serve("gateway")


@app.command()
def worker() -> None:
    """Run one role: the workers that answer messages."""
    _serve("worker")


@app.command()
def clock() -> None:
    """Run one role: reminders, chores and takeovers."""
    _serve("clock")


@app.command()
def web() -> None:
    """Run one role: the HTTP server."""
    _serve("web")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A reply is printed even where its emoji cannot be.
    try:
        app()
    except Fault as fault:
        from cli.logs import redact

        sys.exit(f"bethink: {redact(str(fault))}")
