"""Reading the profile, which anyone may do, and changing it, which only the person may."""

from typing import Annotated, Any

from pydantic import Field

from deskhand.toolkit import (
    EVERYONE,
    PERSON_ONLY,
    PERSON_SCOPE,
    AnyAsText,
    Catalog,
    Context,
    Model,
    Synonyms,
    invalid,
    tool,
)
from deskhand.writing.drafts import DraftName
from deskhand.writing.lookup import draft_named
from deskhand.writing.profile.changing import extend_rule, remove_rules, require_possible_length, set_rule
from deskhand.writing.profile.resolving import InForce, read_rule, resolve
from deskhand.writing.profile.rules import OPT_OUTS, RULES, Layer, genres_of, known_genre, new_rule
from deskhand.writing.working_copy import refresh_draft

Name = Annotated[str, Field(max_length=100)]


class Overridden(Model):
    key: str
    value: str
    layer: Layer


class RuleView(Model):
    id: str
    key: str
    value: str
    layer: Layer
    genre: str | None
    checked: bool | None
    """Whether check_draft looks for it."""
    overrode: list[Overridden] | None

    @classmethod
    def of(cls, each: InForce) -> "RuleView":
        rule = each.rule
        return cls(
            id=rule.id,
            key=rule.key,
            value=rule.value,
            layer=rule.layer,
            genre=rule.genre,
            checked=each.is_checked or None,
            overrode=[Overridden(key=r.key, value=r.value, layer=r.layer) for r in each.overrode] or None,
        )


class ProfileView(Model):
    genre: str | None
    rules: list[RuleView]
    genres: list[str]


class RuleChange(Model):
    key: Annotated[Name, Synonyms("name")]
    value: Annotated[str, AnyAsText, Synonyms("text", "rule")]
    layer: Layer
    genre: Name | None = None
    add: Annotated[bool, Field(description="Keep what the rule says already")] = False


class Updated(Model):
    rules: list[RuleView]


def _names_a_draft(arguments: Any) -> bool:
    return bool(arguments.draft)


@tool(
    effect="read",
    idempotent=True,
    scope="drafts:read",
    audience=EVERYONE,
    refresh=refresh_draft,
    refresh_if=_names_a_draft,
)
def read_profile(ctx: Context, genre: Name | None = None, draft: DraftName | None = None) -> ProfileView:
    """Get the writer's rules for a draft or a genre. Call it before you write or revise, and follow them.
    A limit overrides a genre's rule, which overrides a preference. Only the person can change them."""
    if genre and draft:
        raise invalid("genre", "a draft has its own genre.", "Give genre or draft, not both.")
    genre = draft_named(ctx.tx, draft).genre if draft else genre
    if genre and not known_genre(ctx.tx, genre):
        ctx.warn(f"The genre “{genre}” has no rules of its own, so only the general ones hold.")
    profile = resolve(ctx.tx, genre)
    rules = [RuleView.of(each) for each in profile.rules]
    return ProfileView(genre=profile.genre, rules=rules, genres=genres_of(ctx.tx))


@tool(effect="write", idempotent=True, scope=PERSON_SCOPE, audience=PERSON_ONLY)
def update_profile(
    ctx: Context,
    rules: list[RuleChange] | None = None,
    remove: Annotated[
        list[str] | None, Field(description="Rules by id or key, or genre/NAME for a whole genre")
    ] = None,
) -> Updated:
    """Set or remove rules of the writing profile. A rule replaces its layer's rule with the same key. It is
    free text, unless its key is banned_phrases (a list), spellings (pairs, as colour -> color), or length,
    max_words or min_words (in words): check_draft looks for those."""
    if not rules and not remove:
        raise invalid("rules", "there is nothing to do.", "Give rules to set, or remove.")
    for at, name in enumerate(remove or ()):
        remove_rules(ctx, name, f"remove[{at}]")
    saved = {}
    for at, given in enumerate(rules or ()):
        # Two lists for one rule in one call are both meant.
        is_repeated = new_rule(given.key, "", given.layer, given.genre).id in saved
        store = extend_rule if given.add or is_repeated else set_rule
        rule = store(ctx, given.key, given.value, given.layer, given.genre, f"rules[{at}]")
        saved[rule.id] = (rule, f"rules[{at}].value")
    for rule, field in saved.values():
        require_possible_length(ctx, rule, field)
    return Updated(rules=[RuleView.of(read_rule(rule)) for rule, _ in saved.values()])


PROFILE_CATALOG = Catalog([read_profile, update_profile], tables=[RULES, OPT_OUTS])
