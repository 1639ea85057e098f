"""Finding a model's files, in a folder or on the Hugging Face hub."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from learnsite.recall.meaning import MeaningUnavailable

_TOKENIZERS = ("tokenizer.json",)
# The 8-bit model comes first: it is a quarter of the size, and faster.
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")

_Finder = Callable[[str], Path | None]


class ModelFiles(NamedTuple):
    tokenizer: str
    network: str
    digest: str  # of both, so that no other model's vectors are taken for this one's
    stamp: str  # their sizes and times, which are quicker to compare

    @property
    def are_unchanged(self) -> bool:
        with suppress(OSError):
            return self.stamp == _stamp([Path(self.tokenizer), Path(self.network)])
        return False


def find(name: str, root: Path) -> ModelFiles:
    """Return the files of a model. One on the hub is downloaded, unless it was before."""
    folder = root / Path(name).expanduser()
    if folder.is_dir():
        files = _both(partial(_in_folder, folder))
    elif name.startswith((".", "~")) or Path(name).is_absolute():
        raise MeaningUnavailable(f"The model '{name}' is no folder. It was sought at {folder}.")
    else:
        files = _both(partial(_downloaded_before, name)) or _both(partial(_download, name))
    if files is None:
        raise MeaningUnavailable(
            f"The model '{name}' needs the file {_TOKENIZERS[0]}, "
            f"and one of these: {', '.join(_NETWORKS)}."
        )
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return ModelFiles(str(files[0]), str(files[1]), digest.hexdigest(), _stamp(files))


def _both(finder: _Finder) -> tuple[Path, Path] | None:
    """Return the tokenizer's file and the network's, or None if either is missing."""
    tokenizer = next(filter(None, map(finder, _TOKENIZERS)), None)
    network = tokenizer and next(filter(None, map(finder, _NETWORKS)), None)
    return (tokenizer, network) if tokenizer and network else None


def _in_folder(folder: Path, file: str) -> Path | None:
    return folder / file if (folder / file).is_file() else None


def _downloaded_before(name: str, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # it is no name of a model, which `_download` reports
        path = try_to_load_from_cache(name, file)
        return Path(path) if isinstance(path, str) else None
    return None


def _download(name: str, file: str) -> Path | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        return Path(hf_hub_download(name, file))
    except RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the hub's client and its HTTP library share no base class
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise MeaningUnavailable(
            f"The model '{name}' is no folder, and could not be downloaded from the Hugging Face "
            f"hub: {cause}\nWithout a network, name a folder in the option `meaning_model`."
        ) from error


def _stamp(files: Iterable[Path]) -> str:
    return repr([(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)])
