"""Print the OpenAPI document, from which the front end's types are generated."""

import json
import tempfile
from pathlib import Path

from deskhand import Desk
from deskhand.web.app import create_app

with tempfile.TemporaryDirectory() as folder, Desk(Path(folder)) as desk:
    print(json.dumps(create_app(desk).openapi()))
