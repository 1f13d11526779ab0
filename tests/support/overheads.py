"""Spares a test process the work that a real install does once, and that a thousand worlds would each repeat."""

import gc
import os
import sys

import httpx
import httpx2
import pytest


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Set the interpreter up as `bethink run` does. What is imported stays for good, so the collector can skip it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()
        sys.setswitchinterval(0.0005)


def _reusing_contexts(create):
    contexts = {}

    def create_or_reuse(**options):
        if options["verify"] is not True:
            return create(**options)
        key = (*options.items(), os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
        if key not in contexts:
            contexts[key] = create(**options)
        return contexts[key]

    return create_or_reuse


@pytest.fixture(scope="session", autouse=True)
def certificates_read_once():
    """Each new HTTP client would parse all of the machine's root certificates, and a world has several clients."""
    with pytest.MonkeyPatch.context() as patch:
        for library in (httpx, httpx2):
            name = f"{library.__name__}._transports.default.create_ssl_context"
            patch.setattr(name, _reusing_contexts(library.create_ssl_context))
        yield
