"""Bearer tokens: who is calling over HTTP. Only their hashes are stored."""

import base64
import hashlib
import re
import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal

from deskhand.store import Record, Store, Table, Transaction
from deskhand.text.folding import name_key
from deskhand.toolkit.caller import Caller

Kind = Literal["agent", "session", "link", "single_use_link", "feed"]
"""Only an agent's token and a session say who is calling. Each of the others has one place that takes it."""

_TEXT = re.compile(r"dh_([a-z2-7]{2,410})_[\w-]{43}", re.ASCII)
_NOTE_USE_EVERY = timedelta(minutes=5)


class Token(Record):
    """Its id is the hash."""

    kind: Kind
    agent: str | None = None
    scopes: tuple[str, ...] | None = None
    expires_at: datetime | None = None
    last_used_at: datetime | None = None


TOKENS = Table(Token, name="tokens", history="operational")


def issue(
    tx: Transaction,
    kind: Kind,
    *,
    agent: str | None = None,
    scopes: Collection[str] | None = None,
    lifetime: timedelta | None = None,
) -> str:
    """Store a new token, and give its text, which cannot be had again."""
    for expired in tx.values(TOKENS, ["id"], TOKENS.c.expires_at < tx.now):
        tx.delete(TOKENS, expired.id)
    owner = base64.b32encode(tx.owner.encode()).decode().rstrip("=").lower()
    text = f"dh_{owner}_{secrets.token_urlsafe(32)}"
    held = None if scopes is None else tuple(scopes)
    expires_at = tx.now + lifetime if lifetime else None
    tx.insert(TOKENS, Token(id=_hash(text), kind=kind, agent=agent, scopes=held, expires_at=expires_at))
    return text


def owner_of(text: str) -> str | None:
    """Whose rows to look in for a token. It is only a claim until the token is found there."""
    if not (match := _TEXT.fullmatch(text)):
        return None
    try:
        owner = base64.b32decode(match[1] + "=" * (-len(match[1]) % 8), casefold=True).decode()
    except ValueError:
        return None
    return owner if owner.isprintable() else None


def look_up(tx: Transaction, text: str) -> Token | None:
    token = tx.get(TOKENS, _hash(text))
    return token if token and (token.expires_at is None or tx.now < token.expires_at) else None


def revoke(tx: Transaction, text: str) -> None:
    if tx.get(TOKENS, _hash(text)):
        tx.delete(TOKENS, _hash(text))


def revoke_agents(tx: Transaction, name: str) -> int:
    """Revoke all of one agent's tokens, and say how many there were."""
    found = [
        token for token in tx.find(TOKENS, kind="agent") if name_key(token.agent or "") == name_key(name)
    ]
    for token in found:
        tx.delete(TOKENS, token.id)
    return len(found)


def revoke_all(tx: Transaction) -> None:
    """End the owner's sessions, tokens, OAuth grants and secret addresses."""
    for token in tx.values(TOKENS, ["id"]):
        tx.delete(TOKENS, token.id)


def authenticate(store: Store, text: str, surface: str) -> Caller | None:
    if (owner := owner_of(text)) is None:
        return None
    with store.transaction(owner, writable=False) as tx:
        token, now = look_up(tx, text), tx.now
    if token is None or token.kind not in ("agent", "session"):
        return None
    if token.agent is None:
        return Caller.person(surface, owner=owner)
    if token.last_used_at is None or now - token.last_used_at > _NOTE_USE_EVERY:
        with store.transaction(owner, writable=True) as tx:
            if tx.get(TOKENS, token.id):
                tx.update(TOKENS, token.id, last_used_at=now)
                tx.commit()
    return Caller.agent(token.agent, surface, owner=owner).narrowed(token.scopes)


def _hash(text: str) -> str:
    # The text is 256 random bits, so a fast hash is enough.
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
