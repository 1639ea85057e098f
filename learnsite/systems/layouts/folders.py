"""Any folder of Markdown that the `folders` option names."""

from __future__ import annotations

from learnsite.source.options import Options
from learnsite.systems.layouts.layout import Layout, Place


def _places(options: Options) -> list[Place]:
    return [
        Place(
            folder.path,
            folder.kind,
            prefix=folder.prefix or folder.path.rpartition("/")[2],
            is_promised=True,
        )
        for folder in options.folders
    ]


LAYOUT = Layout("folder", _places)
