"""Running a task's cases against a submission."""
