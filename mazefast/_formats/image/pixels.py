"""Decodes images with Pillow, under mazefast's limit on size rather than Pillow's, into plain arrays."""

import io
import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._base.errors import FormatError
from ..._base.types import WallBytes
from ..._native import tuned
from ..archive import damaged, refusing_damage
from ..request import Request

if TYPE_CHECKING:
    from PIL.Image import Image

ORIENTATION = 0x0112  # the EXIF tag
HUES = 36
NEARLY = 32  # levels from black, or from white
BAND = 1 << 16  # pixels converted at a time, which keeps them in the cache
# Shares of the height, which are spaced by the golden ratio, as even steps could fall in with those of the maze.
SAMPLED = sorted(step * 0.6180339887 % 1 for step in range(24))
DEFLATE_RATIO = 1032  # the most that deflate can do

_SURE_OF_MAGIC = {"PNG", "JPEG", "PPM", "TIFF", "BMP", "GIF", "WEBP"}
_NO_IMAGE = "the file is binary, or was said to be an image, and it is no image that can be read"
# These run Ghostscript or Windows, or have no pixels without a handler.
_NOT_PICTURES = {"EPS", "WMF", "BUFR", "GRIB", "HDF5", "MPEG", "IPTC"}


class Tones(NamedTuple):
    brightness: WallBytes  # from 0 to 255, over white
    hues: WallBytes | None  # see src/formats/pixel_tones.pxi; None if nothing is strongly coloured
    histogram: NDArray[np.int64]  # of the hues
    sample: dict[int, WallBytes]  # the RGBA of a few rows


def identify(data: bytes) -> "Image":
    """An image whose pixels are not decoded yet.

    `Image.open` holds the size against `Image.MAX_IMAGE_PIXELS`, which is one setting for the whole program. So each
    format is opened by its own class, which leaves the limit to `max_cells`.
    """
    from PIL import Image

    for register in Image.preinit, Image.init:
        register()
        for name, (opener, accepts) in list(Image.OPEN.items()):
            try:
                if accepts and accepts(data[:16]) is not True:
                    continue
                image: Image.Image = opener(io.BytesIO(data), "")
            except Exception as error:  # each plugin fails in its own ways
                if name in _SURE_OF_MAGIC:
                    raise damaged(f"{name} image", error) from None
                continue
            if image.format in _NOT_PICTURES:
                raise FormatError(f"{image.format} is not read; export the maze as a PNG")
            return image
    raise FormatError(_NO_IMAGE)


def decode(data: bytes, request: Request) -> "Image":
    """The first frame of an image, as it is stored."""
    from PIL import Image

    image = identify(data)
    request.check_size(image.height, image.width)
    if image.format == "PNG" and image.height * image.width > 8 * DEFLATE_RATIO * len(data):
        raise FormatError(f"the PNG is cut short: it is too small to hold {image.height} x {image.width} pixels")
    with refusing_damage(f"{image.format} image"):
        is_over_limit = image.height * image.width > (Image.MAX_IMAGE_PIXELS or math.inf)
        if is_over_limit and image.format == "TIFF" and image.getexif().get(ORIENTATION, 1) == 1:
            image.im = Image.new(image.mode, image.size, None).im  # TIFF would apply that limit when it allocates
        image.load()
    return image


def upright(image: "Image") -> "Image":
    """The image, or a copy that is turned as its EXIF says. Viewers heed no XMP in a file without EXIF."""
    from PIL import ImageOps

    with refusing_damage("EXIF"):
        is_turned = "exif" in image.info and image.getexif().get(ORIENTATION, 1) != 1
        return (ImageOps.exif_transpose(image) if is_turned else None) or image


def from_array(values: NDArray[Any]) -> "Image":
    from PIL import Image

    return Image.fromarray(values if values.dtype in (np.bool_, np.uint8) else values.astype(np.float32))


def two_tone_walls(image: "Image", negative: bool) -> WallBytes | None:
    """The dark pixels of an image that has only black and white, without looking at them one by one."""
    if image.mode == "1" and "transparency" not in image.info:
        codes, dark = _codes(image), b"\1\xff" if negative else b"\0"
    elif image.mode == "P" and image.palette is not None:
        codes = _codes(image)
        used = bytes(tuned.formats.census(codes)[0])
        swatch = image.resize((len(used), 1), resample=0)
        swatch.frombytes(used)
        brightness, hues = np.zeros((2, len(used)), np.uint8)
        packed = np.frombuffer(rgba(swatch, slice(0, 1), slice(0, len(used))), np.uint32)
        tuned.formats.split(packed, brightness, hues, np.zeros(HUES + 1, np.int64), negative)
        if hues.any() or has_greys(brightness):
            return None
        dark = bytes(code for code, level in zip(used, brightness.tolist(), strict=True) if level < 128)
    else:
        return None
    tuned.formats.select(codes, dark, codes)
    return codes


