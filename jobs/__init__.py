"""RQ: queues, workers and the clock. Internal."""
