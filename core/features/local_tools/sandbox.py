"""bubblewrap. Only what is listed here exists for a tool: a read-only bind of everything would leave sockets open."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cachetools import TLRUCache, cached

from core.config.settings import Settings

PYTHON = "python3"
"""As a command, this is the Python that Bethink runs on, without Bethink's packages."""
TOOL, STATE = "/tool", "/state"

_PREFIX = Path(sys.base_prefix).resolve()
_PATH = f"{_PREFIX}/bin:/usr/local/bin:/usr/bin:/bin"
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec")
# Not all of /usr, where applications are often unpacked with their .env.
_SYSTEM = (
    *(f"{root}/{part}" for root in ("", "/usr", "/usr/local") for part in _PARTS),
    *("/usr/share", "/usr/local/share", "/nix/store"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d"),
    *(f"{_PREFIX}/{part}" for part in ("bin", "lib", "lib64", "ssl", "share/zoneinfo")),
)
_NETWORK = (
    *("/etc/resolv.conf", "/etc/hosts", "/etc/nsswitch.conf", "/etc/gai.conf", "/etc/services"),
    *("/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf", "/etc/ca-certificates", "/etc/crypto-policies"),
    *("/etc/pki/tls/certs", "/etc/pki/tls/cert.pem", "/etc/pki/tls/openssl.cnf", "/etc/pki/ca-trust"),
)
_NO_NESTING = ("--unshare-user", "--disable-userns")  # Some containers refuse these, and allow the rest.
_NAMESPACES = tuple(f"/proc/self/ns/{kind}" for kind in ("mnt", "net", "pid"))
_PROBE = "import os, sys; print(*map(os.readlink, sys.argv[1:]))"
_PROBE_AGAIN = 60  # Seconds after a failure.


@dataclass(frozen=True)
class Missing:
    why: str


@dataclass(frozen=True)
class Sandbox:
    program: str
    hardening: tuple[str, ...]

    def around(
        self, command: Sequence[str], folder: Path, state: Path, *, network: bool, scratch: int, hidden: Sequence[Path]
    ) -> list[str]:
        """Return the command, wrapped in the sandbox.

        `scratch` is the bytes that /tmp may hold. `hidden` folders stay so even inside one that is shown.
        """
        words = [self.program, "--unshare-all", *self.hardening, *(["--share-net"] if network else [])]
        words += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"]
        for path in ("/tmp", "/dev/shm"):
            words += ["--size", str(scratch), "--tmpfs", path]
        shown = list(dict.fromkeys(_SYSTEM + _NETWORK * network))
        for path in shown:
            words += ["--ro-bind-try", path, path]
        masks = {
            Path(path, secret.relative_to(real))
            for path in shown
            for real in [Path(path).resolve()]
            for secret in hidden
            if real in secret.parents
        }
        for mask in (str(mask) for mask in masks if masks.isdisjoint(mask.parents)):
            words += ["--tmpfs", mask, "--remount-ro", mask]
        words += ["--ro-bind", str(folder), TOOL, "--bind", str(state), STATE, "--chdir", TOOL]
        return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--", *command]


def python() -> str:
    versioned = _PREFIX / "bin" / f"python{sys.version_info.major}.{sys.version_info.minor}"
    return str(versioned if versioned.exists() else Path(sys.executable).resolve())


def search_path(settings: Settings) -> str:
    is_bare = settings.unsandboxed_tools and isinstance(find(settings), Missing)
    return f"{_PATH}:{os.environ.get('PATH', '')}" if is_bare else _PATH


def link_in(settings: Settings) -> Path:
    """Return where the command leaves a link to the bubblewrap that it has installed."""
    return settings.cache / "bwrap"


def find(settings: Settings) -> Sandbox | Missing:
    """Return the first bubblewrap that is seen to work."""
    if sys.platform != "linux":
        return Missing("bubblewrap needs Linux")
    found: Sandbox | Missing = Missing("bubblewrap is not installed")
    for program in filter(None, (shutil.which("bwrap"), shutil.which(link_in(settings)))):
        if isinstance(found := _probe(str(program)), Sandbox):
            break
    return found


def refusal(settings: Settings) -> str | None:
    """Return why no local tool may run, with the remedy."""
    if settings.unsandboxed_tools or isinstance(found := find(settings), Sandbox):
        return None
    return (
        f"Local tools are refused, as there is no sandbox ({found.why}). Install bubblewrap and allow it user"
        " namespaces, or set BETHINK_UNSANDBOXED_TOOLS=true to let them read all that Bethink can."
    )


def _kept_until(_: object, found: Sandbox | Missing, now: float) -> float:
    return now + (_PROBE_AGAIN if isinstance(found, Missing) else float("inf"))


@cached(TLRUCache(8, _kept_until), condition=threading.Condition())
def _probe(program: str) -> Sandbox | Missing:
    """Try the sandbox out.

    Having the program proves nothing: kernels, containers and AppArmor can each forbid what it needs.
    """
    why = "bubblewrap does not isolate"
    for sandbox in (Sandbox(program, _NO_NESTING), Sandbox(program, ())):
        try:
            ours = {str(Path(link).readlink()) for link in _NAMESPACES}
            with tempfile.TemporaryDirectory() as name:
                probe = [python(), "-IS", "-c", _PROBE, *_NAMESPACES]
                words = sandbox.around(probe, Path(name), Path(name), network=False, scratch=2**20, hidden=())
                ran = subprocess.run(words, input="", capture_output=True, errors="replace", env={}, timeout=10)
        except (OSError, subprocess.TimeoutExpired) as error:
            return Missing(f"{program} cannot be run: {getattr(error, 'strerror', 'it hangs')}")
        if ran.returncode == 0 and len(set(ran.stdout.split()) - ours) == len(_NAMESPACES):
            return sandbox
        with suppress(IndexError):
            why = ran.stderr.strip().splitlines()[-1]
    return Missing(why)
