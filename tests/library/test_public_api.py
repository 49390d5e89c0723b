"""The public names stay, and importing the toolkit stays light."""

from scripts.make_public_api import SNAPSHOT, lines
from tests.desk.test_catalog import loaded_by


def test_no_public_name_has_gone_or_changed():
    now = set(lines())
    gone = [line for line in SNAPSHOT.read_text(encoding="utf-8").splitlines() if line not in now]
    assert gone == [], "This breaks the public interface. If it is meant, run scripts/make_public_api.py."


def test_the_toolkit_loads_no_database_web_or_model_library():
    packages = {name.partition(".")[0] for name in loaded_by("import deskhand.toolkit, deskhand.loops")}
    heavy = {"sqlalchemy", "alembic", "fastapi", "starlette", "mcp", "pydantic_ai", "openai", "anthropic"}
    assert not packages & heavy
