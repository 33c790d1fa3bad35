"""Which methods a path takes."""

from starlette.requests import Request
from starlette.routing import Match, Mount

_ROUTED_AS = {"GET": "GET", "HEAD": "GET", "POST": "POST", "PUT": "PUT", "PATCH": "PATCH", "DELETE": "DELETE"}


def allowed_methods(request: Request) -> str:
    """The `Allow` header for the request's path. The router's own names the first route's method alone."""

    def takes(method: str) -> bool:
        scope = {"type": "http", "path": request.scope["path"], "method": method, "headers": []}
        routes = (route for route in request.app.routes if not isinstance(route, Mount))
        return any(route.matches(dict(scope))[0] is Match.FULL for route in routes)

    # A mount claims every method, and ours hold files.
    return ", ".join(method for method, routed in _ROUTED_AS.items() if takes(routed)) or "GET, HEAD"
