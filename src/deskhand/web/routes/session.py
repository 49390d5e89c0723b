"""Signing in. The session is a bearer token, since a cookie would also go to every other port on loopback."""

from datetime import timedelta

from fastapi import APIRouter
from pydantic import BaseModel

from deskhand.toolkit import Refusal, tokens
from deskhand.toolkit.caller import LOCAL_OWNER
from deskhand.web.given import TheDesk

SESSION_LIFETIME = timedelta(days=30)

router = APIRouter()


class SignIn(BaseModel):
    link: str


class SignedIn(BaseModel):
    token: str


@router.post("/session", openapi_extra={"security": []})
def sign_in(given: SignIn, desk: TheDesk) -> SignedIn:
    """Exchange the code in the address that `deskhand` opened for the person's session."""
    with desk.executor.store.transaction(LOCAL_OWNER, writable=True) as tx:
        link = tokens.look_up(tx, given.link)
        if link is None or link.kind not in ("link", "single_use_link"):
            raise Refusal(
                "forbidden", "This link has been used or has expired.", "Run `deskhand` for a new one."
            )
        if link.kind == "single_use_link":
            tokens.revoke(tx, given.link)
        session = tokens.issue(tx, "session", lifetime=SESSION_LIFETIME)
        tx.commit()
    return SignedIn(token=session)
