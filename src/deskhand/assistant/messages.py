"""What a message of the person's must be."""

from deskhand.toolkit import Refusal
from deskhand.toolkit.arguments import invalid

LONGEST_MESSAGE = 200_000


def check_message(text: str) -> None:
    if not text.strip():
        raise invalid("text", "the message is empty.", "Say what you want.")
    if len(text) > LONGEST_MESSAGE:
        problem = f"text: {len(text):,} characters is more than the limit of {LONGEST_MESSAGE:,}."
        raise Refusal("too_large", problem, "Shorten it.", field="text", limit=LONGEST_MESSAGE)
    try:
        text.encode()
    except UnicodeEncodeError:
        raise invalid("text", "the message is not valid Unicode.", "Send it as UTF-8.") from None
