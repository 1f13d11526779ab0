"""What is read from images and PDFs, and the limits on reading them."""

import io

import psutil
import pytest
from PIL import ExifTags, Image

from core.chat.files import documents, images
from core.chat.files.errors import Unreadable
from core.chat.files.isolation import IsolatedReader
from tests.support import samples
from tests.support.samples import printed

WIDGET = "/Type /Annot /Subtype /Widget"


@pytest.fixture
def tuning(settings):
    return settings.attachments


def saved(image, kind, **options):
    image.save(written := io.BytesIO(), kind, **options)
    return written.getvalue()


def shown(data, tuning):
    return Image.open(io.BytesIO(images.as_jpeg(data, tuning)))


def filled_in(tuning, drawing, annotations, fields=None):
    text = documents.read(samples.drawn_pdf([drawing], annotations, fields), "a.pdf", tuning)
    return text.partition("Filled in:\n")[2].splitlines()


def box(x, y, state, on="Yes"):
    return f"{WIDGET} /Rect [{x} {y} {x + 10} {y + 10}] /AS /{state} /AP << /N << /{on} 3 0 R /Off 3 0 R >> >>"


def test_each_value_of_a_form_has_its_own_label(tuning):
    labels = printed("Name: ____", 20, 150) + printed("Town:", 200, 150) + printed("Remarks", 20, 104)
    fields = [
        f"{WIDGET} /FT /Tx /T (f1) /V <FEFF004A00F600720067> /Rect [60 145 190 165]",
        f"{WIDGET} /FT /Tx /T (town) /V (Lyon) /Rect [240 145 390 165]",
        f"{WIDGET} /FT /Tx /T (f3) /V (None\\rso far) /Rect [20 60 390 100]",
        f"{WIDGET} /FT /Tx /T (f4) /TU (Date of birth) /V (1990-02-01) /Rect [20 20 90 40]",
        f"{WIDGET} /FT /Tx /T (empty) /Rect [100 20 150 40]",
        f"{WIDGET} /FT /Tx /T (pin) /Ff 8192 /V (8841) /Rect [160 20 200 40]",
        f"{WIDGET} /FT /Tx /T (hidden) /F 2 /V (Unseen) /Rect [210 20 250 40]",
    ]
    assert filled_in(tuning, labels, fields) == [
        "Name (f1): Jörg",
        "Town: Lyon",
        "Remarks (f3): None so far",
        "Date of birth: 1990-02-01",
    ]


@pytest.mark.parametrize(("boxes", "captions"), [((20, 120), (35, 135)), ((70, 170), (20, 120))])
def test_check_boxes_have_their_captions_on_either_side(tuning, boxes, captions):
    labels = printed("Fire", captions[0], 150) + printed("Flood", captions[1], 150)
    fields = [
        f"{box(boxes[0], 150, 'Yes')} /FT /Btn /T (c1) /V /Yes",
        f"{box(boxes[1], 150, 'Off')} /FT /Btn /T (c2) /V /Off",
    ]
    assert filled_in(tuning, labels, fields) == ["Fire (c1): ticked", "Flood (c2): not ticked"]


def test_choices_are_read_by_their_captions(tuning):
    labels = printed("How often?", 5, 150) + printed("Monthly", 95, 150) + printed("Yearly", 175, 150)
    fields = [
        "/FT /Btn /Ff 32768 /T (Payment) /V /1 /Kids [5 0 R 6 0 R]",
        f"{box(80, 150, 'Off', on='0')} /Parent 4 0 R",
        f"{box(160, 150, '1', on='1')} /Parent 4 0 R",
        f"{WIDGET} /FT /Ch /Ff 131072 /T (Country) /Opt [[(DE) (Germany)] [(FR) (France)]] /V (FR) /Rect [9 70 90 90]",
        f"{WIDGET} /FT /Ch /Ff 2097152 /T (Pets) /Opt [(Cat) (Dog) (Fish)] /V [(Cat) (Fish)] /Rect [20 20 90 60]",
    ]
    assert filled_in(tuning, labels, fields) == ["How often? (Payment): Yearly", "Country: France", "Pets: Cat, Fish"]


def test_a_label_far_from_its_field_is_read_whole(tuning):
    labels = printed("I agree to the terms", 5, 150) + printed("Amount", 5, 100)
    fields = [
        f"{box(370, 150, 'Yes')} /FT /Btn /T (c1) /V /Yes",
        f"{WIDGET} /FT /Tx /V (950) /T (t2) /Rect [340 95 390 115]",
    ]
    assert filled_in(tuning, labels, fields) == ["I agree to the terms (c1): ticked", "Amount (t2): 950"]


