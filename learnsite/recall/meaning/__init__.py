"""Search by meaning, with the libraries of the extra `meaning`. All of it runs on this machine.

This module and `kept` work without those libraries. The others import them.
"""

from __future__ import annotations

from importlib.util import find_spec

from learnsite.errors import LearnsiteError

HOW_TO_INSTALL = (
    "Search by meaning needs the `meaning` extra. Install it beside learnsite: "
    "pip install huggingface-hub numpy onnxruntime 'tokenizers>=1'"
)
RUN_INDEX = "`learnsite index` adds meaning."
_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub", "numpy")


class MeaningUnavailable(LearnsiteError):
    """The model or the vectors are not there. A search then goes by words."""


def is_installed() -> bool:
    return all(map(find_spec, _LIBRARIES))
