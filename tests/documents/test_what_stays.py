"""What a writer would not expect a file to give away."""

import base64
import io
import re

import pytest
from lxml import etree
from PIL import ExifTags, Image
from PIL.ImageSequence import Iterator as Frames

from tests.documents.shelf import everything_in
from tests.support.images import png
from tests.support.word_files import unzipped

FORMATS = ["docx", "epub", "html", "md"]


def pictures_in(file):
    if file.suffix in (".html", ".md"):
        return [base64.b64decode(each) for each in re.findall(r";base64,([\w+/=]+)", everything_in(file))]
    return [
        each for name, each in unzipped(file.read_bytes()).items() if name.endswith((".jpg", ".png", ".svg"))
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_pictures_go_without_what_the_camera_noted(shelf, format):
    photo, exif = Image.linear_gradient("L").resize((40, 20)).convert("RGB"), Image.Exif()
    exif[ExifTags.Base.Artist] = "SECRET"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 30.0, 1.0)
    photo.save(shelf.root / "a.jpg", exif=exif, comment="SECRET", xmp=b"SECRET", progressive=True)
    shelf.put("a.jpg", (shelf.root / "a.jpg").read_bytes() + b"SECRET")
    photo.save(shelf.root / "b.png", exif=exif)
    photo.save(shelf.root / "c.webp", exif=exif, xmp=b"SECRET")
    exif[ExifTags.Base.Orientation] = 6
    photo.save(shelf.root / "d.jpg", exif=exif)
    shelf.put("Essay.md", "![](a.jpg)\n\n![](b.png)\n\n![](c.webp)\n\n![](d.jpg)\n")

    contents = pictures_in(shelf.export(format))
    images = [Image.open(io.BytesIO(each)) for each in contents]
    assert [b"SECRET" in each for each in contents] == [False] * 4
    assert {tag for each in images for tag in each.getexif()} <= {ExifTags.Base.Orientation}
    assert sum(each.size == (20, 40) or 6 in each.getexif().values() for each in images) == 1
    with Image.open(shelf.root / "a.jpg") as original:
        assert original.tobytes() in [each.tobytes() for each in images]


@pytest.mark.parametrize("format", FORMATS)
def test_a_footnote_stays_if_its_mark_does(shelf, format):
    text = (
        "Said.[^a] %%Unsaid.[^b]%%\n\n[^a]: Shown.[^c]\n\n[^b]: SECRET[^d]\n\n[^c]: Also.\n\n[^d]: SECRET\n"
    )
    shelf.put("Essay.md", text)
    found = everything_in(shelf.export(format))
    assert ("Shown." in found, "Also." in found, "SECRET" in found) == (True, True, False)
    assert "Footnotes that nothing refers to are left out: [^b], [^d]." in shelf.last["warnings"]


@pytest.mark.parametrize(
    ("name", "notes"),
    [
        ("a.gif", {"comment": "SECRET" * 99, "loop": 3, "duration": 70}),
        ("a.avif", {"xmp": b"SECRET"}),
        ("a.tiff", {"description": "SECRET"}),
    ],
)
def test_other_kinds_of_picture_go_without_their_notes_too(shelf, name, notes):
    first, exif = Image.linear_gradient("L").resize((40, 20)).convert("RGB"), Image.Exif()
    exif[ExifTags.Base.Artist] = "SECRET"
    frames = {"save_all": True, "append_images": [first.rotate(90)]} if name == "a.gif" else {"exif": exif}
    first.save(shelf.root / name, **notes, **frames)
    if name == "a.gif":
        xmp = b"!\xff\x0bXMP DataXMP<x>SECRET</x>\x01" + bytes(range(255, -1, -1)) + b"\0"
        shelf.put(name, (shelf.root / name).read_bytes()[:-1] + xmp + b";SECRET")
    shelf.put("Essay.md", f"![]({name})\n")

    [content] = pictures_in(shelf.export("html"))
    assert b"SECRET" not in content
    with Image.open(shelf.root / name) as original, Image.open(io.BytesIO(content)) as sent:
        assert sent.info.get("loop") == notes.get("loop")
        assert [each.tobytes() for each in Frames(sent)] == [each.tobytes() for each in Frames(original)]


