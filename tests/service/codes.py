"""The error codes that the service can send, read from its source."""

import ast
from typing import get_args

from sockcheck.camera.address import Cause
from sockcheck.vision.intake.errors import ErrorCode
from tests.packaging.project import CHECKOUT

ERRORS = {"Problem", "NotNow", "InvalidMove", "CameraError", "ProfileError"}
NOT_NAMED_IN_A_CALL = {"unknown_game", "method_not_allowed", "bad_range", "range_not_satisfiable"}
NEVER_SENT = {"bad_profile", "unreadable"}
"""They are about files on disk."""


def error_codes():
    codes = {*get_args(Cause), *get_args(ErrorCode), *NOT_NAMED_IN_A_CALL}
    for folder in ("game", "service", "camera", "calibration"):
        for file in (CHECKOUT / folder).rglob("*.py"):
            for call in ast.walk(ast.parse(file.read_text("utf-8"))):
                if isinstance(call, ast.Call) and getattr(call.func, "id", None) in ERRORS:
                    code = call.args[call.func.id == "Problem"]
                    codes |= {code.value} if isinstance(code, ast.Constant) else set()
    return codes - NEVER_SENT
