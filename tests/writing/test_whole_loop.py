"""From a brief to a learned rule, at the command line, with only the model scripted."""

import json

from tests.support.scripted_model import Call, ScriptedServer
from tests.support.writers import Writer

RULE = "utilize -> use"
PIECES = {
    "Tides": "Sailors utilize the ebb.\n\nHerons utilize the mud.\n",
    "Maps": "Walkers utilize old maps.\n\nThe paths have moved.\n",
}


def writing(title, text):
    """The replies of a model that is asked to /draft."""
    return [
        Call("create_draft", {"title": title, "genre": "essay", "brief": f"A short piece on {title}"}),
        Call("edit_draft", {"draft": title, "edits": [{"append": text}]}),
        Call("check_draft", {"draft": title}),
        "Written.",
    ]


def test_the_writers_corrections_become_a_rule_for_the_next_draft(cli, desk, monkeypatch):
    me = Writer(desk)
    with ScriptedServer() as model:
        for name, value in model.environment().items():
            monkeypatch.setenv(name, value)
        for title, text in PIECES.items():
            assert me.call("find_rule_proposals")["proposals"] == []
            model.will(*writing(title, text))
            cli("ask", f"/draft essay: a short piece on {title}").ok()
            file = desk.path / "drafts" / f"{title}.md"
            file.write_bytes(file.read_bytes().replace(b"utilize", b"use"))

        assert me.call("check_draft", draft="Maps")["edit_share"]["share"] > 0
        assert "Herons" in cli("rules").ok().out
        [proposal] = me.call("find_rule_proposals")["proposals"]
        assert proposal["value"] == RULE
        cli("rules", "accept", proposal["id"]).ok()
        assert not any(RULE in request.instructions for request in model.requests)

        model.requests.clear()
        model.will(*writing("Ink", "Scribes utilize soot.\n"))
        cli("ask", "/draft essay: a short piece on ink").ok()
        assert all(RULE in request.instructions for request in model.requests)
        assert [each["kind"] for each in model.requests[-1].results[-1]["findings"]] == ["spelling"]

        cli("check", "Ink", "--fix").ok()
        model.will(json.dumps({"verdict": "ready", "findings": []}))
        assert "Ready to publish." in cli("ask", "--continue", "/review").ok().out
        assert RULE in model.requests[-1].instructions
        assert model.requests[-1].all("person")[0].strip() == "Scribes use soot."
