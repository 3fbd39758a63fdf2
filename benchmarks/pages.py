"""How soon each page paints, against an empty Streamlit page."""

import time
from statistics import median

from playwright.sync_api import Locator, Page

from benchmarks.harness import LAPTOP, baseline, chromium, header, row, scratch_folder, serving, sign_in

REPEATS = 4
# Each page, with the buttons that are pressed in turn to time a widget change.
PAGES = {
    "Compare": ["Accuracy and cost", "A against B", "Robustness", "Calibration", "Leaderboard"],
    "Curves": ["Accuracy", "Loss", "Same model, different optimiser", "Any models"],
    "Confusion": ["% of row", "Counts"],
    "Weights": ["Neural networks", "Trees and forests", "Support vector machines", "Linear models"],
    "Data": ["Pixel values", "Map", "Decision regions", "Gallery"],
    "Inside": ["2. By hand", "4. Why this digit?", "5. What if?", "6. Fool it", "3. How it decides"],
    "Class": ["Draw for the class", "The wall"],
    "Train": ["Import", "Manage models", "Train a model"],
}
# From a click, or from navigation, to the frame after the last change to the page's content.
STOPWATCH = """
    let started = 0, painted = 0;
    addEventListener("click", (event) => { started = event.timeStamp; painted = 0; }, true);
    new MutationObserver((changes) => {
        const shown = ({ target }) => target.parentElement?.closest("[data-testid=stMain]");
        if (changes.some(shown)) requestAnimationFrame(() => setTimeout(() => (painted = performance.now())));
    }).observe(document, { subtree: true, childList: true, characterData: true,
        attributeFilter: ["d", "src"] });
    window.took = () => painted && performance.now() - painted > 350
        && document.querySelector("[data-test-script-state=notRunning]") && painted - started;
"""


def took(page: Page) -> float:
    return float(page.wait_for_function("took()", polling=100).json_value())


def click(page: Page, target: Locator) -> float:
    target.click()
    return took(page)


def open_page(page: Page, title: str) -> float:
    return click(page, page.get_by_role("link", name=title, exact=True))


def press(page: Page, label: str) -> float:
    return click(page, page.get_by_role("radio", name=label, exact=True))


def main() -> None:
    with scratch_folder() as folder, chromium() as browser:

        def new_page() -> Page:
            page = browser.new_page(**LAPTOP)
            page.add_init_script(f"(() => {{ {STOPWATCH} }})()")
            return page

        with serving(folder, baseline("empty_app.py"), cwd=folder) as server:
            page = new_page()
            page.goto(server.url)
            first = took(page)
            opening = median([open_page(page, title) for title in ("Second", "First") * REPEATS])
            open_page(page, "Second")
            pressing = median([press(page, label) for label in ("One", "Two") * REPEATS])
        header("Page", "First visit (ms)", "Warm visit (ms)", "Warm widget change (ms)")
        row("An empty Streamlit page", f"{first:.0f}", f"{opening:.0f}", f"{pressing:.0f}")

        for title, labels in PAGES.items():
            with serving(folder) as server:  # a cold server, and a browser with an empty cache
                page = new_page()
                sign_in(page, server)
                page.goto(f"{server.url}/{title.lower()}")
                first = took(page)
                time.sleep(6 * (title == "Train"))  # while its worker imports TensorFlow
                changes = [[press(page, label) for label in labels] for _ in range(REPEATS)]
                visits = [(open_page(page, "Draw"), open_page(page, title))[1] for _ in range(REPEATS)]
                page.close()
            each = [
                f"{label}: {median(times[1:]):.0f} (first {times[0]:.0f})"
                for label, times in zip(labels, zip(*changes, strict=True), strict=True)
            ]
            row(title, f"{first:.0f}", f"{median(visits):.0f}", "; ".join(each))


if __name__ == "__main__":
    main()
