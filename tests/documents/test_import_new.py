"""A Word file that is no draft's becomes a new one."""

import pytest

from deskhand.archive.exporting import export
from tests.support import corpus
from tests.support.images import PNG
from tests.support.office import pandoc
from tests.support.word_desk import WordDesk, reading
from tests.support.word_files import BY, W, cell, cut, ins, p, row, run, table, unzipped, word_file, zipped
from tests.support.writers import md

B, I = "<w:b/>", "<w:i/>"  # noqa: E741
STYLES = "".join(
    f'<w:style w:styleId="{style}"><w:name w:val="{name}"/>{more}</w:style>'
    for style, name, more in [
        ("berschrift1", "heading 1", ""),
        ("Kapitel", "Mein Kapitel", '<w:basedOn w:val="berschrift2"/>'),
        ("berschrift2", "heading 2", ""),
        ("Zitat", "Quote", ""),
        ("Quelltext", "HTML Preformatted", ""),
        ("Beschriftung", "caption", ""),
        ("Fett", "Strong", f"<w:rPr>{B}</w:rPr>"),
    ]
)
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="3"/>'
    '<w:numFmt w:val="decimal"/></w:lvl>'
    '<w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)
PICTURE = '<w:r><w:drawing><wp:docPr descr="A quay"/><a:blip r:embed="picture"/></w:drawing></w:r>'
NOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'


@pytest.fixture
def me(desk):
    return WordDesk(desk)


def item(*contents, level=0, **more):
    return p(
        *contents, properties=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>', **more
    )


