"""For the reading process, which imports this and so should need little else."""

import os

from legal_assets.documents import reading


def hang_on_one(path, ocr):
    if path.stem == "slow":
        reading.limits.MAX_READER_SECONDS, reading.read_file = 0.1, lambda *_: os.read(os.pipe()[0], 1)
    return reading._attempt_in_time(path, ocr)
