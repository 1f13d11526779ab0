"""What a reader is not shown does not reach the model, and what they are shown does."""

import io
import zipfile

import pytest

from core.chat.files import documents, html
from core.chat.files.errors import Empty
from tests.support.paths import DATA


@pytest.mark.parametrize(
    "markup",
    [
        "<style>.x{display:none}</style><p class='y x'>Secret</p>",
        "<style>@import 'a'; /* } */ h1, P#a.x { DISPLAY : none }</style><p id=a class=x>Secret</p>",
        "<style>@media print{.x{display:block}} aside{visibility:hidden}</style><aside><b>Secret</b></aside>",
        "<style>.x{display:none!important}</style><p class=x style='display:block'>Secret</p>",
        "<style>.x{color:#FFF} p{background:white}</style><p class=x>Secret</p>",
        "<p style='font-size:0'><b style='font-size:2em'>Secret</b> Secret</p>",
        "<p style='font:0/0 a'>Secret</p>",
        "<p style='opacity:0.0'>Secret</p>",
        "<p style='position:absolute;left:-9999px'>Secret</p>",
        "<p style='text-indent:-999em'>Secret</p>",
        "<p style='color:rgb(0, 0, 0);background-color:#000'><i>Secret</i></p>",
        "<pre><span style='display:none'>Secret</span></pre>",
        "<div hidden><main>Secret</main></div>",
    ],
)
def test_hidden_text_is_dropped(markup):
    page = f"<p>Before</p>{markup}After"
    assert html.text_of(page).split() == ["Before", "After"]
    assert "Secret" not in html.without_hidden(page)


@pytest.mark.parametrize(
    "markup",
    [
        "<style>@media (max-width:600px){.x{display:none}}</style><p class=x>Shown",
        "<style media=print>p{display:none}</style><p>Shown",
        "<noscript><style>p{display:none}</style></noscript><p>Shown",
        r"<style>.x{display:none}@media (min-width:9px){.md\:block{display:block}}</style><p class='x md:block'>Shown",
        "<style>.x.on{display:block}.x{display:none}</style><p class='x on'>Shown",
        "<style>.x{display:none}.open > .x{display:block}</style><div class=open><p class=x>Shown",
        "<style>.a .x, .x:empty, .x::after, p[lang], .x.y, b.x{display:none}</style><p class=x>Shown",
        "<style>p{display:none}</style><p style='display:block'>Shown",
        "<style>body{opacity:0}</style><p>Shown",
        "<div style='font-size:0'><p style='font-size:14px'>Shown",
        "<link rel=stylesheet href=a.css><div style='font-size:0'><p class=column>Shown",
        "<div style='visibility:hidden'><p style='visibility:visible'>Shown",
        "<p style='font-size:0.9em;opacity:0.5;position:relative;left:-9px'>Shown",
        "<p style='opacity:0;animation:appear 1s forwards'>Shown",
        "<p style='color:white'>Shown",
        "<p style='color:white;background:white url(a.png)'>Shown",
        "<div style='color:white;background:white'><p style='color:black'>Shown",
        "<div style='color:white;background:white'><p style='background:navy'>Shown",
    ],
)
def test_visible_text_stays(markup):
    assert html.text_of(markup) == "Shown"


def test_a_file_of_nothing_but_hidden_text_is_empty(settings):
    with pytest.raises(Empty):
        documents.read(b"<p style='opacity:0'>Secret</p>", "a.html", settings.attachments)


def test_words_hidden_text_is_dropped(settings):
    body = """<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr><w:r><w:t>One</w:t></w:r>
    <w:r><w:rPr><w:vanish/></w:rPr><w:t>Secret</w:t></w:r>
    <w:r><w:rPr><w:rStyle w:val="Heir"/></w:rPr><w:t>Secret</w:t></w:r></w:p>
    <w:p><w:pPr><w:pStyle w:val="Unseen"/></w:pPr><w:r><w:t>Secret</w:t></w:r>
    <w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>Two</w:t></w:r></w:p>"""
    styles = """<w:style w:type="paragraph" w:styleId="Unseen"><w:rPr><w:vanish/></w:rPr></w:style>
    <w:style w:type="character" w:styleId="Heir"><w:basedOn w:val="Unseen"/></w:style>"""
    written = io.BytesIO()
    with zipfile.ZipFile(DATA / "documents/letter.docx") as letter, zipfile.ZipFile(written, "w") as copy:
        for name in letter.namelist():
            part = letter.read(name).replace(b"<w:body>", f"<w:body>{body}".encode())
            copy.writestr(name, part.replace(b"</w:styles>", f"{styles}</w:styles>".encode()))
    text = documents.read(written.getvalue(), "a.docx", settings.attachments)
    assert "One\nTwo\n" in text
    assert "Elternbrief" in text
    assert "Secret" not in text
