"""Where Mowen is."""

API_BASE = "https://open.mowen.cn/api/open/api/v1"


def note_url(note_id: str) -> str:
    """No answer of the API holds it."""
    return f"https://note.mowen.cn/detail/{note_id}"
