"""The built front end, as it is served."""

import mimetypes

import pytest

from deskhand.web.front_end import BUILT, assets


@pytest.mark.parametrize(("suffix", "kind"), [(".js", "text/javascript"), (".css", "text/css")])
def test_a_file_has_its_type_whatever_the_system_calls_it(suffix, kind):
    mimetypes.add_type("text/plain", suffix)
    file = next((BUILT / "assets").glob(f"*{suffix}"))
    response = assets().file_response(file, file.stat(), {"type": "http", "method": "GET", "headers": []})
    assert response.media_type == kind
