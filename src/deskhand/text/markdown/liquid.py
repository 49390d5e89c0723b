"""Jekyll's ways to put a site's address before a path, whose spaces would end a Markdown link."""

import re
from collections.abc import Iterator

from deskhand.text.markdown.rewriting import Change
from deskhand.text.markdown.verbatim import VerbatimRanges, places_of

_OPENING = "]({{"
_SITE_PATH = re.compile(
    r"\]\((?:(?P<base>(?:\{\{ *+site\.(?:base)?url *+\}\}){1,2})(?=/)"
    r"""|(?P<opening>\{\{ *+["']/?)[^\s"'(){}]++(?P<closing>["'] *+\| *+(?:relative|absolute)_url *+\}\}))"""
)


def plain_site_paths(text: str) -> Iterator[Change]:
    """Leaves `/assets/pier.png` of `{{ site.baseurl }}/assets/pier.png`, outside code."""
    if next(places_of(_OPENING, text), None) is None:
        return
    verbatim = VerbatimRanges(text, [_OPENING])
    for found in _SITE_PATH.finditer(text):
        if verbatim.code_at(found.start()):
            continue
        if found["base"]:
            yield *found.span("base"), ""
        else:
            yield *found.span("opening"), "/"
            yield *found.span("closing"), ""
