"""Jobs: the table that is the truth, and the workers that Celery wakes."""
