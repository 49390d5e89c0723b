"""Web addresses, as text."""

from urllib.parse import SplitResult, urlsplit


def is_local_http(address: SplitResult) -> bool:
    """Plain HTTP to one of the names that a browser takes for loopback."""
    return address.scheme == "http" and address.hostname in ("127.0.0.1", "localhost", "::1")


def fault_in_model_url(url: str) -> tuple[str, str] | None:
    """What is wrong, and what to do. Neither quotes the address, since a mistaken one may hold a key."""
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or " " in url or not url.isprintable():
        return "this is not a web address.", "Give one such as http://localhost:11434/v1."
    if "@" in parts.netloc or parts.query or parts.fragment:
        return (
            "the address cannot hold a password or a query.",
            "Leave that out, and give any key apart from it.",
        )
    return None
