"""When work happens: blocks, the guard against double booking, plans and the agenda."""
