from itertools import count

import pytest

from tests.support.writers import Writer


@pytest.fixture
def me(desk):
    return Writer(desk)


@pytest.fixture
def correct(desk, me):
    """Has an agent draft the first of each pair of sentences, and the person save the second."""
    numbers = count(1)

    def draft(*pairs, author="claude", **details):
        title = f"Draft {next(numbers)}"
        before, after = ("\n\n".join(side) + "\n" for side in zip(*pairs, strict=True))
        Writer(desk, author).create(before, title, **details)
        me.save(after, title)
        return title

    return draft


@pytest.fixture
def utilize(correct):
    """Three corrections of "utilize" in two essays."""
    correct(("We utilize tools.", "We use tools."), ("Utilize less.", "Use less."), genre="essay")
    correct(("They utilize maps.", "They use maps."), genre="essay")


@pytest.fixture
def proposals(me):
    return lambda: me.call("find_rule_proposals")["proposals"]


@pytest.fixture
def decide(me):
    return lambda proposal, action, **more: me.call(
        "resolve_rule_proposals", proposals=[{"id": proposal["id"], "action": action, **more}]
    )
