import os
import subprocess
import sys

from playwright.sync_api import expect

from app import PAGES
from benchmarks.harness import draw_with_mouse, serving
from digitlab.places import ROOT
from tests.browser.conftest import reading_after, visit
from tests.drawings import DIGITS


def test_the_wheel_serves_every_page_from_another_folder(page, home, tmp_path, monkeypatch):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    subprocess.run([*pip, "install", "--no-deps", "--target", site, *tmp_path.glob("*.whl")], check=True)
    monkeypatch.setenv("PYTHONPATH", str(site))
    root = subprocess.check_output(
        [sys.executable, "-c", "from digitlab.places import ROOT; print(ROOT)"], cwd=tmp_path, text=True
    )
    assert root.startswith(str(site))
    assert "CC BY-SA" in (site / "digitlab/bundle/artifacts/data/CREDITS.md").read_text("utf-8")

    command = site / ("Scripts" if os.name == "nt" else "bin") / "digitlab"
    with serving(home, [str(command), "serve", "--no-browser", "--port"], cwd=tmp_path) as server:
        for title in PAGES[1:]:
            visit(page, f"{server.url}/{title.lower()}")
            expect(page).to_have_title(f"{title} · DigitLab")
        visit(page, server.url)
        draw_with_mouse(page, DIGITS[6])
        assert reading_after(page, 1)["text"] == "6"


def test_streamlit_run_shows_a_sign_in_link_that_works(page, home):
    with serving(
        home, [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port"], cwd=ROOT
    ) as server:
        visit(page, server.url)
        visit(page, next(word for word in server.output.split() if "sign-in" in word))
        visit(page, f"{server.url}/class")
        expect(page.get_by_role("button", name="Pause collecting")).to_be_visible()
