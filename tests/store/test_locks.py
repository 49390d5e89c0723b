"""Locks that outlast a transaction."""

from contextlib import ExitStack

import pytest

from deskhand.store.database import Database


@pytest.fixture
def database(location):
    database = Database(location)
    yield database
    database.close()


def test_a_lock_has_one_holder_until_it_is_given_back(database):
    with database.lock("ana", "sending", 0):
        with pytest.raises(TimeoutError), database.lock("ana", "sending", 0):
            pass
        with database.lock("ana", "other", 0), database.writing("ana"):
            pass
    with database.lock("ana", "sending", 60):
        pass


def test_on_a_server_owners_lock_apart_and_do_not_use_up_the_pool(postgres):
    database = Database(postgres.new_database())
    with ExitStack() as held:
        held.callback(database.close)
        for number in range(20):
            held.enter_context(database.lock(f"owner {number}", "sending", 0))
        with database.writing("owner 0") as connection:
            assert connection.exec_driver_sql("SELECT 1").scalar() == 1
