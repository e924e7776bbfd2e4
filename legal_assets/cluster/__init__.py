"""Celery workers that answer a model's requests."""
