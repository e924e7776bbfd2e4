"""Parquet and Arrow files, as the Hugging Face Hub and `datasets` store them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from legal_assets.core.errors import InputError
from legal_assets.files import limits
from legal_assets.files.text import opened

_PARQUET, _ARROW_FILE, _ARROW_STREAM = b"PAR1", b"ARROW1", b"\xff\xff\xff\xff"
_BATCH_ROWS = 256


def is_columnar(head: bytes) -> bool:
    return head.startswith((_PARQUET, _ARROW_FILE, _ARROW_STREAM))


def read_columnar(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record with its row number, from 1."""
    import pyarrow

    with opened(path, limits.MAX_FILE_BYTES) as file:
        try:
            slices = (each.slice(at, _BATCH_ROWS) for each in _batches(file) for at in range(0, len(each), _BATCH_ROWS))
            yield from enumerate((record for each in slices for record in each.to_pylist()), 1)
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(path, f"is not a Parquet or Arrow file, or is damaged ({error})") from error


def _batches(file: BinaryIO) -> Iterator[Any]:
    from pyarrow import ipc, parquet

    head = file.read(len(_ARROW_FILE))
    file.seek(0)
    if head.startswith(_ARROW_STREAM):
        yield from ipc.open_stream(file)
    elif head == _ARROW_FILE:
        reader = ipc.open_file(file)
        yield from map(reader.get_batch, range(reader.num_record_batches))
    else:
        yield from parquet.ParquetFile(file).iter_batches(_BATCH_ROWS, use_threads=False)
