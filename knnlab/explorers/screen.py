"""The one widget of our own: a picture that reports the pointer and the arrow keys."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path

import traitlets
from anywidget import AnyWidget
from PIL import Image

from knnlab.table import Array


class Screen(AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    picture = traitlets.Unicode().tag(sync=True)  # a data URL, which shows sooner than a blob
    alt = traitlets.Unicode().tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)
    failed = traitlets.Bool().tag(sync=True)
    pointable = traitlets.Bool().tag(sync=True)

    def show(self, pixels: Array, alt: str, caption: str) -> None:
        # At this quality a JPEG looks like a PNG, and takes a fifth of the time to write.
        file, size = BytesIO(), pixels.shape[1::-1]
        image = Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1)
        image.save(file, "JPEG", quality=94, subsampling=0)
        picture = f"data:image/jpeg;base64,{b64encode(file.getbuffer()).decode()}"
        with self.hold_sync():
            self.picture, self.alt, self.caption, self.failed = picture, alt, caption, False

    def show_error(self, message: str) -> None:
        with self.hold_sync():
            self.caption, self.failed = message, True
