"""Many workers: a model's requests are split over Celery workers that share the home."""
