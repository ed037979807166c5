"""`pytest --ported-fixtures PATH`: one test per case. Without the option it loads nothing."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ported._base.errors import InputError

if TYPE_CHECKING:
    from ported.verify.fixtures import Case


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("ported").addoption(
        "--ported-fixtures",
        action="append",
        default=[],
        metavar="PATH",
        help="run each case of this fixture file or folder as a test (may be repeated)",
    )
    parser.getgroup("ported").addoption(
        "--ported-function",
        metavar="MODULE:FUNCTION",
        help="the port that runs those cases that have no `call`",
    )


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> Generator[None]:
    # A wrapper, so that the cases are there before -k and --deselect choose among the items.
    if paths := config.getoption("--ported-fixtures"):
        from ported.verify.fixtures import load_cases

        by_file: dict[str, list[Case]] = {}
        files = [config.invocation_params.dir / path for path in paths]
        try:
            for case in load_cases(files, function=config.getoption("--ported-function")):
                by_file.setdefault(case.file, []).append(case)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        for file, cases in by_file.items():
            path = Path(file)
            shown = path.relative_to(config.rootpath) if config.rootpath in path.parents else path
            collector = FixtureFile.from_parent(session, path=path, nodeid=shown.as_posix())
            collector.cases = cases
            items.extend(session.genitems(collector))
    return (yield)


class FixtureFile(pytest.File):
    """The cases of one file."""

    cases: list[Case]

    def collect(self) -> Iterator[FixtureTest]:
        for case in self.cases:
            test = FixtureTest.from_parent(self, name=case.name)
            test.case = case
            test.extra_keyword_matches.add(case.call.name)
            yield test


class FixtureTest(pytest.Item):
    """One case."""

    case: Case

    def runtest(self) -> None:
        from ported.verify.runner import check

        outcome = check(self.case)
        if not outcome.holds:
            pytest.fail(str(outcome), pytrace=False)

    def reportinfo(self) -> tuple[Path, Any, str]:
        return self.path, 0, self.name
