"""PDF, Word, e-mail, HTML and text files, as a reader sees them."""

from legal_assets.documents.attachments import Attachments, file_names, names_files, with_documents
from legal_assets.documents.formats import DOCUMENT_SUFFIXES
from legal_assets.documents.reading import read_document, read_documents

__all__ = [
    "DOCUMENT_SUFFIXES",
    "Attachments",
    "file_names",
    "names_files",
    "read_document",
    "read_documents",
    "with_documents",
]
