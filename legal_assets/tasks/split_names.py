"""The words by which files and folders name a split."""

SPLIT_OF_WORD = {"train": "train", "test": "test"} | dict.fromkeys(("validation", "valid", "val", "dev"), "validation")
