"""Reaching the service behind a connection."""

from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from httpx2 import URL

from deskhand.integrations.addresses import origin_of, web_address
from deskhand.integrations.guard import AddressGuard, guard_of
from deskhand.integrations.http import Client, Credential, Limits, unavailable
from deskhand.integrations.secrets import from_environment, or_set, secret_of
from deskhand.integrations.tables import Connection
from deskhand.toolkit import Refusal, Session

# Hiding a shorter one would garble ordinary words, and show by the gaps what it is.
_SHORTEST_HIDDEN = 8


@dataclass(frozen=True)
class Access:
    address: str = field(repr=False)
    is_private: bool
    username: str | None
    read_key: Callable[[], str] | None
    guard: AddressGuard | None

    def client(self, limits: Limits, *, with_key: bool = True) -> Client:
        """Signs in with the user name and the key, or with the key alone as a bearer token."""
        signs_in = with_key and self.read_key
        credential = Credential(origin_of(self.address), self._authorization) if signs_in else None
        return Client(limits, credential, self.guard)

    def redactor(self) -> Callable[[str], str]:
        """Takes the secrets out of text from the service, which may echo them."""
        secrets = [self._authorization().partition(" ")[2], self.read_key()] if self.read_key else []
        if self.is_private:
            secrets.append(URL(self.address).raw_path.decode("ascii"))

        def redact(text: str) -> str:
            for secret in secrets:
                text = text.replace(secret, "[hidden]") if len(secret) >= _SHORTEST_HIDDEN else text
            return text

        return redact

    def _authorization(self) -> str:
        assert self.read_key
        if self.username is None:
            return f"Bearer {self.read_key()}"
        return "Basic " + b64encode(f"{self.username}:{self.read_key()}".encode(errors="replace")).decode()


def access_to(session: Session, connection: Connection) -> Access:
    return Access(
        address=connection.address or _private_address(session, connection),
        is_private=connection.address is None,
        username=connection.username,
        read_key=partial(_key, session, connection) if connection.key_in else None,
        guard=guard_of(session),
    )


def require_key(session: Session, connection: Connection) -> None:
    """At a yes and before any send, so that the call goes on waiting while the person fetches the key."""
    if session.is_approved and connection.key_in:
        _key(session, connection)


def _key(session: Session, connection: Connection) -> str:
    if key := secret_of(session, connection.name, connection.origin).read():
        return key
    typed = (session.secret or "").strip()
    if typed and typed.isascii() and typed.isprintable():
        return typed
    problem = f"This process has no key for “{connection.name}”."
    next_step = f"Connect again{or_set(session, connection.name)}."
    asks_for = f"Key for {connection.origin}"
    raise Refusal("unavailable", problem, next_step, retry=False, sent=None, asks_for=asks_for)


def _private_address(session: Session, connection: Connection) -> str:
    # Where there is a password, the variable holds that.
    if not connection.key_in and (given := from_environment(session, connection.name)):
        with suppress(Refusal):
            url = web_address(given, carries_key=False)
            if origin_of(url) == connection.origin:
                return str(url)
    secret = secret_of(session, connection.name, connection.origin, "address")
    place = connection.address_in
    if place and place != "environment" and (kept := secret.read_from(place)):
        return kept
    problem = f"This process does not have its private address at {connection.origin}."
    otherwise = "" if connection.key_in else or_set(session, connection.name)
    raise unavailable(problem, f"Connect again{otherwise}.", retry=False)
