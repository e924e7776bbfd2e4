"""Addresses of datasets on the Hugging Face Hub."""

HUB_PREFIX = "hf://datasets/"
