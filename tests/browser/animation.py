"""Record a real drag in lesson 04 for the README: python -m tests.browser.animation"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.lab import Lab, launch, server

TARGET = Path(__file__).parents[2] / "docs/drag.gif"


def record(lab):
    lab.open("04_dual_and_kkt.ipynb").run_all()
    figure = lab.figure(1)
    slide = figure.grab_slider("C")
    for share in np.interp(range(30), [0, 10, 29], [0.4, 0.02, 0.4]):
        slide(share)
        yield figure
    figure.mouse.up()
    x, y = figure.point(0)
    figure.mouse.move(x, y)
    figure.mouse.down()
    for distance in np.linspace(4, 150, 28):
        figure.mouse.move(x + distance, y - distance / 3)
        yield figure
    figure.mouse.up()


if __name__ == "__main__":
    with TemporaryDirectory() as home, server(home) as address, sync_playwright() as playwright:
        lab, frames = Lab(launch(playwright), address, viewport={"width": 1680, "height": 900}), []
        for figure in record(lab):
            figure.settle()
            shot = Image.open(BytesIO(lab.page.screenshot(clip=figure.root.bounding_box())))
            frames.append(shot.convert("RGB").resize((920, 920 * shot.height // shot.width)))
        lab.close()
    # One palette for all frames lets the file store only what changes.
    palette = frames[-1].quantize(200)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(TARGET, save_all=True, append_images=rest, duration=130, loop=0)
    print(f"{TARGET.name}: {TARGET.stat().st_size // 1000} KB")
