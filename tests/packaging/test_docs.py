import re
from dataclasses import fields
from typing import get_args

import pytest

from sockcheck import Report
from sockcheck.cli.main import COMMANDS
from sockcheck.vision.doubt import Code
from sockcheck.vision.intake.errors import ErrorCode
from tests.packaging.project import CHECKOUT, PROJECT

README, CHANGELOG = CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md"
MANUAL = sorted(CHECKOUT.glob("docs/*.md"))


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links_in(page):
    """Each link within the project, as its file and its anchor."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in targets]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [README, CHANGELOG, *MANUAL, *CHECKOUT.glob("vision/models/*.md")], ids=lambda page: page.name
)
def test_every_link_leads_somewhere(page):
    dead = [
        f"{file.name}#{anchor}"
        for file, anchor in links_in(page)
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]
    assert not dead


def test_the_readme_lists_every_page_of_the_manual():
    assert set(MANUAL) <= {file for file, _ in links_in(README)}


def test_every_picture_is_shown_on_a_page():
    assert set(CHECKOUT.glob("docs/images/*")) <= {
        file for page in (README, *MANUAL) for file, _ in links_in(page)
    }


def test_the_changelog_begins_with_this_version():
    assert (
        re.findall(r"^## (.*)", prose_of(CHANGELOG), flags=re.MULTILINE)[0] == PROJECT["project"]["version"]
    )


@pytest.mark.parametrize(
    ("pages", "names"),
    [
        (["command-line.md"], [field.name for field in fields(Report)]),
        (["command-line.md", "photos.md"], get_args(Code)),
        (["command-line.md"], COMMANDS.commands.keys()),
        (["photos.md"], get_args(ErrorCode)),
    ],
    ids=["fields", "warnings", "commands", "refusals"],
)
def test_the_names_that_scripts_rely_on_are_in_the_manual(pages, names):
    prose = "".join(prose_of(CHECKOUT / "docs" / page) for page in pages)
    assert set(names) <= set(re.findall(r"`(\w+)`", prose))