def field(code, shown):
    steps = [f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")]
    return f"{steps[0]}<w:r><w:instrText>{code}</w:instrText></w:r>{steps[1]}{run(shown)}{steps[2]}"


def document(*body):
    return word_file(
        *body,
        styles=STYLES,
        numbering=NUMBERING,
        footnotes=f'<w:footnote w:id="2">{p("<w:r><w:footnoteRef/></w:r>", " At low tide.")}</w:footnote>',
        related=[("picture", "image", "media/image1.png"), ("site", "hyperlink", "https://example.com/a b")],
        files={"word/media/image1.png": PNG},
    )


def as_strict(content):
    strict = {
        W: "http://purl.oclc.org/ooxml/wordprocessingml/main",
        "http://schemas.openxmlformats.org/officeDocument/2006": "http://purl.oclc.org/ooxml/officeDocument",
    }
    files = unzipped(content)
    for usual, other in strict.items():
        files = {name: each.replace(usual.encode(), other.encode()) for name, each in files.items()}
    return zipped(files)


@pytest.mark.parametrize("saved", [bytes, as_strict])
def test_a_document_becomes_clean_markdown_with_its_images(me, saved):
    tagged = f"<w:smartTag>{run('Oslo')}</w:smartTag>"
    content = document(
        p(run("The Harbour", B), style="berschrift1"),
        p(
            run("Sp", B),
            run("lit ", B),
            run("runs", '<w:rStyle w:val="Fett"/>'),
            " and",
            run(" more ", I),
            "*",
        ),
        p(),
        f"<w:sdt><w:sdtPr/><w:sdtContent>{p(tagged, NOTE)}</w:sdtContent></w:sdt>",
        p(
            f'<w:hyperlink r:id="site">{run("a site", "<w:u/>")}</w:hyperlink>',
            ", ",
            field('HYPERLINK "https://b.org"', "b"),
        ),
        p("Tides", style="Kapitel"),
        item("three"),
        item("under", level=1),
        item("four"),
        p("Said once.", style="Zitat"),
        p("Said twice.", style="Zitat"),
        p("x = *y", "<w:r><w:br/></w:r>", "  z", style="Quelltext"),
        table(["Port", "a|b"], [p("one") + p("two"), ""]),
        p(PICTURE),
        p("The quay at dawn", style="Beschriftung"),
        p("1984. It was ", field("DATE", "May"), "."),
        p(run("注意：", B), "明天"),
    )
    result = me.take(saved(content))
    [image] = (me.folder / "images").iterdir()
    assert image.read_bytes() == PNG
    assert me.text("The Harbour") == md(
        "# The Harbour¶**Split runs** and *more* \\*¶Oslo[^1]¶[a site](https://example.com/a%20b), [b](https://b.org)"
        "¶## Tides¶3. three\n   - under\n4. four¶> Said once.\n>\n> Said twice.¶```\nx = *y\n  z\n```"
        f"¶| Port | a\\|b |\n| --- | --- |\n| one<br>two |  |¶![The quay at dawn](images/{image.name})"
        "¶1984\\. It was May.¶<strong>注意：</strong>明天¶[^1]: At low tide."
    )
    assert (result["created"], result["suggestions"], result["left_out"]) == (True, 0, [])
    again = me.take(saved(content))
    assert (again["id"], again["suggestions"], again.get("change_id")) == (result["id"], 0, None)
    me.undo(result)
    assert not (me.folder / "The Harbour.md").exists()


HEAD, RULE = ["a", "b"], "| a | b |\n| --- | --- |"
INS, DEL = f"<w:ins {BY}/>", f"<w:del {BY}/>"
OTHER = BY.replace("Maya", "Omar")
REVISIONS = {
    "row added": ([table(HEAD, row(p(ins("c")), "", properties=INS))], RULE, f"{RULE}\n| c |  |"),
    "head deleted": (
        [table(row("x", "y", properties=DEL), HEAD)],
        "| x | y |\n| --- | --- |\n| a | b |",
        RULE,
    ),
    "head added": ([table(row("x", "y", properties=INS), HEAD)], RULE, "| x | y |\n| --- | --- |\n| a | b |"),
    "table added": ([p("A"), table(row(*HEAD, properties=INS)), p("B")], "A¶B", f"A¶{RULE}¶B"),
    "table deleted": ([p("A"), table(row(*HEAD, properties=DEL)), p("B")], f"A¶{RULE}¶B", "A¶B"),
    "row moved": (
        [
            table(
                HEAD,
                [p(cut(each), mark="moveFrom") for each in "cd"],
                ["e", "f"],
                [p(ins(each), mark="moveTo") for each in "cd"],
            )
        ],
        f"{RULE}\n| c | d |\n| e | f |",
        f"{RULE}\n| e | f |\n| c | d |",
    ),
    "column added": (
        [table(["a", cell("b", f"<w:cellIns {BY}/>")], ["c", cell("d", f"<w:cellIns {BY}/>")])],
        "| a |\n| --- |\n| c |",
        f"{RULE}\n| c | d |",
    ),
    "column deleted": (
        [table([cell("x", f"<w:cellDel {BY}/>"), *HEAD], [cell("y", f"<w:cellDel {BY}/>"), "c", "d"])],
        "| x | a | b |\n| --- | --- | --- |\n| y | c | d |",
        f"{RULE}\n| c | d |",
    ),
    "cell filled": (
        [table(HEAD, ["", p(ins("d"))], ["e", p(ins("f"))])],
        f"{RULE}\n| e |  |",
        f"{RULE}\n|  | d |\n| e | f |",
    ),
    "cell's lines": (
        [table([p("a", mark="del") + p("z"), "b"])],
        RULE.replace("a", "a<br>z"),
        RULE.replace("a", "az"),
    ),
    "note added": ([p("A", ins(NOTE), ".")], "A.", "A[^1].¶[^1]: At low tide."),
    "note deleted": ([p("A", cut(NOTE), ".")], "A[^1].¶[^1]: At low tide.", "A."),
    "heading added": ([p(ins("New"), style="Kapitel", mark="ins"), p("A")], "A", "## New¶A"),
    "item added": (
        [item("a"), item(ins("b"), level=1, mark="ins"), item("c")],
        "3. a\n4. c",
        "3. a\n   - b\n4. c",
    ),
    "empty one filled": ([p("A"), p(ins("B")), p("C")], "A¶C", "A¶B¶C"),
    "words deleted, mark kept": ([p("A"), p(cut("B")), p("C")], "A¶B¶C", "A¶C"),
    "inserted, then deleted": ([p("A", ins(run(" b") + cut(" c", OTHER)))], "A", "A b"),
    "within another's paragraph": (
        [p("A"), p(ins("one "), ins("two ", OTHER), ins("three"), mark="ins"), p("B")],
        "A¶B",
        "A¶one two three¶B",
    ),
    "field added": ([p("On ", ins(field("DATE", "Monday")))], "On", "On Monday"),
    "link added": (
        [p(cut("it"), ins(field('HYPERLINK "https://b.org"', "it")))],
        "it",
        "[it](https://b.org)",
    ),
    "in an equation": (
        [p("So ", f"<m:oMath><m:r><m:t>x</m:t></m:r><m:r>{cut('<m:t>y</m:t>')}</m:r></m:oMath>")],
        "So xy",
        "So x",
    ),
    "all new": ([p(ins("A"), mark="ins"), p(ins("B"))], "", "A¶B"),
    "all replaced": ([p(cut("A"), mark="del"), p(ins("B"), style="Kapitel")], "A", "## B"),
}


@pytest.mark.parametrize("kind", REVISIONS)
def test_each_kind_of_revision_becomes_a_suggestion(me, kind):
    body, rejected, accepted = REVISIONS[kind]
    result = me.take(document(*body))
    assert me.text("Returned") == (md(rejected) if rejected else "")
    assert {each["author"] for each in me.waiting()} == {"Maya"}
    assert result["untracked"] == 0
    assert me.take(document(*body)).get("change_id") is None
    me.accept()
    assert me.text("Returned") == md(accepted)


def test_what_markdown_cannot_hold_is_listed(me):
    box = f"<w:drawing><w:txbxContent>{p('Pull quote')}</w:txbxContent></w:drawing>"
    either = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    result = me.take(
        document(
            p(run("Made bold", f"{B}<w:rPrChange {BY}><w:rPr/></w:rPrChange>"), run("secret", "<w:vanish/>")),
            p(f"<w:r><mc:AlternateContent>{either}</mc:AlternateContent></w:r>"),
            table([cell("Wide", '<w:gridSpan w:val="2"/>')], HEAD),
        )
    )
    assert me.text("Returned") == md("Made bold¶| Wide |  |\n| --- | --- |\n| a | b |")
    assert result["left_out"] == [
        "Tracked formatting: “Made bold”.",
        "Hidden text: “secret”.",
        "Text boxes: “Pull quote”.",
        "The merging of table cells, whose words are in the first: “Wide”.",
    ]


def test_comments_become_threads_with_their_replies_and_state(me):
    def comment(number, author, text):
        paragraph = f'<w:p w14:paraId="0{number}">{run(text)}</w:p>'
        return f'<w:comment w:id="{number}" w:author="{author}">{paragraph}</w:comment>'

    def on(number, words):
        return f'<w:commentRangeStart w:id="{number}"/>{run(words, I)}<w:commentRangeEnd w:id="{number}"/>'

    content = word_file(
        p("The ", on(1, "grey"), " sky, the ", on(3, "wet"), " quay."),
        comments=comment(1, "Maya", "Which grey?")
        + comment(2, "You", "Pewter.")
        + comment(3, "Maya", "Fine."),
        commentsExtended='<w15:commentEx w15:paraId="02" w15:paraIdParent="01"/>'
        '<w15:commentEx w15:paraId="03" w15:done="1"/>',
    )
    assert me.take(content)["comments"] == 3
    [thread] = me.comments("Returned")
    assert (thread["author"], thread["quote"], thread["text"]) == ("Maya", "grey", "Which grey?")
    assert [(each["author"], each["text"]) for each in thread["replies"]] == [("You (editor)", "Pewter.")]
    assert me.take(content)["comments"] == 0


def test_a_dry_run_stores_nothing(me):
    assert me.take(document(p("A", ins(" b")), p(PICTURE)), dry_run=True)["suggestions"] == 1
    assert [each.name for each in me.folder.iterdir()] == ["Returned.docx"]


@pytest.mark.slow
def test_the_corpus_gives_its_rejected_and_then_its_accepted_text(me):
    def words(text):
        return "".join(filter(str.isalnum, text))

    names = sorted(corpus("docx").glob("*-Accepted.docx"))
    assert names
    for name in (str(each).removesuffix("-Accepted.docx") for each in names):
        files = {each: corpus(f"{name}{each}.docx") for each in ("", "-Rejected", "-Accepted")}
        made = {each: me.take(file.read_bytes(), as_new=True)["id"] for each, file in files.items()}
        for state, option in (("-Rejected", "reject"), ("-Accepted", "accept")):
            text = me.text(made[""])
            assert text == me.text(made[state]), name
            expected = (
                pandoc(files[state], f"--track-changes={option}").partition("\n[1]")[0].replace("[1]", "")
            )
            assert words("".join(reading(text))) == words(expected), name
            me.accept()


def test_a_manuscripts_scene_break_becomes_a_rule(me):
    made = me.take(word_file(p("One.") + p("#") + p("Two.")))
    assert me.text(made["id"]) == "One.\n\n* * *\n\nTwo.\n"


def test_an_undone_imports_images_leave_the_folder_until_a_redo_or_the_trash_is_emptied(me, desk, tmp_path):
    def images():
        return [each.read_bytes() for each in me.folder.rglob("*.png")]

    me.take(document(p("Before."), p(PICTURE)))
    me.call("undo_changes")
    assert images() == []
    export(desk, archive := tmp_path / "desk.zip")
    assert PNG in unzipped(archive.read_bytes()).values()
    me.call("redo_changes")
    assert images() == [PNG]
    me.call("undo_changes")
    assert (me.call("empty_trash")["images"], images()) == (1, [])


def test_an_undone_imports_image_stays_if_another_draft_shows_it(me):
    change = me.take(document(p("Before."), p(PICTURE)))["change_id"]
    [image] = me.folder.rglob("*.png")
    (me.folder / "Other.md").write_text(f"![[{image.name}]]\n", encoding="utf-8")
    me.call("undo_changes", change_ids=[change])
    assert image.read_bytes() == PNG


def test_a_suggested_image_goes_and_returns_with_its_import(me):
    me.create("The ferry left at seven, and nobody waved.\n")
    me.take(document(p("The ferry left at seven, and nobody waved.", ins(PICTURE))), into="Essay")
    [image] = me.folder.rglob("*.png")
    me.call("undo_changes")
    assert not image.exists()
    me.call("redo_changes")
    assert image.read_bytes() == PNG
