"""Photograph every slide, for a look: python -m tests.browser.slides FOLDER [04 ...]"""

import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.lab import Lab, launch, server
from tests.refresh import LESSONS

COLUMNS, ROWS, WIDTH, HEIGHT = 3, 4, 640, 360


def photograph(lab, lesson, folder):
    shots = []
    for k, overflow in enumerate(lab.open(lesson.name).run_all().slides(), 1):
        shots.append(
            Image.open(BytesIO(lab.page.screenshot(path=folder / f"{lesson.name[:2]}-{k:02}.png")))
        )
        if overflow:
            print(f"{lesson.name}: slide {k} is {overflow} pixels too tall")
    for start in range(0, len(shots), COLUMNS * ROWS):
        sheet = Image.new("RGB", (COLUMNS * (WIDTH + 4), ROWS * (HEIGHT + 4)), "grey")
        for k, shot in enumerate(shots[start : start + COLUMNS * ROWS]):
            sheet.paste(
                shot.resize((WIDTH, HEIGHT)),
                (k % COLUMNS * (WIDTH + 4), k // COLUMNS * (HEIGHT + 4)),
            )
        sheet.save(folder / f"{lesson.name[:2]}-sheet-{start // (COLUMNS * ROWS) + 1}.png")
    print(f"{lesson.name}: {len(shots)} slides")


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else sys.exit(__doc__)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as home, server(home) as address, sync_playwright() as playwright:
        browser = launch(playwright)
        for lesson in LESSONS:
            if lesson.name.startswith(tuple(sys.argv[2:]) or ""):
                photograph(lab := Lab(browser, address), lesson, folder)
                lab.close()
