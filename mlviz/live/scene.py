"""A `draw` function with its points: from values to pixels, and from the mouse back to data."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D
from PIL import Image

from mlviz.common import Matrix, Vector
from mlviz.live.layout import Layout
from mlviz.live.points import Points
from mlviz.live.renderer import Renderer
from mlviz.plots import style


class ScreenMap:
    """Where a panel's data lie in the picture, as shares of its size from the top left."""

    def __init__(self, ax: Axes, rows: Matrix | None) -> None:
        width, height = ax.figure.bbox.size
        to_shares = Affine2D().scale(1 / width, -1 / height).translate(0, 1)
        to_pixels: Any = ax.transData.frozen()
        self.transform = to_pixels + to_shares
        self.corners = np.sort([ax.get_xlim(), ax.get_ylim()]).T
        self.rows = rows  # None where the points show as themselves, and so can be dragged

    def in_data(self, x: float, y: float) -> Vector:
        return np.asarray(np.clip(self.transform.inverted().transform((x, y)), *self.corners))


class Scene:
    def __init__(
        self, draw: Callable[..., Any], layout: Layout, points: Any, other_points: list[Any]
    ) -> None:
        self.draw, self.layout = draw, layout
        self.points = None if points is None else Points(points)
        self.classes = self.points.classes if self.points else []
        self.window = layout.limits
        if self.points and self.window is None:
            at = np.vstack([Points(each).positions() for each in (points, *other_points)])
            self.window = style.padded(at, similar_axes=self.points.X.shape[1] == 2)
        self.renderer: Renderer | None = None
        self.maps: dict[int, ScreenMap] = {}
        self.is_drawn = False

    def data(self) -> tuple[Any, Any] | None:
        return (self.points.X.copy(), self.points.y.copy()) if self.points else None

    def replace_points(self, given: Any) -> None:
        if self.points is None:
            raise ValueError("This figure has no points. Pass points=(X, y) to explore.")
        self.points = Points(given, self.points.next_id)

    def render(self, renderer: Renderer, values: dict[str, Any]) -> str:
        axes = renderer.blank_axes()
        for ax in axes:
            style.panels[ax] = style.Panel(True, tuple(self.classes), self.window)
        if self.window and (flat := [ax for ax in axes if ax.name != "3d"]):
            flat[0].set_xlim(self.window[0])
            flat[0].set_ylim(self.window[1])
        result = self.draw(axes[0] if len(axes) == 1 else axes, *self.data() or (), **values)
        renderer.finish()
        # A draw that ends in a plot helper returns its Axes, which is no readout.
        return "" if result is None or isinstance(result, Axes) else str(result)

    def frame(self, values: dict[str, Any], pixel_ratio: float) -> tuple[bytes, str]:
        """The picture, and the readout."""
        if self.renderer is None or self.renderer.pixel_ratio != pixel_ratio:
            self.renderer = Renderer(self.layout, pixel_ratio)
        self.is_drawn = False
        readout, file = self.render(self.renderer, values), BytesIO()
        self.is_drawn = True
        # JPEG is many times faster than PNG. Full colour resolution keeps thin lines clean.
        self.renderer.image().save(file, "JPEG", quality=90, subsampling=0)
        if self.points:
            self.maps, at = {}, self.points.positions()
            for k, ax in enumerate(self.renderer.axes):
                rows = style.panel(ax).rows if self.maps else at
                if ax.name != "3d" and rows is not None and rows.shape == at.shape:
                    self.maps[k] = ScreenMap(ax, None if np.array_equal(rows, at) else rows)
        return file.getvalue(), readout

    def still(self, frame: bytes) -> bytes:
        """The picture as a PNG, without JPEG's noise unless an error has spoilt the pixels."""
        image = (
            self.renderer.image() if self.renderer and self.is_drawn else Image.open(BytesIO(frame))
        )
        image.convert("RGB").save(file := BytesIO(), "PNG")
        return file.getvalue()

    def export(self, values: dict[str, Any], kind: str) -> bytes:
        renderer, file = Renderer(self.layout), BytesIO()
        self.render(renderer, values)
        renderer.figure.savefig(file, format=kind, dpi=2 * renderer.figure.dpi)
        return file.getvalue()

    def handles(self) -> dict[str, Any]:
        """Where the browser finds each point in each panel."""
        if self.points is None:
            return {}
        at, panels = self.points.positions(), []
        for k, each in self.maps.items():
            rows = at if each.rows is None else each.rows
            if len(rows) == len(at):
                box = np.sort(each.transform.transform(each.corners), axis=0).ravel().tolist()
                xy = each.transform.transform(rows).astype("<f4").tobytes()
                panels.append({"panel": k, "box": box, "xy": xy, "editable": each.rows is None})
        ids = np.array(self.points.ids, dtype="<i4").tobytes()
        return {"ids": ids, "panels": panels, "add_remove": self.layout.add_remove}

    def edit(self, event: dict[str, Any], new_label: Any) -> bool:
        """Apply a mouse event from the browser. Returns whether the points changed."""
        assert self.points
        if event["kind"] == "remove":
            self.points.remove(event["id"])
            return True
        if (panel := self.maps.get(event["panel"])) is None:
            return False
        at = panel.in_data(event["x"], event["y"])
        if event["kind"] == "move":
            return self.points.move(event["id"], at)
        self.points.add(at, next(iter(self.classes), None) if new_label is None else new_label)
        return True
