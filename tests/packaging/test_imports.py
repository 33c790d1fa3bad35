import ast
import re
import sys
from functools import cache
from importlib.metadata import packages_distributions

import pytest

from tests.packaging.project import CHECKOUT, FOLDERS, PROJECT

_providers = cache(packages_distributions)


@cache
def imports_of(file):
    names = []
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


def declared(*extras):
    lists = [
        PROJECT["project"]["dependencies"],
        *map(PROJECT["project"]["optional-dependencies"].get, extras),
    ]
    return {re.split(r"[^\w-]", line)[0].replace("_", "-") for lines in lists for line in lines}


def libraries_behind(*folders):
    """The libraries that these folders import, by themselves or through the other uninstalled folders."""
    files = [file for folder in folders for file in (CHECKOUT / folder).rglob("*.py")]
    modules = set()
    for file in files:
        for name in imports_of(file):
            top, *_ = parts = name.split(".")
            modules.add(top)
            if top in ("training", "benchmarks"):
                sources = (
                    CHECKOUT.joinpath(*path).with_suffix(".py") for path in (parts, parts[:-1] or parts)
                )
                files += [source for source in sources if source.is_file() and source not in files]
    modules -= {"sockcheck", "training", "benchmarks", "tests", *sys.stdlib_module_names}
    providers = _providers()
    return {providers.get(module, [module])[0].lower().replace("_", "-") for module in modules}


def test_the_dependencies_are_the_libraries_that_the_package_imports():
    unimported = {"font-fredoka-one": "read as a file", "python-multipart": "Starlette needs it for forms"}
    assert libraries_behind(*FOLDERS.values()) == declared() - unimported.keys()


def test_the_tests_need_only_the_test_extra():
    assert libraries_behind("tests") <= declared("test")


def test_training_and_the_benchmarks_need_only_the_extras():
    assert libraries_behind("training", "benchmarks") <= declared("test", "train")


@pytest.mark.parametrize(
    ("package", "may_import"),
    [
        ("vision", set()),
        ("game", set()),
        ("deck", set()),
        ("storage", {"vision"}),
        ("calibration", {"deck", "storage", "vision"}),
        ("camera", {"calibration", "storage", "vision", "samples"}),
        ("service", {"camera", "calibration", "storage", "vision", "game", "deck", "runtime", "samples"}),
    ],
)
def test_imports_run_one_way(package, may_import):
    names = [name.split(".") for file in (CHECKOUT / package).rglob("*.py") for name in imports_of(file)]
    assert {name[1] for name in names if name[0] == "sockcheck" and name[1:]} <= may_import | {
        package,
        "words",
    }


SERVICE_LAYERS = (
    *("settings", "bell", "http", "lan", "known", "photos", "games"),
    *("context", "routes", "live", "page", "reference", "app", "server"),
)
"""The files and folders of service/, from the bottom up."""


def test_no_import_inside_the_service_runs_back_up():
    folder = CHECKOUT / "service"
    imports = {
        (file.relative_to(folder).parts[0].removesuffix(".py"), name.split(".")[2])
        for file in folder.rglob("*.py")
        for name in imports_of(file)
        if name.startswith("sockcheck.service.")
    }
    assert {part for both in imports for part in both} == set(SERVICE_LAYERS)
    height = SERVICE_LAYERS.index
    assert not {(user, used) for user, used in imports if height(used) > height(user)}
