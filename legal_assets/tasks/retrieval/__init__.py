"""Retrieval: BEIR folders, LegalBench-RAG files, and sheets of the passages that should be found."""
