"""What Mowen cannot show, and what goes in its place, as the manifest tells it."""

from enum import Enum


class Fallback(Enum):
    HEADING = "Mowen has no headings, so they go as bold lines."
    LIST = "Mowen has no lists, so each item goes as a paragraph that starts with its bullet or number."
    TABLE = "Mowen has no tables, so each row goes as a line with | between its cells."
    FOOTNOTE = "Mowen has no footnotes, so they go at the end, numbered as [1]."
    RULE = "Mowen has no horizontal rules, so they go as * * *."
    NESTED_QUOTE = "Mowen has no quotes within quotes, so the inner lines start with >."
    ITALIC = "Mowen has no italics, so they go as highlights."
    STRIKETHROUGH = "Mowen has no strikethrough, so struck words go between ~~ and ~~."
    STYLED_CODE = "Mowen gives code no other style, so bold code goes as code, and linked code as a link."
    LINK_IN_PAGE = "Mowen has no links within a note, so only their words go."
    HTML = "Mowen has no HTML, so only its words, links, images and emphasis go."
    EMBED = "Mowen has no embedded players or pages, so they go as links, or not at all if not on the web."
    LIFTED = "Mowen shows images and code blocks only between paragraphs, so the text around them is split."
    LINKED_IMAGE = "Mowen cannot link an image, so the link goes below it."
    IMAGE_WIDTH = "Mowen sets the width of images itself."
    FILE_NAME = "A caption that is only a file's name is left out."
    NOT_UPLOADED = "Of an image that has not been uploaded, only the caption goes."