DRAWING = """<?xml version="1.0"?><!-- SECRET --><?editor SECRET?>
<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY by "SECRET">]>
<svg xmlns="&ns;" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:ink="https://example.org/SECRET"
  width="40" height="20" ink:docname="SECRET.svg" content="SECRET">
<title>SECRET</title><desc>SECRET</desc><metadata><creator>&by;</creator></metadata><ink:view at="SECRET"/>
<style>/* SECRET */ text { fill: red }</style><text id="t" ink:label="SECRET">Pier <!-- SECRET -->é</text>
<use xlink:href="#t"/><image href="file:///home/SECRET.png"/><image xlink:href="data:image/jpeg;base64,%s"/>
</svg>"""


@pytest.mark.parametrize("format", FORMATS)
def test_a_drawing_goes_with_only_what_it_draws(shelf, format):
    Image.new("RGB", (4, 2)).save(photo := io.BytesIO(), "JPEG", comment="SECRET")
    shelf.put("a.svg", DRAWING % base64.encodebytes(photo.getvalue()).decode())
    shelf.put("Essay.md", "![](a.svg)\n")

    [content] = [each for each in pictures_in(shelf.export(format)) if each.startswith(b"<svg")]
    style, text, use, _, image = root = etree.fromstring(content)
    inner = base64.b64decode(image.values()[0].partition(",")[2])
    assert (b"SECRET" in content, b"SECRET" in inner) == (False, False)
    assert (root.tag, root.values()) == ("{http://www.w3.org/2000/svg}svg", ["40", "20"])
    assert (style.text, text.text, use.values()) == (" text { fill: red }", "Pier é", ["#t"])
    assert Image.open(io.BytesIO(inner)).size == (4, 2)


def test_a_damaged_drawing_stays(shelf):
    shelf.put("a.svg", "<svg ><!-- SECRET --><g></svg>")
    shelf.put("Essay.md", "![](a.svg)\n")
    assert "SECRET" not in everything_in(shelf.export("docx"))
    assert "a.svg cannot be converted" in shelf.last["warnings"][0]


@pytest.mark.parametrize("format", ["docx", "epub", "md"])
def test_what_a_draft_embeds_from_a_private_folder_stays(shelf, format):
    shelf.put("Journal/Monday.md", "SECRET\n")
    shelf.put("Journal/scan.png", scan := png(7))
    shelf.put("Essay.md", "![[Monday]]\n\n![[scan.png]]\n")
    shelf.call("update_settings", private_folders=["Journal"])
    file = shelf.export(format)
    assert ("SECRET" in everything_in(file), scan in pictures_in(file)) == (False, False)
    *_, note, image = shelf.last["warnings"]
    assert "private folder is left out: “Monday”." in note
    assert image.startswith("The image Journal/scan.png is in a private folder.")
    preview = shelf.call("preview_draft", draft="Essay", with_embeds=True)
    assert ("SECRET" in preview["html"], preview["notices"][-1]) == (False, note)


def test_a_private_draft_goes_with_its_private_notes(shelf):
    shelf.put("Journal/Monday.md", "Rain.\n")
    shelf.put("Journal/Essay.md", "![[Monday]]\n")
    shelf.call("update_settings", private_folders=["Journal"])
    assert "Rain." in everything_in(shelf.export(drafts=["Essay"]))
    assert "warnings" not in shelf.last


def test_a_file_that_cannot_be_read_is_named_only_where_it_is_missed(shelf):
    shelf.put("Novel/One.md", "Rain.\n")
    shelf.put("Inbox/old.md", "Café".encode("cp1252"))
    shelf.put("Inbox/new.md", "Sun.\n")
    shelf.export(folder="Novel")
    replaced = shelf.call("replace_in_drafts", find="Rain", replace="Snow", folder="Novel")
    results = [shelf.last, replaced, shelf.call("undo_changes"), shelf.call("list_changes")]
    assert [each.get("warnings") for each in results] == [None] * 4
    shelf.export(folder="inbox")
    assert "Inbox/old.md is not UTF-8" in shelf.last["warnings"][0]
