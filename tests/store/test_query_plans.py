"""No everyday call may walk through all of an owner's journal."""

import re

from tests.support.cards import CardApp


def test_every_journal_query_of_an_edit_an_undo_and_a_redo_uses_a_key(tmp_path, clock):
    with CardApp(tmp_path / "store.db", clock) as app:
        app.person.set(text="One.")
        with app.executor.store.open().reading() as connection:
            driver = connection.connection.driver_connection
        statements = []
        driver.set_trace_callback(statements.append)
        turn = app.as_caller(app.a.caller.in_new_group())
        edit = turn.set(x=1, text="Two.")
        turn.undo()
        turn.redo(edit)
        app.person.undo(actor="A", since="2027-01-01")
        app.person.do("list_changes", record="k")
        driver.set_trace_callback(None)
        queries = {each for each in statements if each.startswith("SELECT") and "journal_" in each}
        walks = [
            (step, query)
            for query in queries
            for *_, step in driver.execute(f"EXPLAIN QUERY PLAN {query}")
            if re.search(r"^SCAN|\(owner=\?\)|later .*\(owner=\? AND number", step) and "max(" not in query
        ]
    assert len(queries) > 10
    assert walks == []
