"""How the source calls gettext. Each of these slips would only show in a language that no other test speaks."""

import ast
import string

import pytest

from tests.support.paths import ROOT

TRANSLATING = {"_": 1, "ngettext": 2, "pgettext": 2}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


@pytest.fixture(scope="module")
def modules():
    paths = [path for folder in ("bots", "cli", "core", "web") for path in (ROOT / folder).rglob("*.py")]
    return {path.relative_to(ROOT): ast.parse(text) for path in paths if "base.i18n" in (text := path.read_text())}


def translations_in(node):
    calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
    return [call for call in calls if getattr(call.func, "id", None) in TRANSLATING]


def test_nothing_is_translated_on_import_before_any_language_is_known(modules):
    early = []
    for path, module in modules.items():
        functions = (each for each in ast.walk(module) if isinstance(each, FUNCTIONS))
        bodies = [line for each in functions for line in (each.body if isinstance(each.body, list) else [each.body])]
        later = {call for line in bodies for call in translations_in(line)}
        early += [f"{path}:{call.lineno}" for call in translations_in(module) if call not in later]
    assert not early, ", ".join(early)


def test_no_function_that_translates_also_uses_the_underscore_for_a_throwaway(modules):
    def binds_underscore(node):
        is_stored = isinstance(node, ast.Name) and node.id == "_" and isinstance(node.ctx, ast.Store)
        return is_stored or (isinstance(node, ast.arg) and node.arg == "_")

    shadowing = [
        f"{path}:{function.lineno}"
        for path, module in modules.items()
        for function in ast.walk(module)
        if isinstance(function, FUNCTIONS)
        and any(call.func.id == "_" for call in translations_in(function))
        and any(map(binds_underscore, ast.walk(function)))
    ]
    assert not shadowing, ", ".join(shadowing)


def test_every_name_in_a_message_is_given_and_every_value_is_shown(modules):
    mismatched = []
    for path, module in modules.items():
        for call in translations_in(module):
            message = call.args[TRANSLATING[call.func.id] - 1]
            if isinstance(message, ast.Constant):
                named = {name for _, name, _, _ in string.Formatter().parse(message.value) if name is not None}
                counted = {"count"} if call.func.id == "ngettext" else set()
                if named - counted != {keyword.arg for keyword in call.keywords}:
                    mismatched.append(f"{path}:{call.lineno}")
    assert not mismatched, ", ".join(mismatched)
