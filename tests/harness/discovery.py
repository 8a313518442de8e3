"""Finds the tests under tests/java: Java programs, and scenarios written in Python."""

import runpy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.compilation import SUITE, SUPPORT, SetupError, options_of
from harness.context import Context

Body = Callable[[Context], None]

SCENARIO_PREFIX = "test_"

_default_configuration_only: set[Body] = set()


def default_configuration_only(body: Body) -> Body:
    """Marks a scenario that does not depend on how Java code is run, or that chooses that itself."""
    _default_configuration_only.add(body)
    return body


@dataclass(frozen=True)
class Test:
    name: str
    folder: Path
    body: Body

    @property
    def path(self) -> str:
        return f"{self.folder.name}/{self.name}"

    def runs_in(self, configuration: str) -> bool:
        return configuration == "default" or self.body not in _default_configuration_only


def _java_test(source: Path) -> Test:
    def body(context: Context) -> None:
        result = context.java(*options_of(source), source.stem)
        expected = source.with_suffix(".expected")
        if expected.is_file():
            result.expect(expected.read_text(encoding="utf-8"))
        else:
            result.succeeded()

    return Test(source.stem, source.parent, body)


def _scenarios(source: Path) -> Iterator[Test]:
    for name, body in runpy.run_path(str(source)).items():
        if name.startswith(SCENARIO_PREFIX):
            yield Test(name.removeprefix(SCENARIO_PREFIX), source.parent, body)


def discover() -> Iterator[Test]:
    for source in sorted(SUITE.glob("*/*")):
        if source.suffix == ".java" and source.parent != SUPPORT:
            yield _java_test(source)
        elif source.suffix == ".py":
            yield from _scenarios(source)


def select(names: Sequence[str]) -> list[Test]:
    """The tests that `names` picks by area, name or both."""

    def aliases(test: Test) -> set[str]:
        return {test.folder.name, test.name, test.path}

    tests = list(discover())
    if unknown := set(names).difference(*map(aliases, tests)):
        raise SetupError(f"no such area or test: {', '.join(sorted(unknown))}")
    return [test for test in tests if aliases(test).intersection(names)]
