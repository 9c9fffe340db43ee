"""The `Picture` of a `Volume`: the one image that `volume_panels` lays out, in each kind of file."""

from typing import TYPE_CHECKING, Any, BinaryIO

from numpy.typing import ArrayLike

from .._base.checks import whole_number
from .._base.errors import MazeError
from .._values.maze import Volume
from .._values.moves import Moves, checked_moves
from .._values.route import Route
from .image_files import FORMATS, data_url, encoded, write_image
from .markup import escaped, page
from .picture import Picture, described
from .scene import checked_route, copied_field
from .volume_panels import volume_image, volume_text

if TYPE_CHECKING:
    from PIL.Image import Image


class VolumePicture(Picture):
    __slots__ = ("_field", "_route", "_scale", "_title", "_volume")

    def __init__(
        self,
        volume: Volume,
        route: Route | ArrayLike | None,
        field: ArrayLike | None,
        scale: int | None,
        title: str | None = None,
        *,
        moves: Moves | None = None,
        **only_flat: object,
    ):
        for name, value in only_flat.items():
            if value is not None and value is not False:
                raise MazeError(f"the picture of a volume takes no {name}")
        self._volume, self._title = volume, title or "Volume"
        self._route = checked_route(route, volume.shape, checked_moves(False, moves, 3))
        self._field = None if field is None else copied_field(field, volume.shape)[0]
        self._scale = None if scale is None else whole_number(scale, "scale", 1)

    def _write(self, suffix: str, file: BinaryIO) -> None:
        if suffix == ".gif":
            raise MazeError("the search of a volume cannot be played as a GIF; save a .png")
        if suffix in FORMATS:
            write_image(self.image(), file, FORMATS[suffix])
        else:
            document = {".txt": lambda: self.text() + "\n", ".svg": self.svg}.get(suffix, self.html)
            file.write(document().encode())

    def image(self) -> "Image":
        return volume_image(self._volume, self._route, self._field, self._scale)

    def svg(self) -> str:
        image = self.image()
        size = f'width="{image.width}" height="{image.height}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {image.width} {image.height}" role="img">\n'
            f'<title>{escaped(self._title)}</title>\n<image {size} href="{data_url(image)}"/>\n</svg>\n'
        )

    def html(self) -> str:
        return page(self._title, self.svg())

    def text(self) -> str:
        return volume_text(self._volume, self._route)

    def _pickled(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return (self._volume, self._route), {"field": self._field, "scale": self._scale, "title": self._title}

    def _restore(self, rest: dict[str, Any]) -> None:
        self._field, self._scale, self._title = rest["field"], rest["scale"], rest["title"]

    def __repr__(self) -> str:
        return described(self._volume.shape, self._route, self._field)

    def _repr_png_(self) -> bytes:
        return encoded(self.image())

    def _repr_html_(self) -> None:
        return None
