"""Accounts, and recent attempts to sign in to them."""

from datetime import datetime

from deskhand.toolkit import Catalog, Record, Table


class Account(Record):
    """Its id is the key of its name, so that a name in another letter case is the same account."""

    name: str
    desk: str
    """The owner of this person's rows."""
    password_hash: str
    disabled: bool = False


ACCOUNTS = Table(Account, name="accounts", history="operational", label="name", unique=[["desk"]])


class Attempts(Record):
    """Its id is a keyed hash of what is counted, since people type passwords where the name goes."""

    count: int
    until: datetime


ATTEMPTS = Table(Attempts, name="sign_in_attempts", history="operational", indexes=[["until"]])

ACCOUNTS_CATALOG = Catalog(tables=[ACCOUNTS, ATTEMPTS])
