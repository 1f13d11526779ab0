"""Small files, made on the spot."""

import io
import zlib

from PIL import Image


def png(size=(8, 8)):
    Image.new("RGBA", size, "red").save(written := io.BytesIO(), "PNG")
    return written.getvalue()


def pdf(text):
    return drawn_pdf([printed(text, 20, 100)])


def printed(text, x, y):
    return f"BT /F1 12 Tf {x} {y} Td ({text}) Tj ET\n"


def drawn_pdf(drawings, annotations=(), fields=None):
    """Return a PDF with a page for each drawing.

    `annotations` are the insides of dictionaries, numbered from 4. Those with a `/Rect` go on the first page. `fields`
    numbers those at the top of the form, by default all that have a type.
    """
    numbered = dict(enumerate(annotations, 4))
    first = 4 + len(numbered)

    def listed(numbers):
        return f"[{' '.join(f'{number} 0 R' for number in numbers)}]"

    fields = fields or [number for number, inside in numbered.items() if "/FT" in inside]
    form = f"/AcroForm << /Fields {listed(fields)} >>" if fields else ""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {form} >>",
        f"<< /Type /Pages /Kids {listed(range(first, first + 2 * len(drawings), 2))} /Count {len(drawings)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        *(f"<< {inside} >>" for inside in annotations),
    ]
    for index, drawing in enumerate(drawings):
        shown = listed(number for number, inside in numbered.items() if "/Rect" in inside and index == 0)
        packed = zlib.compress(drawing.encode("latin-1")).decode("latin-1")
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 200] /Contents {len(objects) + 2} 0 R /Annots {shown}"
            " /Resources << /Font << /F1 3 0 R >> >> >>",
            f"<< /Length {len(packed)} /Filter /FlateDecode >>\nstream\n{packed}\nendstream",
        ]
    body, size = "%PDF-1.4\n", len(objects) + 1
    table = f"xref\n0 {size}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    return f"{body}{table}trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n".encode("latin-1")


def scanned_pdf(pages):
    written = io.BytesIO()
    first, *others = (Image.new("L", (60, 80), 20 * page) for page in range(pages))
    first.save(written, "PDF", save_all=True, append_images=others)
    return written.getvalue()
