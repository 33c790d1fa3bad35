"""Refuses a parameter that a route does not know. FastAPI ignores it, so a slip would get the default."""

from fastapi import Request, params
from fastapi.dependencies.utils import get_flat_params

from sockcheck.service.http.problems import Problem


async def only_known_parameters(request: Request) -> None:
    """The dependency of every route. A GET changes nothing, and links to it often carry more."""
    if request.method in ("GET", "HEAD"):
        return
    declared = get_flat_params(request.scope["route"].dependant)
    known = sorted(field.alias for field in declared if isinstance(field.field_info, params.Query))
    # The address for phones carries the token, which is the guard's business.
    refuse_unknown(set(request.query_params) - {"token"}, known)


def refuse_unknown(given: set[str], known: list[str]) -> None:
    """Raises a 422 `Problem` that names the first of the `given` names that is not `known`."""
    if unknown := given.difference(known):
        takes = ", ".join(known) or "none"
        raise Problem(422, "invalid", f"{min(unknown)[:60]}: There is no such parameter. It takes {takes}.")
