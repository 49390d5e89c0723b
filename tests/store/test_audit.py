"""The replay notices each way in which data and journal can disagree."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.cards import CardApp


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE cards SET x = 7 WHERE id = 'k'", "k differs from the journal in: x"),
        ("UPDATE cards SET text = 'Other.' WHERE id = 'k'", "k differs from the journal in: text"),
        ("DELETE FROM cards WHERE id = 'j'", "j is missing"),
        ("DELETE FROM cards WHERE id = 'k'", "j has a parent that does not exist"),
        ("UPDATE cards SET id = 'z' WHERE id = 'j'", "z is in the store, but not in the journal"),
        ("DELETE FROM journal_entries WHERE change = 2", "does not replay"),
        ("DELETE FROM journal_entries WHERE change = 1", "does not replay"),
        ("DELETE FROM journal_changes WHERE number = 2", "numbered up to 4"),
        ("DELETE FROM journal_changes WHERE number = 4", "entries of the change c4"),
        ("UPDATE journal_entries SET after = x'7800' WHERE change = 1", "cannot be read"),
        ("UPDATE cards SET created_at = 'soon'", "does not replay"),
        ("UPDATE cards SET revision = 9", "last set by c9"),
        ("UPDATE journal_entries SET after = CAST('5' AS BLOB) WHERE change = 1", "does not replay"),
        ("UPDATE journal_entries SET after = 'text' WHERE change = 1", "cannot be read"),
        ("UPDATE journal_entries SET standing = 'sits'", "c2 has a wrong value in: standing"),
        ("UPDATE journal_entries SET edit = 9", "entries of the change c9"),
        ("UPDATE journal_changes SET at = 'soon'", "journal_changes cannot be read"),
        ("INSERT INTO journal_attempts VALUES ('local', 9, 1, 'a')", "entries of the change c9"),
        ("DROP TABLE journal_attempts", "lost these tables"),
        ("UPDATE agents SET waivers = '['", "agents cannot be read"),
    ],
)
def test_damage_is_found(tmp_path, clock, damage, finding):
    app = CardApp(tmp_path / "store.db", clock)
    app.person.set(text="One.")
    app.a.set(x=1, text="Two.")
    app.a.set(x=2, text="Three.")
    app.a.set("j", parent="k")
    assert app.executor.store.check() == []
    with closing(sqlite3.connect(tmp_path / "store.db")) as connection, connection:
        connection.execute(damage)
    findings = app.executor.store.check()
    app.executor.close()
    assert any(finding in each for each in findings), findings
