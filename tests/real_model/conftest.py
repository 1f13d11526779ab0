"""A real llama-server and a real Ollama, each serving the same tiny model."""

import subprocess
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from cli import config
from cli.servers import packages
from tests.real_model import weights
from tests.support.program import free_port, inherited
from tests.support.waiting import eventually

HERE = Path(__file__).parent


@contextmanager
def serving(command, address, log, environment=None):
    with log.open("w") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, env=environment)

    def is_up():
        assert server.poll() is None, log.read_text()
        with suppress(OSError):
            return urllib.request.urlopen(address)

    try:
        eventually(is_up, patience=120)
        yield
    finally:
        server.terminate()  # Ollama ends its runner only if it is asked to stop.
        server.wait()


def settings_for(port):
    return {
        "OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1",
        "BETHINK_MODEL": "smol",
        "BETHINK_MODEL_TIMEOUT": 300,
        "BETHINK_MODELS__TEMPERATURE": 0,
        "BETHINK_MODELS__OUTPUT_TOKENS": 60,
    }


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return config.load(inherited() | {"BETHINK_HOME": str(tmp_path_factory.mktemp("home"))}).cache


@pytest.fixture(scope="session")
def gguf_file(cache):
    path = cache / f"{weights.MODEL.partition('/')[2]}.gguf"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        weights.convert(path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return path


@pytest.fixture(scope="module")
def llama(tmp_path_factory, cache, gguf_file):
    program = packages.install(cache, ["llama.cpp * cpu*"], "llama-server") / "bin" / "llama-server"
    port = free_port()
    options = ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "4096", "--parallel", "1"]
    options += ["--jinja", "--chat-template-file", HERE / "template.jinja"]
    log = tmp_path_factory.mktemp("llama") / "log"
    with serving([program, "-m", gguf_file, *options], f"http://127.0.0.1:{port}/health", log):
        yield settings_for(port)


@pytest.fixture(scope="module")
def ollama(tmp_path_factory, cache, gguf_file):
    program = packages.install(cache, ["ollama * cpu*"], "Ollama") / "bin" / "ollama"
    folder, port = tmp_path_factory.mktemp("ollama"), free_port()
    environment = {
        "HOME": str(folder),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_CONTEXT_LENGTH": "512",
        "OLLAMA_NO_CLOUD": "1",
    }
    modelfile = folder / "Modelfile"
    modelfile.write_text(f'FROM {gguf_file}\nTEMPLATE """{(HERE / "template.gotmpl").read_text()}"""\n')
    with serving([program, "serve"], f"http://127.0.0.1:{port}/api/version", folder / "log", environment):
        subprocess.run([program, "create", "smol", "-f", modelfile], env=environment, check=True, capture_output=True)
        yield settings_for(port)
