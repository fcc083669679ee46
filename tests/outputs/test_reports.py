"""The page in a real browser."""

import pytest

from harness import edit


@pytest.mark.browser
def test_the_page_of_a_pass(everything, opened, hostile):
    page = opened(everything / "results/report.html")
    assert page.locator("h1").inner_text() == "Passed"
    checks = len(everything.report()["checks"])
    assert page.locator("section").count() == checks
    assert page.locator(".check").first.locator("summary").first.inner_text().endswith("on mine")
    assert not page.locator('[id="real.cache_join"]').is_visible()
    page.locator('a[href="#real.cache_join"]').click()
    bar = page.locator('[id="real.cache_join"] .bar').first
    widths = [bar.locator(part).first.bounding_box()["width"] for part in ("i", ".track")]
    assert widths[0] / widths[1] == pytest.approx(float(bar.locator(".n").inner_text()) / 100, 0.02)
    assert page.locator("section figure").count() == checks - 1  # one result has no rows
    assert set(hostile) <= set(
        page.locator('[id="mine.department_slots"] .heat th').all_inner_texts()
    )
    assert "oracle" in page.locator("div.graph").text_content()
    assert "Map input records" in page.locator("section").first.text_content()
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


@pytest.mark.browser
def test_the_page_of_a_failure(project, opened, hostile):
    project.passes("new-job", "totals", "--python")
    edit(project / "totals/job.py", "sum(minutes)", "-len(minutes)")
    edit(project / "totals/trips.csv", "BA", hostile[0])
    project.fails("validate", "--configfile", "totals/sample.yaml", "--config", "engine=simulator")
    page = opened(project / "results/report.html")
    assert page.locator("h1").inner_text() == "Failed"
    first = page.locator("section tr").nth(1).locator("td").all_inner_texts()
    assert first == [f"carrier={hostile[0]}", "total_minutes", "-1", "95"]
    assert page.locator(".graph .failed").text_content().split()[0] == "check"
