"""Downloads of transcripts and published sets."""
