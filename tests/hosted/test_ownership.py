"""Every tool of the catalog, with another person's ids in every argument and with each scope missing.

The calls are made from the tools' schemas, so a new tool is tried without being named here.
"""

import json
import re
from itertools import product

import pytest

from deskhand.desk.catalog import CATALOG
from deskhand.store.transfer import JOURNAL, transferring
from deskhand.toolkit import Caller, Refusal
from tests.support import ok, refused
from tests.support.hosted import new_person
from tests.support.schemas import NOBODYS, least, with_an_id


def furnish(person, word):
    """Records of many kinds, each of which holds the word."""

    def call(tool, **arguments):
        return ok(person.desk.call(tool, arguments))

    tasks = [{"title": f"{word} {n}", "list": word, "estimate_minutes": 30} for n in range(3)]
    first, _, last = (each["id"] for each in call("add_tasks", tasks=tasks)["tasks"])
    call("schedule_tasks", items=[{"id": first, "start": "2027-05-11T10:00"}])
    call("block_time", start="2027-05-12T10:00", end="2027-05-12T11:00", reason=word)
    call("track_time", action="log", task=first, minutes=10)
    call("plan_tasks", dry_run=True)
    call("create_draft", title="Common", text=f"{word} wrote this.\n")
    call("set_edit_mode", mode="suggest", draft="Common")
    ok(person.as_agent("edit_draft", {"draft": "Common", "edits": [{"append": word}]}))
    ok(person.desk.executor.call(Caller.assistant(owner=person.owner), "remember", {"fact": word}))
    refused(person.as_agent("trash_tasks", {"ids": [last]}), "approval_required")
    person.token()


def rows_of(person):
    store = person.desk.executor.store
    with transferring(store, person.owner, writable=False) as rows:
        found = {name: list(rows.records(table)) for name, table in store.tables.items()}
        return found | {part: list(rows.journal(part)) for part in JOURNAL}


def ids_of(person):
    """One of each kind of record that has random ids, and last that of a change."""
    firsts = (rows[0].get("id", "") for rows in rows_of(person).values() if rows)
    ids = [each for each in firsts if re.fullmatch(r"[a-z][^\Wilou]{8}", each)]
    tokens = ok(person.desk.call("list_tokens"))["tokens"]
    # Changes are numbered within each desk, so it takes one more than the stranger has made.
    change_id = ok(person.desk.call("add_tasks", {"tasks": [{"title": "One more"}]}))["change_id"]
    return [*dict.fromkeys([*ids, tokens[0]["id"], change_id])]


def code_of(person, tool, arguments, an_id, *, dry_run=False):
    role = Caller.person if "person" in tool.audience else Caller.assistant
    given = json.loads(json.dumps(arguments).replace(NOBODYS, an_id))
    given |= {"dry_run": True} if dry_run and tool.effect != "read" else {}
    result = person.desk.executor.call(role(owner=person.owner), tool.name, given)
    return result.get("error", {}).get("code"), json.dumps(result)


def test_no_tool_tells_another_persons_id_from_one_that_nobody_has(hosted):
    owner, stranger = new_person(hosted), new_person(hosted)
    furnish(owner, "Confidential")
    furnish(stranger, "Mine")
    ids, lookups = ids_of(owner), []
    before = rows_of(owner)

    # Each kind of id is compared with an unused one of the same shape.
    shapes = [(NOBODYS, ids[:-1]), ("c999", ids[-1:])]
    for tool in CATALOG.tools.values():
        for (place, arguments), (unused, theirs) in product(with_an_id(tool.input_schema), shapes):
            unknown, said = code_of(stranger, tool, arguments, unused, dry_run=True)
            assert unknown != "internal", (tool.name, arguments)
            is_lookup = unknown == "not_found" and (unused in said or f'"field": "{place[1:]}"' in said)
            # Elsewhere an id is mere text, such as a title or a word to search for.
            for an_id in theirs if is_lookup else theirs[:1]:
                code, said = code_of(stranger, tool, arguments, an_id, dry_run=not is_lookup)
                assert (code, "Confidential" in said) == (unknown, False), (tool.name, place, said)
            lookups += [(tool, place, arguments, theirs)] if is_lookup else []

    assert rows_of(owner) == before
    # The same calls do find the records for their owner, so the refusals above were about whose they are.
    reached = {
        tool.name + place
        for tool, place, arguments, theirs in lookups
        if any(code_of(owner, tool, arguments, each, dry_run=True)[0] != "not_found" for each in theirs)
    }
    assert reached >= {
        *("update_tasks.tasks.id", "read_draft.draft", "get_approval.approval_id", "undo_changes.change_ids"),
        *(
            "resolve_suggestions.suggestions.id",
            "forget_memories.ids",
            "track_time.entry",
            "revoke_tokens.ids",
        ),
    }


def test_searches_histories_resources_and_approvals_hold_nothing_of_anothers(hosted):
    owner, stranger = new_person(hosted), new_person(hosted)
    furnish(owner, "Confidential")
    before = rows_of(owner)

    for tool in CATALOG.tools.values():
        searches = [{"query": "Confid"}] if "query" in tool.input_schema.get("properties", ()) else []
        for arguments in least(tool.input_schema) + searches:
            code, said = code_of(stranger, tool, arguments, NOBODYS)
            assert (code == "internal", "Confidential" in said) == (False, False), (tool.name, said)

    def call(tool, arguments):
        return Refusal.raise_from(stranger.as_agent(tool, arguments))

    for resources in CATALOG.resources:
        theirs, _ = resources.page(lambda *given: ok(owner.as_agent(*given)), None)
        assert theirs
        assert not theirs.keys() & resources.page(call, None)[0].keys()
        with pytest.raises(Refusal) as refusal:
            resources.read(call, next(iter(theirs)))
        assert refusal.value.code == "not_found"
    approval_id = before["approvals"][0]["id"]
    refused(hosted.executor.approve(approval_id, by="person", owner=stranger.owner), "not_found")
    refused(hosted.executor.deny(approval_id, owner=stranger.owner), "not_found")
    assert rows_of(owner) == before


def test_every_tool_is_unlisted_and_refused_without_its_scope(hosted):
    owner = new_person(hosted).owner
    callers = [Caller.person(owner=owner), Caller.assistant(owner=owner), Caller.agent("claude", owner=owner)]
    for caller, scope in product(callers, CATALOG.scopes):
        lacking = caller.narrowed(CATALOG.scopes.keys() - {scope})
        listed = hosted.executor.tools_for(lacking)
        for tool in CATALOG.offered_to(caller.role):
            if tool.scope == scope:
                assert tool not in listed
                result = hosted.executor.call(lacking, tool.name, least(tool.input_schema)[0])
                assert refused(result, "forbidden")["details"]["scope"] == scope
