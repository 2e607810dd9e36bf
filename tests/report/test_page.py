import pytest
from playwright.sync_api import expect

import engram
from analysis.browser import CHROMIUM, offline_page
from engram import events as ev
from engram.analysis.ratings import sample_id
from engram.report.review import export_review
from engram.store.keys import Slot
from tests.analysis.examples import rewrite, small_run

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")]

MARKUP = "</script></pre><script>window.ran = true</script><img src=x onerror='window.ran = true'>"


def test_the_page_works_offline_and_model_text_stays_text(tmp_path):
    run = small_run(tmp_path / "run", steps=500, spread=0)
    said = [ev.AgentSaid(text=MARKUP), ev.Notice(kind="odd", text=MARKUP)]
    rewrite(run, "trajectory/task-03/bank/1", lambda events: [*events[:5], *said, *events[5:]])
    path = tmp_path / "report.html"
    path.write_text(engram.analyze(run.path).to_html(), "utf-8")
    export_review(run, 8, tmp_path / "review")

    with offline_page() as page:
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        expect(page.locator("figure svg")).to_have_count(3)
        expect(page.locator("#warnings")).to_contain_text(MARKUP)

        page.locator("#tasks figure a", has_text="task-03").click()
        left, right = page.locator(".pane").all()
        for pane, arm in ((left, "baseline"), (right, "bank")):
            expect(pane.get_by_text("Please build task-03")).to_be_in_viewport()
            expect(pane.locator("option:checked")).to_have_text(f"{arm}, repeat 1")
        expect(right.get_by_text(MARKUP)).to_be_visible()

        for _ in range(2):
            left.get_by_text("more entries").evaluate("marker => marker.scrollIntoView()")
            page.wait_for_timeout(500)
        expect(left).to_contain_text("Hidden cases:")
        page.fill("#find", "window.ran")
        expect(right.locator(".entry")).to_have_count(1)
        expect(left).to_contain_text("Nothing matches")
        assert (requests, errors) == ([path.as_uri()], [])
        assert page.evaluate("window.ran") is None

        page.goto((tmp_path / "review" / f"{sample_id(run, Slot('task-03', 'bank', 1))}.html").as_uri())
        expect(page.get_by_text(MARKUP)).to_be_visible()
        assert page.locator("img, script").count() == 0
