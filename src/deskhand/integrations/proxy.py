"""The proxy that the environment or the system names."""

from urllib.request import getproxies, proxy_bypass

import httpx2
from httpx2 import URL

from deskhand.integrations.addresses import is_this_machine, origin_of
from deskhand.toolkit import Refusal


def transport_to(url: URL) -> httpx2.HTTPTransport:
    """Left to itself, httpx2 proxies loopback too, and fails at any odd variable, used or not."""
    proxies = getproxies()
    named = proxies.get(url.scheme) or proxies.get("all")
    if not named or is_this_machine(url) or proxy_bypass(url.netloc.decode("ascii")):
        return httpx2.HTTPTransport()
    named = named if "://" in named else f"http://{named}"
    try:
        return _ProxiedTransport(proxy=named.replace("socks://", "socks5://", 1))  # As GNOME spells it.
    except (ValueError, httpx2.InvalidURL):
        raise _failure(url, "has an address that cannot be used", retry=False) from None


class _ProxiedTransport(httpx2.HTTPTransport):
    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            return super().handle_request(request)
        except httpx2.ProxyError as error:
            raise _failure(request.url, "refused, or could not reach it", retry=True) from error
        except httpx2.ConnectError as error:
            raise _failure(request.url, "cannot be reached", retry=True) from error


def _failure(url: URL, what: str, *, retry: bool) -> Refusal:
    """It does not quote the proxy's address, which may hold a password."""
    problem = f"The proxy for {origin_of(url)} {what}."
    next_step = f"Check {url.scheme}_proxy and all_proxy, which take http://, https:// and socks5://."
    return Refusal("unavailable", problem, next_step, retry=retry, sent=False)
