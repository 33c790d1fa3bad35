"""What a browser is shown in place of the page, as it may load none of the page's files."""

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from sockcheck.service.http.problems import Problem

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>sockcheck</title>
<link rel="icon" href="data:,">
<body style="font: 1.2rem system-ui; max-width: 30rem; margin: 2rem auto; padding: 1rem; background: #a9defa">
<h1>sockcheck</h1>
<p>On the computer, tap “Connect a phone”, and scan the code with this phone's camera.
<p lang="de">Tippt am Computer auf „Handy verbinden“ und scannt den Code mit der Kamera dieses Handys.
"""


def shut_out(request: Request, problem: Problem) -> Response:
    """The problem for a program, and for a person the way in."""
    if "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(_PAGE, problem.status_code, problem.headers)
    return problem.response()
