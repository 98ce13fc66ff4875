"""What every request passes before it is routed: whom it is addressed to, where it comes from, and its size."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth.server.problems import STATUSES, Rejected
from quoth.settings import Settings
from quoth.settings.files import is_loopback

_HEADERS = {
    # With trusted types the browser itself refuses to turn any string into markup.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    """ASGI middleware. Without it, any web page open in the user's browser could read the documents."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = RequestBodyLimitMiddleware(app, settings.max_body_bytes)
        self._hosts = {_host_name(host if "//" in host else f"//{host}") or host for host in settings.allowed_hosts}
        self._too_large = f"The body is over {settings.max_body_bytes} bytes. Shorten it, or raise max_body_bytes."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        too_large = False

        async def send_from_app(message: Message) -> None:
            """Starlette's limit answers in plain text, so that reply is swapped for one of our errors."""
            nonlocal too_large
            if message.get("status") == STATUSES["too_large"]:
                too_large = True
                await Rejected("too_large", self._too_large).response()(scope, receive, send_with_headers)
            elif not too_large:
                await send_with_headers(message)

        try:
            if scope["path"] != "/health":  # a load balancer asks by whatever address it has
                self._check_addresses(Headers(scope=scope))
        except Rejected as rejected:
            return await rejected.response()(scope, receive, send_with_headers)
        # Routed while still percent-encoded, since a thread's id may hold a slash.
        return await self._app({**scope, "path": scope["raw_path"].decode("latin-1")}, receive, send_from_app)

    def _check_addresses(self, headers: Headers) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = _host_name(f"//{host}")
        if not (is_loopback(name) or name in self._hosts):
            raise Rejected("forbidden", f"This server does not answer to {name!r}. Add it to QUOTH_ALLOWED_HOSTS.")
        # A proxy may have rewritten Host, so a page served under an allowed name counts as our own.
        if origin and origin.lower().partition("://")[2] != host and _host_name(origin) not in self._hosts:
            raise Rejected("forbidden", "A page from another origin may not call this server. Call it from a program.")


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
