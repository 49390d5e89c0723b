"""From a code to a grant, and from a grant to access.

A refresh token is the grant's own text, a dot, and a secret that changes at each use. So a grant is one row
however often it is refreshed, and a spent refresh token is still known for what it is.
"""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from deskhand.desk.oauth_clients import Client
from deskhand.store import Store, Transaction
from deskhand.toolkit import tokens
from deskhand.toolkit.tokens import TOKENS, Kind, Token
from deskhand.web.oauth.redirects import place_of

ACCESS_LIFETIME = timedelta(hours=1)
IDLE_LIFETIME = timedelta(days=90)


@dataclass(frozen=True)
class Issued:
    access: str
    refresh: str | None
    scopes: list[str]


def find(store: Store, kind: Kind, text: str) -> Token | None:
    text = _stored_part(kind, text)
    if (owner := tokens.owner_of(text)) is None:
        return None
    with store.transaction(owner, writable=False) as tx:
        token = tokens.look_up(tx, text)
    return token if token and token.kind == kind else None


def redeem(store: Store, client: Client, text: str) -> Issued | None:
    """A code that comes twice has been copied, so the second time ends what the first one gave."""
    with store.transaction(tokens.owner_of(text) or "", writable=True) as tx:
        code, issued = tokens.look_up(tx, text), None
        if code and code.grant_id:
            tokens.end(tx, code.grant_id)
        elif code and code.details:
            place = place_of(code.details["redirect_uri"])
            details = {"client_id": client.id, "place": place, "first_scopes": code.scopes}
            grant = tokens.issue(
                tx, "grant", agent=code.agent, scopes=code.scopes, resource=code.resource, details=details
            )
            tx.update(TOKENS, code.id, grant_id=tokens.hashed(grant))
            issued = _rotate(tx, client, grant, code.scopes or ())
        tx.commit()
    return issued


def refresh(store: Store, client: Client, text: str, scopes: Collection[str]) -> Issued | None:
    """A spent refresh token ends the grant: a thief may be the one who has the new one."""
    grant_text = _stored_part("grant", text)
    with store.transaction(tokens.owner_of(grant_text) or "", writable=True) as tx:
        grant, issued = tokens.look_up(tx, grant_text), None
        if grant and grant.details and grant.details["refresh_hash"] == tokens.hashed(text):
            issued = _rotate(tx, client, grant_text, scopes)
        elif grant:
            tokens.end(tx, grant.id)
        tx.commit()
    return issued


def revoke(store: Store, text: str) -> None:
    """Either of a grant's tokens ends all of it."""
    text = _stored_part("grant", text)
    with store.transaction(tokens.owner_of(text) or "", writable=True) as tx:
        if token := tokens.look_up(tx, text):
            tokens.end(tx, token.grant_id or token.id)
            tx.commit()


def _rotate(tx: Transaction, client: Client, grant_text: str, wanted: Collection[str]) -> Issued:
    grant = tx.require(TOKENS, tokens.hashed(grant_text))
    refresh_text = f"{grant_text}.{secrets.token_urlsafe(32)}"
    scopes = [scope for scope in grant.scopes or () if scope in wanted]
    details = grant.details or {}
    # The last access token stays, for requests that are on their way.
    for older in tx.values(TOKENS, ["id"], kind="access", grant_id=grant.id):
        if older.id != details.get("access_id"):
            tx.delete(TOKENS, older.id)
    access = tokens.issue(
        tx,
        "access",
        scopes=scopes,
        lifetime=ACCESS_LIFETIME,
        grant_id=grant.id,
        details={"client_id": client.id},
    )
    tx.update(
        TOKENS,
        grant.id,
        expires_at=tx.now + (IDLE_LIFETIME if client.refreshes else ACCESS_LIFETIME),
        details=details | {"refresh_hash": tokens.hashed(refresh_text), "access_id": tokens.hashed(access)},
    )
    return Issued(access, refresh_text if client.refreshes else None, scopes)


def _stored_part(kind: Kind, text: str) -> str:
    return text.partition(".")[0] if kind == "grant" else text
