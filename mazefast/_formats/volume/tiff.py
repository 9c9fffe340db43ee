"""A TIFF with a page for each layer. The darker half of the range that the pages span is wall."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..._base.arrays import blocks
from ..._base.errors import FormatError
from ..._base.types import WallBytes
from ..archive import refusing_damage
from ..image import pixels
from ..request import Request
from .shapes import check_shape

if TYPE_CHECKING:
    from PIL.Image import Image

MAGIC = b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"
MOST_PAGES = 1 << 14  # Pillow's time to list them grows with the square of their number


def has_layers(data: bytes) -> bool:
    """Whether there is a second page, and it is no thumbnail."""
    image = pixels.identify(data)
    size = image.size
    return _turn_to(image, 1) and image.size == size


def read(data: bytes, request: Request) -> WallBytes:
    image = pixels.identify(data)
    first, count = _described(image), 0
    while _turn_to(image, count):
        count += 1
        if not _has_whole_directory(image, data):
            raise FormatError(f"the TIFF is cut short at page {count}")
        if _described(image) != first:
            raise FormatError(f"page {count} of the TIFF is {_described(image)}, and page 1 is {first}")
        if count > MOST_PAGES:
            raise FormatError(f"the TIFF has over {MOST_PAGES:,} pages; save the volume as .npy")
        check_shape((count, image.height, image.width), request)
    pages = [_values(image, number) for number in range(count)]
    lows, highs = np.array([(page.min(), page.max()) for page in pages], float).T
    for number in np.flatnonzero(~np.isfinite(lows) | ~np.isfinite(highs))[:1]:
        raise FormatError(f"page {number + 1} of the TIFF holds a value that is not finite")
    middle = (lows.min() + highs.max()) / 2 if lows.min() < highs.max() else _middle_grey(pages[0])
    walls = np.empty((count, *pages[0].shape), np.bool_)
    for layer, page in zip(walls, pages, strict=True):
        for part in blocks(page):
            np.less(page[part], middle, out=layer[part])
    return walls.view(np.uint8)


def _has_whole_directory(image: Any, data: bytes) -> bool:
    """Pillow takes a page whose list of tags is cut short for the last, with only a warning."""
    count_size, tag_size, link_size = (8, 20, 8) if b"+" in data[:4] else (2, 12, 4)
    first: int = image.tag_v2.offset + count_size
    count = int.from_bytes(data[first - count_size : first], "little" if data.startswith(b"II") else "big")
    return first + count * tag_size + link_size <= len(data)


def _described(image: "Image") -> str:
    return f"{image.height} x {image.width} in mode {image.mode}"


def _turn_to(image: "Image", page: int) -> bool:
    with refusing_damage("TIFF"):
        try:
            image.seek(page)
        except EOFError:
            return False
    return True


def _values(image: "Image", page: int) -> NDArray[Any]:
    """A page's brightness. One channel of more than 8 bits is kept as it is, as a mask in it may hold only 0 and 1."""
    _turn_to(image, page)
    loaded = pixels.load_frame(image)
    return np.asarray(loaded) if loaded.mode.startswith(("I", "F")) else pixels.tones(loaded).brightness


def _middle_grey(page: NDArray[Any]) -> float:
    return 128 if page.dtype == np.uint8 else 0.5
