"""The genres that every desk starts with.

They are free text under keys of their own, so that none hides a preference of the person's or finds fault
with a length that the person never chose.
"""

SHIPPED_GENRES = {
    "essay": {
        "shape": "Follow one line of thought, each paragraph moving it on. Prose, with no lists.",
        "begin_with": "A particular scene, fact or claim, never an announcement of the topic.",
        "end_with": "The place where the thought arrives, never a summary.",
    },
    "blog post": {
        "shape": "One point, in short paragraphs, with headings only where a reader would skim.",
        "begin_with": "What the reader gets from reading on, within two sentences.",
        "support": "An example or a link for each claim.",
    },
    "newsletter": {
        "shape": "One lead item, then shorter ones that can each be read alone.",
        "begin_with": "The most useful thing in this issue, said to one reader.",
        "end_with": "At most one request.",
    },
    "tutorial": {
        "shape": "Numbered steps of one action each, with what the reader should then see.",
        "begin_with": "What the reader will have at the end, and what they need first.",
        "support": "Commands and code that are complete, and can be copied as they stand.",
    },
    "report": {
        "shape": "Headings that state findings, with the most important first.",
        "begin_with": "The conclusion, and any decision that it asks for.",
        "support": "A source for every figure. Keep what was observed apart from what is inferred.",
    },
    "story": {
        "shape": "Scenes in which someone wants something. Keep one point of view within a scene.",
        "begin_with": "A person in a situation, and leave the background for later.",
        "end_with": "An action or an image, never a moral.",
    },
}
