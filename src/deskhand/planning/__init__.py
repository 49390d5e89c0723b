"""Tasks, the schedule and logged time."""
