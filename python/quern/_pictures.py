"""The pictures of a profile, or of a comparison."""

import html
import os
from collections.abc import Callable, Iterable, Mapping

from . import _native
from ._options import Path, encode, encode_all
from ._task import run

NOTEBOOK_HEIGHT = 560
LARGEST_NOTEBOOK_SVG = 2 << 20


def draw(
    call: Callable[..., bytes],
    of: "_native.Subject",
    path: Path | None,
    members: Mapping[str, object],
) -> str | None:
    drawn = run(call, of, encode(path) or b"", path is None, members)
    return drawn.decode() if path is None else None


class Pictures:
    """Each method writes a file if it gets a path, and else returns the text."""

    _handle: "_native.Subject"

    def flame_graph(
        self,
        path: Path | None = None,
        *,
        event: str | None = None,
        title: str | None = None,
        subtitle: str | None = None,
        width: int | None = None,
        reverse: bool = False,
        inverted: bool = False,
        left_heavy: bool = False,
    ) -> str | None:
        """As `quern flame`: SVG, or an interactive page if the path ends in .html."""
        members = {
            "event": encode(event),
            "title": encode(title),
            "subtitle": encode(subtitle),
            "width": width,
            "reverse": reverse,
            "inverted": inverted,
            "left_heavy": left_heavy,
        }
        return draw(_native.flame_graph, self._handle, path, members)

    def page(
        self,
        path: Path | None = None,
        *,
        event: str | None = None,
        title: str | None = None,
        source: bool = True,
        source_dir: Path | Iterable[Path] = (),
        source_map: str | Iterable[str] = (),
        symfs: Path | None = None,
    ) -> str | None:
        """As `quern html`. It holds the hottest functions' source, unless `source=False`."""
        members = {
            "event": encode(event),
            "title": encode(title),
            "no_source": not source,
            "source_folders": encode_all(source_dir),
            "source_maps": encode_all(source_map),
            "symfs": encode(symfs),
            "home": encode(os.environ.get("HOME")),
        }
        return draw(_native.page, self._handle, path, members)

    def _draw_quietly(self, name: bytes) -> str:
        """The picture itself says what there is to warn of."""
        return run(_native.flame_graph, self._handle, name, True, {}, messages=[]).decode()

    def _repr_svg_(self) -> str | None:
        """For viewers that run no scripts. The notebook stores it beside the page."""
        picture = self._draw_quietly(b".svg")
        return picture if len(picture) <= LARGEST_NOTEBOOK_SVG else None

    def _repr_html_(self) -> str:
        # The frame keeps the page's scripts and styles apart from the notebook's.
        return (
            f'<iframe sandbox="allow-scripts" title="Flame graph" style="width: 100%; '
            f'height: {NOTEBOOK_HEIGHT}px; border: 0" '
            f'srcdoc="{html.escape(self._draw_quietly(b".html"))}"></iframe>'
        )
