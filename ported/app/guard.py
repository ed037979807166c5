"""Refusing what other sites' pages ask, and uploads that are too large."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_UPLOAD_BYTES = 2 * 10**9
UPLOAD_LIMIT = f"{MOST_UPLOAD_BYTES // 10**9} GB"

_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self' ws://{host}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Guard:
    """Stands before the app. It also forbids the page to load anything from elsewhere."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {"127.0.0.1" + suffix, "localhost" + suffix}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _POLICY.format(host=headers["host"]).encode()
                message["headers"] = [*message["headers"], (b"content-security-policy", policy)]
            await send(message)

        if (refusal := self._refusal(headers)) is None:
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send)

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        # Another site's name may be made to resolve to this computer, so the host is checked too.
        own = f"http://{headers.get('host')}"
        if (
            headers.get("host") not in self._hosts
            or headers.get("origin", own) != own
            or headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        ):
            return PlainTextResponse("Type or paste the address that ported app printed.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("An upload must state its length.", 411)
        if int(headers.get("content-length", 0)) > MOST_UPLOAD_BYTES:
            return PlainTextResponse(f"The limit for an upload is {UPLOAD_LIMIT}.", 413)
        return None
