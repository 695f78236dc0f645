"""The frame that every explorer shares: controls, one picture, a caption and a reset."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.transforms import BboxBase

from knnlab.core.table import Array
from knnlab.explorers.checks import check_offered
from knnlab.explorers.controls import Action, reading
from knnlab.explorers.outputs import live_output, note_view
from knnlab.explorers.painter import Painter
from knnlab.explorers.screen import REACH, Screen, stars_at
from knnlab.explorers.slider import Slider
from knnlab.plots.picture import SHARP, Output, Picture, still
from knnlab.plots.style import decimals

KEY_STEP = 6  # pixels that an arrow key moves the pointer


class Explorer:
    """A subclass prepares its data, calls this `__init__` last, and fills in these methods:

    `start`        sets the state that is not in a control. Reset calls it again.
    `draw_scene`   draws what seldom changes: limits, labels, the legend, fixed data.
    `scene_key`    returns whatever `draw_scene` depends on. A change redraws it, which is slow.
    `draw`         draws the rest from scratch, for this frame only, and returns the caption.

    The last three may run more than once for the same picture, so they change no state.

    To be pointed at, it passes some panels as `pointers=`, and keeps a point in `self.query`.
    A star that it draws there with `plane.query_mark` follows the hand at once.
    With a `pen`, a drag leaves ink at once, and `on_drag` gets every point that the hand passed.
    """

    query: Array
    keys = "Arrow keys move the marker, and Enter clicks there."
    pen = 0.0  # its width, in pixels

    def __init__(
        self, ax: Axes, *, alt: str, pointers: Sequence[Axes] = (), **controls: Any
    ) -> None:
        assert isinstance(ax.figure, Picture)
        self.figure, self.alt, self.pointers, self.controls = ax.figure, alt, pointers, controls
        self.pointer = pointers[0] if pointers else None  # the one that was pressed last
        self.screen = Screen(self._on_event, f"{alt} {self.keys}" if pointers else alt)
        self.error: Exception | None = None
        self._defaults = {n: c.value for n, c in controls.items() if not isinstance(c, Action)}
        self._painter = Painter(self.figure)
        self._updating = self._pressed = False
        self._lock = RLock()  # the browser's events may come on another thread than a cell's code
        self._buttons: dict[str, Action] = {}
        row = [*controls.values(), Action("Reset", self.reset)]
        for control in row:
            if isinstance(control, Action):
                self._buttons[control.description] = control
                control.on_click(self._on_click)
            else:
                control.observe(self._on_change, "value")
        bar = widgets.HBox(row).add_class("knnlab-controls")
        layout = {"max_width": f"{self.figure.bbox.width:.0f}px"}
        self.widget = widgets.VBox([bar, self.screen], layout=layout)
        self.start()
        self._render()

    def start(self) -> None:
        pass

    def scene_key(self) -> Hashable:
        return None

    def draw_scene(self) -> None:
        pass

    def draw(self) -> str:
        raise NotImplementedError

    def on_press(self, point: Array) -> None:
        """The pointer went down at this point."""
        self.query = point

    def on_enter(self, point: Array) -> None:
        """Enter was pressed with the query at this point."""
        self.on_press(point)

    def on_drag(self, point: Array) -> None:
        """The pointer moved here while down."""
        self.query = point

    def on_nudge(self, point: Array) -> None:
        """An arrow key asks to move the query here."""
        self.query = point

    def drags_query(self) -> bool:
        """Whether a drag now puts the query at the pointer. If so, its star follows at once."""
        return type(self).on_drag is Explorer.on_drag

    def parts(self) -> Sequence[BboxBase]:
        """Pieces of the picture that a narrow window puts below one another, to keep them large."""
        return [self.figure.bbox]

    def readings(self) -> str:
        """What the controls show, as in "k: 5; Regions: off"."""
        return "; ".join(reading(self.controls[name]) for name in self._defaults)

    def saved_words(self) -> str:
        """What a saved view says under its picture."""
        return f"{self.readings()}\n{self.caption}".strip()

    def snapped(self, point: Any) -> Array:
        """The nearest place that `style.rounded` writes in full. A caption shows what was used."""
        if self.pointer is None:
            raise ValueError("This explorer has nothing to point at. Use set() or click().")
        places = map(decimals, np.abs(self.pointer.viewLim.size))
        return np.array([round(float(x), digits) for x, digits in zip(point, places, strict=True)])

    def __getitem__(self, name: str) -> Any:
        """The value of a control."""
        return self.controls[name].value

    @property
    def caption(self) -> str:
        return self.screen.caption

    @property
    def pixels(self) -> Array:
        return self._painter.sheets[1].pixels

    def sharp_pixels(self) -> Array:
        """The same picture with twice as many pixels across and up."""
        if self.error:  # it cannot be drawn again
            return self.pixels.repeat(SHARP, axis=0).repeat(SHARP, axis=1)
        with self._painter.frame(self.draw, SHARP) as (sheet, moving, _):
            sheet.paint(moving)
        return sheet.pixels

    def set(self, **values: Any) -> "Explorer":
        """Set controls by name, as in `explorer.set(k=3)`. An option's label will also do."""
        if unknown := [name for name in values if name not in self._defaults]:
            raise ValueError(f"There is no control {unknown[0]!r}. Set {list(self._defaults)}.")
        for name, value in values.items():
            control = self.controls[name]
            if isinstance(control, Slider) and control.takes(value):
                continue
            options = getattr(control, "options", ())
            offered = [each for _, each in options]
            if options and value not in offered:
                values[name] = next((each for label, each in options if label == value), value)
                check_offered(name, values[name], offered)
        with self._update():
            for name, value in values.items():
                self.controls[name].value = value
        return self

    def press(self, x: float, y: float) -> "Explorer":
        """Click at this point, in the units of the axes."""
        with self._update():
            self.on_press(self.snapped((x, y)))
        return self

    def drag(self, x: float, y: float) -> "Explorer":
        """Go on from a `press` to this point."""
        with self._update():
            self.on_drag(self.snapped((x, y)))
        return self

    def click(self, label: str) -> "Explorer":
        """Press the button that has this label."""
        check_offered("button", label, self._buttons)
        self._buttons[label].click()
        return self

    def perform(self, move: dict[str, Any]) -> "Explorer":
        """Carry out one move of a lesson's steps, such as {"set": {"k": 3}} or {"drag": [1, 2]}."""
        match move:
            case {"set": dict(values)}:
                return self.set(**values)
            case {"press": [x, y]}:
                return self.press(x, y)
            case {"drag": [x, y]}:
                return self.drag(x, y)
            case {"click": str(label)}:
                return self.click(label)
        raise ValueError(f"{move!r} is not a move. Use set, press, drag or click.")

    def reset(self) -> None:
        """Go back to the first picture."""
        with self._update():
            self.set(**self._defaults)
            self.start()

    def _on_change(self, _: Any) -> None:
        with self._update():
            pass

    def _on_click(self, button: Action) -> None:
        with self._update():
            button.action()

    def _on_event(self, event: dict[str, Any]) -> None:
        with self._lock:
            if event["kind"] != "rest":
                self._on_pointer(event)
            elif event["frames"] == self.screen.frames and not self.error:  # still at rest
                note_view(self.screen, self._sharpen(), self.saved_words(), update=True)

    def _on_pointer(self, event: dict[str, Any]) -> None:
        kind, given = event["kind"], np.array([event["x"], event["y"]])
        pixel = given * self.figure.bbox.size
        if kind == "press":
            near = [ax for ax in self.pointers if ax.bbox.padded(REACH).contains(*pixel)]
            self._pressed, self.pointer = bool(near), near[0] if near else self.pointer
        assert self.pointer is not None
        with self._update():
            if kind in ("nudge", "enter"):
                pixel = self.pointer.transData.transform(self.query) + given * KEY_STEP
            point = self._point_at(pixel)
            if kind == "nudge":
                self.on_nudge(point)
            elif kind == "enter":
                self.on_enter(point)
            elif kind == "press" and self._pressed:
                self.on_press(point)
            elif self._pressed:
                if self.pen:
                    for place in event.get("passed", []):  # on the way since the last event
                        self.on_drag(self._point_at(np.array(place) * self.figure.bbox.size))
                self.on_drag(point)

    def _point_at(self, pixel: Array) -> Array:
        """The nearest point of the panel that was pressed last, in the units of its axes."""
        assert self.pointer is not None
        inside = np.clip(pixel, self.pointer.bbox.min, self.pointer.bbox.max)
        return self.snapped(self.pointer.transData.inverted().transform(inside))

    @contextmanager
    def _update(self) -> Iterator[None]:
        """Redraw once after some changes. An error would go to a log that nobody reads: show it."""
        with self._lock:
            if self._updating:
                yield
                return
            self._updating, self.error = True, None
            try:
                yield
                self._render()
            except Exception as error:
                self.error, advice = error, "Change a control, or Reset."
                self.screen.show_error(f"{type(error).__name__}: {error} {advice}")
            finally:
                self._updating = False

    def _render(self) -> None:
        if self._painter.set_scene(self.scene_key(), self.draw_scene):
            self.screen.lay_out(self.figure.bbox, self.parts(), self.pointers, self.pen)
        with self._painter.frame(self.draw, 1) as (sheet, moving, caption):
            pointed = [artist for artist in moving if artist.axes in self.pointers]
            stars = stars_at(self.query, pointed) if pointed and self.drags_query() else {}
            sheet.paint(artist for artist in moving if artist not in stars)
            self.screen.show(sheet.pixels, list(stars.values()), caption)
            sheet.paint(stars)

    def _sharpen(self) -> Output:
        """Put the sharp picture on the screen, and return it as a still."""
        with self._lock:
            data, metadata = still(self.sharp_pixels(), f"{self.alt} {self.caption}")
            self.screen.show_sharp(data["image/png"])
        return data, metadata

    def _ipython_display_(self) -> None:
        picture = self._sharpen()
        data, metadata = live_output(self.widget, self.screen, picture)
        display(data, metadata=metadata, raw=True)
        note_view(self.screen, picture, self.saved_words(), update=False)
