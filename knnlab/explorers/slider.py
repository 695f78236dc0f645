"""A slider that keeps up over a slow link, and whose number can be typed."""

import math
import re
from numbers import Real
from typing import Any

import traitlets

from knnlab.explorers.checks import check_offered
from knnlab.explorers.paced import Paced, source

Between = type[int] | type[float] | None

# As in 10,000 or 10 000. Any other comma is a decimal point, as in 0,125.
GROUPED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([,\s']\d{3})+(?!\d)")


def number_in(text: str) -> float | None:
    """The number that the whole text spells, or None."""
    text = text.strip().removesuffix("%").replace("−", "-").replace("∞", "inf")
    if grouped := GROUPED_THOUSANDS.match(text):
        text = re.sub(r"[,\s']", "", grouped[0]) + text[grouped.end() :]
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return None if math.isnan(number) else number


class Slider(Paced):
    """`options` are the stops, as (label, value) pairs. The handle is at the stop `index`.

    `between` is `int` or `float` if the explorer can also draw such numbers between the stops.
    The value can then be one of those, and the handle is at the stop nearest to it.
    """

    _esm = source("paced.js", "slider.js")
    _css = source("slider.css")

    description = traitlets.Unicode().tag(sync=True)
    disabled = traitlets.Bool().tag(sync=True)
    playable = traitlets.Bool().tag(sync=True)
    labels = traitlets.List(traitlets.Unicode()).tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)
    index = traitlets.Int().tag(sync=True)
    value = traitlets.Any()

    def __init__(
        self, options: list[tuple[str, Any]], start: Any, between: Between = None, **traits: Any
    ) -> None:
        self.options, self.between = tuple(options), between
        self.stops = [value for _, value in options]
        super().__init__(labels=[label for label, _ in options], **traits)
        self.value = start

    def takes(self, value: Any) -> bool:
        """Whether this can be the slider's value."""
        if value in self.stops:
            return True
        if self.between is None or not isinstance(value, Real):
            return False
        number = float(value)
        return bool(min(self.stops) < number < max(self.stops) and self.between(number) == number)

    def place_of(self, value: Any) -> int:
        """The position of the stop nearest to a value."""
        if value in self.stops:
            return self.stops.index(value)
        gaps = [abs(stop - value) for stop in self.stops]
        return gaps.index(min(gaps))

    def handle(self, event: dict[str, Any]) -> None:
        if "index" in event:
            self.value = self.stops[event["index"]]
        elif note := self.enter(event["typed"]):
            self.send({"note": note})

    def enter(self, text: str) -> str:
        """Take what was typed in the box. If it cannot be used as it is, return a note on why."""
        for label, stop in self.options:
            if label.lower() == text.strip().lower():
                self.value = stop
                return ""
        wanted = number_in(text)
        if wanted is None:
            return f"That is not a number, so the value is still {self.label}."
        shows_percentages = self.label.endswith("%")
        if self.between is not None and not shows_percentages and self.takes(wanted):
            self.value = wanted
            return ""
        return self._take_nearest(wanted)

    def _take_nearest(self, wanted: float) -> str:
        # A learner types what the labels show. The stop 0.5 may have the label "50%".
        shown = {}
        for label, stop in self.options:
            if (number := number_in(label)) is not None:
                shown[number] = stop
        if wanted in shown:
            self.value = shown[wanted]
            return ""
        finite = list(filter(math.isfinite, shown))
        if not finite:
            return f"This slider takes no numbers, so the value is still {self.label}."
        clamped = min(max(wanted, min(finite)), max(finite))
        if self.between is int:
            self.value = round(clamped)
        else:
            self.value = shown[min(finite, key=lambda number: abs(number - clamped))]
        return f"This slider cannot use {wanted:.12g}. It uses the nearest value, {self.label}."

    @traitlets.validate("value")
    def _offered(self, proposal: Any) -> Any:
        if not self.takes(proposal.value):
            check_offered(self.description, proposal.value, self.stops)
        if self.between is None or proposal.value in self.stops:
            return self.stops[self.place_of(proposal.value)]
        return self.between(proposal.value)

    @traitlets.observe("value")
    def _show_value(self, _: Any) -> None:
        self.index = self.place_of(self.value)
        is_stop = self.value in self.stops
        self.label = self.labels[self.index] if is_stop else f"{self.value:.12g}"
