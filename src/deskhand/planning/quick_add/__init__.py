"""Reading a task from one line of plain words."""