def test_a_logs_colour_codes_are_left_out(tuning):
    assert documents.read(b"\x1b[1;31mFailed\x1b[0m on step 4", "build.log", tuning) == "Failed on step 4"


def test_text_typed_over_a_flat_form_is_read(tuning):
    typed = "/Type /Annot /Subtype /FreeText /Contents (KX-4471) /Rect [110 145 250 165]"
    assert filled_in(tuning, printed("Policy number:", 20, 150), [typed]) == ["Policy number: KX-4471"]


def test_a_word_that_is_split_over_two_lines_is_whole_and_a_name_keeps_its_hyphen(tuning):
    lines = printed("The certifi-", 20, 150) + printed("cate of Ms Duarte-", 20, 136) + printed("Silva", 20, 122)
    assert documents.read(samples.drawn_pdf([lines]), "a.pdf", tuning) == "The certificate of Ms Duarte-Silva"


def test_typeset_letters_are_folded_and_other_signs_are_not(tuning):
    written = "o\ufb03ce \ufb02oor, cafe\u0301, Ver\u00adtrag, \u2f08, \ufefb, 20 m², ½"
    assert documents.read(written.encode(), "a.md", tuning) == "office floor, café, Vertrag, 人, \u0644\u0627, 20 m², ½"


def test_a_long_pdf_is_read_to_its_end_or_refused_by_its_length(tuning):
    book = samples.drawn_pdf([printed(f"Page {number}", 20, 100) for number in range(1, 1001)])
    assert documents.read(book, "a.pdf", tuning).endswith("Page 999\n\nPage 1000")
    with pytest.raises(Unreadable, match="more than 500 characters"):
        documents.read(book, "a.pdf", tuning.model_copy(update={"longest_text": 500}))


@pytest.mark.parametrize(
    ("limit", "named"),
    [({"reading_memory": 100 * 2**20}, "limit of 100 MB of memory"), ({"reading_time": 0.05}, "limit of 0.05 seconds")],
)
def test_a_dense_pdf_is_refused_by_the_limit_it_passes_and_its_reader_is_ended(tuning, limit, named):
    dense = samples.drawn_pdf(["10 10 m 20 20 l S\n" * 2_000_000])
    with pytest.raises(Unreadable, match=named):
        documents.read(dense, "a.pdf", tuning.model_copy(update=limit))
    assert not [child for child in psutil.Process().children() if "core.chat.files.readers.pdf" in child.cmdline()]


def test_a_reader_that_cannot_start_is_not_blamed_on_the_file(tuning):
    with pytest.raises(ChildProcessError):
        IsolatedReader("missing", advice="").read(b"", 1, tuning)


def test_an_image_of_64_megapixels_is_read_and_a_larger_one_refused_by_name(tuning):
    assert shown(saved(Image.new("1", (8000, 8000)), "PNG"), tuning).size == (1568, 1568)
    with pytest.raises(Unreadable, match="at 9,000 x 8,000 it is over the limit of 64 megapixels"):
        shown(saved(Image.new("1", (9000, 8000)), "PNG"), tuning)


@pytest.mark.parametrize("size", [(8160, 6120), (16320, 12240)])
def test_a_phones_largest_photo_is_read(tuning, size):
    assert shown(saved(Image.new("L", size), "JPEG"), tuning).size == (1568, 1176)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(tuning, kind):
    photo, exif = Image.new("RGB", (200, 100), "white"), Image.Exif()
    photo.paste("black", (0, 0, 100, 100))
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "Ada"})
    seen = shown(saved(photo, kind, exif=exif), tuning)
    assert (seen.size, dict(seen.getexif())) == ((100, 200), {})
    assert [round(seen.convert("L").getpixel((50, y)) / 255) for y in (20, 180)] == [0, 1]


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "grey"),
    [("RGBA", (0, 0, 0, 0), "PNG", 255), ("I;16", 128 * 256, "PNG", 128), ("CMYK", (0, 0, 0, 255), "JPEG", 0)],
)
def test_an_image_keeps_its_look_to_its_last_row(tuning, mode, colour, kind, grey):
    seen = shown(saved(Image.new(mode, (301, 4001), colour), kind), tuning).convert("L")
    assert seen.getextrema() == pytest.approx((grey, grey), abs=2)
