"""The built front end. It holds no data, so it is served without a token."""

import mimetypes
import secrets
from pathlib import Path

from fastapi import APIRouter
from starlette.responses import HTMLResponse
from starlette.staticfiles import StaticFiles

BUILT = Path(__file__).with_name("static")

# No remote image: its address could carry a draft away. The nonce is for the editor's own style sheets.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self' blob: data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

router = APIRouter()


@router.get("/", include_in_schema=False)
def page() -> HTMLResponse:
    nonce = secrets.token_urlsafe(16)
    html = (BUILT / "index.html").read_text(encoding="utf-8").replace("STYLE_NONCE", nonce)
    return HTMLResponse(
        html, headers={"content-security-policy": _POLICY.format(nonce=nonce), "cache-control": "no-store"}
    )


def assets() -> StaticFiles:
    # Windows takes types from its registry, which often calls a script plain text. No browser would run it.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    return StaticFiles(directory=BUILT / "assets", check_dir=False)
