"""Runs some cases under pytest, and writes a line for each result to a file of its own.

A script that needs only pytest, since it also runs inside a sandbox. Its argument is a JSON file
of orders. Nothing that a submission prints is ever read as a result.
"""

import gc
import json
import os
import resource
import signal
import sys
import threading
from collections.abc import Generator, Iterator
from typing import Any, NoReturn

MAX_MESSAGE = 3000


class CaseTimeout(BaseException):
    """Not an Exception, so that no case catches it by accident."""


def case_name(node_id: str) -> str:
    return node_id.partition("[")[0]


def build_plugin(orders: dict[str, Any], faults: list[str]) -> object:
    import pytest

    results = open(orders["results"], "a", buffering=1)  # noqa: SIM115 - open until the process ends

    def record(**line: object) -> None:
        results.write(json.dumps(line) + "\n")

    def time_is_up(*_: object) -> NoReturn:
        raise CaseTimeout(f"the case took more than {orders['case_seconds']:g} s")

    class Plugin:
        def pytest_configure(self, config: pytest.Config) -> None:
            config.addinivalue_line("markers", "case(*ids, capability): what the case checks")
            signal.signal(signal.SIGALRM, time_is_up)

        def pytest_collectreport(self, report: pytest.CollectReport) -> None:
            if report.failed:
                record(broken=report.nodeid, message=report.longreprtext[-MAX_MESSAGE:])

        def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
            record(collected=[case_name(item.nodeid) for item in items])
            items[:] = [item for item in items if case_name(item.nodeid) in orders["cases"]]

        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_setup(self) -> Generator[None, None, None]:
            signal.setitimer(signal.ITIMER_REAL, orders["case_seconds"])
            return (yield)

        @pytest.hookimpl(wrapper=True)
        def pytest_runtest_teardown(self) -> Generator[None, None, None]:
            signal.setitimer(signal.ITIMER_REAL, 0)
            return (yield)

        def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
            status: str = report.outcome
            message = f"{report.longreprtext[-MAX_MESSAGE:]}\n{report.capstderr[-MAX_MESSAGE // 2 :]}".strip()
            if report.failed and CaseTimeout.__name__ in report.longreprtext:
                status = "timeout"
            record(
                case=case_name(report.nodeid),
                status=status,
                message="" if report.passed else message,
                seconds=report.duration,
                row_done=report.when == "teardown",
            )

        def pytest_sessionfinish(self) -> None:
            used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
            record(cpu_seconds=sum(part.ru_utime + part.ru_stime for part in used), faults=faults)

        @pytest.fixture
        def bench(self) -> Iterator[Any]:
            from testkit import Bench

            with Bench() as fresh:
                yield fresh

    return Plugin()


def end_with_the_grader(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)


def main() -> None:
    with open(sys.argv[1]) as file:
        orders = json.load(file)
    sys.path[:0] = orders["tool_path"]
    gc.disable()
    import pytest  # before the submission's folder is on the path, where it could stand in for pytest

    gc.freeze()  # pytest's modules stay to the end, so no collection need look at them
    gc.enable()
    sys.path[:0] = orders["case_path"]
    faults: list[str] = []
    if orders["host"] is not None:
        from engram.grading.bench_host import install

        install(orders["host"], faults)
        threading.Thread(target=end_with_the_grader, args=(os.dup(0),), daemon=True).start()
    root = orders["root"]
    files = sorted({os.path.join(root, name.partition("::")[0]) for name in orders["cases"]})
    options = ["--rootdir", root, "--confcutdir", root, "-c", os.devnull, "-p", "no:cacheprovider"]
    options += ["-q", "--no-summary", "--capture=sys", "--continue-on-collection-errors"]
    options += ["-p", "no:unraisableexception"]  # it collects garbage at the end, for warnings that go unread
    options += ["--tb=short"] if orders["explains"] else ["--tb=line", "--assert=plain"]
    pytest.main([*files, *options], plugins=[build_plugin(orders, faults)])
    sys.stdout.flush()
    os._exit(0)  # a thread that a case left behind must not hold up the grade


if __name__ == "__main__":
    main()