def _codes(image: "Image") -> WallBytes:
    """A writable array of an image with a byte a pixel. All at once, Pillow would make two more copies on the way."""
    (cols, rows), band = image.size, max(1, 4 * BAND // image.width)
    codes = np.empty((rows, cols), np.uint8)
    for top in range(0, rows, band):
        part = _cropped(image, slice(top, min(top + band, rows)), slice(0, cols)) if rows > band else image
        codes[top : top + band] = np.asarray(part).view(np.uint8)
    return codes


def has_greys(brightness: WallBytes) -> bool:
    """Whether any pixel is neither nearly black nor nearly white."""
    return bool((brightness - np.uint8(NEARLY)).min() < 256 - 2 * NEARLY)


def tones(image: "Image", negative: bool = False) -> Tones:
    """In a `negative`, light is dark. What is transparent is light either way."""
    histogram = np.zeros(HUES + 1, np.int64)
    if (grey := plain_grey(image, negative)) is not None:
        return Tones(grey, None, histogram, {})
    cols, rows = image.size
    brightness, hues = np.empty((rows, cols), np.uint8), np.zeros((rows, cols), np.uint8)
    band, sampled = max(1, BAND // cols), sorted({int(share * rows) for share in SAMPLED})
    sample: dict[int, WallBytes] = {}
    for top in range(0, rows, band):
        part = slice(top, min(top + band, rows))
        packed = np.frombuffer(rgba(image, part, slice(0, cols)), np.uint32)
        tuned.formats.split(packed, brightness[part].reshape(-1), hues[part].reshape(-1), histogram, negative)
        lines = packed.view(np.uint8).reshape(-1, cols, 4)
        sample |= {row: lines[row - top].copy() for row in sampled if top <= row < top + band}
    return Tones(brightness, hues if histogram.any() else None, histogram, sample)


def _cropped(image: "Image", rows: slice, cols: slice) -> "Image":
    """Without the palette. `Image.crop` would apply Pillow's own limit on size."""
    from PIL import Image

    part = Image.new(image.mode, (cols.stop - cols.start, rows.stop - rows.start), None)
    part.paste(image, (-cols.start, -rows.start))
    part.info = image.info
    return part


def rgba(image: "Image", rows: slice, cols: slice) -> bytes:
    """The pixels of a part of an image."""
    with refusing_damage("image"):
        if image.mode in ("P", "PA"):
            size = cols.stop - cols.start, rows.stop - rows.start
            part = image.resize(size, 0, (cols.start, rows.start, cols.stop, rows.stop))  # by the nearest pixel
        else:
            part = _cropped(image, rows, cols)
        if part.mode == "RGB" and "transparency" not in part.info:
            part.putalpha(255)  # in place, where `convert` would copy
        return (part if part.mode == "RGBA" else part.convert("RGBA")).tobytes()


def is_grey(image: "Image") -> bool:
    """Whether it is one channel of brightness, of any depth."""
    return image.mode == "L" or image.mode.startswith(("I", "F"))


def grey_samples(image: "Image") -> tuple[NDArray[Any], NDArray[np.bool_] | None]:
    """The values of a grey image, or else the Rec. 601 luma; and which pixels are not opaque."""
    clear = image.info.get("transparency")
    if is_grey(image):
        values = np.asarray(image)
        return values, values == clear if isinstance(clear, int) else None
    with refusing_damage("image"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        return np.asarray(image.convert("L")), np.asarray(image.getchannel("A")) < 255 if image.mode == "RGBA" else None


def plain_grey(image: "Image", negative: bool = False) -> WallBytes | None:
    """The brightness of an image that is one channel of it, of any depth."""
    clear = image.info.get("transparency")
    if not is_grey(image):
        return None
    values = np.asarray(image)
    if image.mode == "L" and clear is None and (values[len(values) // 2].max() > 1 or values.max() > 1):
        return ~values if negative else values
    values = np.nan_to_num(values, posinf=0)
    peak = values.max()
    # A camera may use only 10 or 12 of the bits, and a mask just one.
    white = 2 ** min(int(peak).bit_length(), 32) - 1 if peak > 255 else 255 if peak > 1 else 1
    grey: WallBytes = (np.clip(values, 0, white) * np.float32(255 / white) + 0.5).astype(np.uint8)
    grey = ~grey if negative else grey
    if isinstance(clear, int):
        grey[values == clear] = 255
    return grey


def as_rgb(image: "Image") -> "Image":
    """A new image: in 8 bits a channel, and laid over white."""
    from PIL import Image

    if (grey := plain_grey(image)) is not None:
        return Image.fromarray(grey).convert("RGB")
    if not image.has_transparency_data:
        return image.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
