import json

import pytest

from tests.support import refused
from tests.support.scripted_model import ScriptedServer, Status
from tests.support.writers import Writer

pytestmark = pytest.mark.usefixtures("utilize")
PLAIN = "Prefer the short, everyday word."


def rules_of(me, **wanted):
    return {
        (each["layer"], each["key"]): each["value"] for each in me.call("read_profile", **wanted)["rules"]
    }


def set_rule(me, key, value, layer="preference", **more):
    me.call("update_profile", rules=[{"key": key, "value": value, "layer": layer, **more}])


def test_an_accepted_rule_joins_its_layer_and_is_checked_in_the_next_draft(desk, me, proposals, decide):
    set_rule(me, "spellings", "colour -> color")

    decide(proposals()[0], "accept")

    assert rules_of(me) == {("preference", "spellings"): "colour -> color, utilize -> use"}
    assert proposals() == []
    agent = Writer(desk, "claude")
    agent.create("Utilize the stairs.", "Next")
    (finding,) = agent.call("check_draft", draft="Next")["findings"]
    assert "Utilize" in json.dumps(finding)


def test_a_rule_can_be_accepted_for_one_genre_and_undone(me, proposals, decide):
    (proposal,) = proposals()

    accepted = decide(proposal, "accept", genre="Essay", value="utilize -> use, utilise -> use")
    assert rules_of(me, genre="essay")["genre", "spellings"] == "utilize -> use, utilise -> use"
    assert rules_of(me) == {}

    me.undo(accepted)
    assert proposals() == [proposal]


def test_a_dismissed_proposal_stays_dismissed(me, correct, proposals, decide):
    decide(proposals()[0], "dismiss")
    for thing in ("ink", "glue", "tape"):
        correct((f"He Utilized big {thing}.", f"He Used small {thing}."))
    me.call("trash_drafts", drafts=["Draft 1", "Draft 2"])

    assert not [each for each in proposals() if "utiliz" in each["value"].lower()]
    assert rules_of(me) == {}


@pytest.mark.parametrize(
    ("rule", "is_proposed"),
    [
        (("banned_phrases", "Utilize", "limit"), False),
        (("spellings", "utilize -> employ"), False),
        (("banned_phrases", "delve"), True),
    ],
)
def test_a_rule_that_the_profile_has_is_not_proposed(me, proposals, rule, is_proposed):
    set_rule(me, *rule)

    assert bool(proposals()) == is_proposed


def test_emptying_the_trash_leaves_no_evidence(desk, me, proposals, decide):
    decide(proposals()[0], "dismiss")
    me.call("trash_drafts", drafts=["Draft 1", "Draft 2"])
    me.call("empty_trash")

    assert not [file for file in desk.path.glob("deskhand.db*") if b"tilize" in file.read_bytes()]


def test_bad_decisions_store_nothing_and_agents_make_none(desk, me, claude, proposals):
    (proposal,) = proposals()
    accept = {"id": proposal["id"], "action": "accept"}

    def error(code, *decisions):
        return refused(desk.call("resolve_rule_proposals", {"proposals": decisions}), code)["details"][
            "field"
        ]

    assert error("not_found", accept, {"id": "p0", "action": "dismiss"}) == "proposals[1].id"
    assert error("conflict", accept, accept) == "proposals[1].id"
    assert error("invalid_arguments", accept | {"layer": "genre"}) == "proposals[0].genre"
    assert error("invalid_arguments", accept | {"value": "a -> b -> c"}) == "proposals[0].value"
    refused(claude("resolve_rule_proposals", {"proposals": [accept]}), "unknown_tool")
    assert (proposals(), rules_of(me)) == ([proposal], {})


@pytest.fixture
def model(monkeypatch):
    with ScriptedServer() as server:
        for name, value in server.environment("compatible").items():
            monkeypatch.setenv(name, value)
        yield server


def wording(proposal, rule=PLAIN):
    made_up = {"key": "rhyme", "rule": "Always rhyme.", "based_on": ["p0"]}
    return json.dumps({"rules": [{"key": "tone", "rule": rule, "based_on": [proposal["id"]]}, made_up]})


def test_a_model_words_a_broader_rule_that_replaces_none_of_the_persons(me, model, proposals, decide):
    set_rule(me, "tone", "Dry.")
    (narrow,) = proposals()
    model.will(wording(narrow))

    _, broad = me.call("propose_broader_rules")["proposals"]

    assert (broad["rule"], broad["worded_by"], broad["evidence"]) == (PLAIN, "model", narrow["evidence"])
    assert "maps" not in json.dumps(model.requests[0].body)
    decide(broad, "accept")
    assert rules_of(me) == {("preference", "tone"): "Dry.", ("preference", "tone 2"): PLAIN}


def test_the_model_is_not_sent_the_corrections_of_a_private_draft(me, model, proposals):
    me.call("update_draft", draft="Draft 2", path="Diary/Two.md")
    me.call("update_settings", private_folders=["Diary"])

    assert me.call("propose_broader_rules")["proposals"] == proposals() != []
    assert model.requests == []


def test_the_model_is_not_asked_for_a_dismissed_rule_again(me, model, proposals, decide):
    (narrow,) = proposals()
    model.will(wording(narrow), wording(narrow, "Use plain words."))
    decide(me.call("propose_broader_rules")["proposals"][1], "dismiss")

    assert me.call("propose_broader_rules")["proposals"] == [narrow]
    assert len(model.requests) == 1


@pytest.mark.parametrize("reply", [Status(401), "No JSON here."])
def test_a_failing_model_loses_none_of_codes_proposals(me, model, proposals, reply):
    model.will(*[reply] * 5)

    result = me.call("propose_broader_rules")

    assert result["proposals"] == proposals() != []
    assert result["warnings"][0].startswith("No broader rule was worded.")


def test_with_no_model_set_the_answer_says_so(me):
    result = me.call("propose_broader_rules")

    assert (len(result["proposals"]), "No model is set." in result["warnings"][0]) == (1, True)


def test_the_command_line_lists_and_decides(cli, proposals):
    (proposal,) = proposals()
    listed = cli("rules").ok().out
    assert f"{proposal['id']}  Write “use”, not “utilize”.  3 sentences in 2 drafts" in listed
    assert "  + They use maps." in listed

    assert cli("rules", "dismiss", proposal["id"]).ok().out.startswith("Dismissed: Write “use”")
    assert cli("rules").ok().out.startswith("No rule is proposed.")
    cli("undo").ok()
    accepted = cli("rules", "accept", proposal["id"], "--layer", "limit").ok().out
    assert accepted.startswith("Added to limit/spellings")


def test_the_command_line_shows_the_edit_share(cli):
    assert "essay  40.4% changed" in cli("edit-share").ok().out
    assert "36.8% of the agents' text: 7 of 19 characters" in cli("edit-share", "Draft 2").ok().out
    assert cli("edit-share", "--genre", "poem").ok().out.startswith("No agent has written")
