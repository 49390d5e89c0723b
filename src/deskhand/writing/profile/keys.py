"""The keys under which a rule is one that code can check, in the spellings that people try."""

from deskhand.text.folding import name_key

BANNED = "banned_phrases"
SPELLINGS = "spellings"
LENGTHS = ("length", "max_words", "min_words")

_SPELLINGS_OF = {
    BANNED: "ban banned banned_phrase banned_word banned_words banned_terms forbidden_phrases "
    "forbidden_words avoid_phrases avoid_words phrases_to_avoid words_to_avoid never_use never_say "
    "禁用词 禁用语 禁词 违禁词",
    SPELLINGS: "spelling preferred_spelling preferred_spellings preferred_terms replacements 拼写 用词规范",
    "length": "words word_count target_words target_length 字数 篇幅 长度",
    "max_words": "max_length maximum_length maximum_words max_word_count word_limit 字数上限",
    "min_words": "min_length minimum_length minimum_words min_word_count 字数下限",
}
_TOPICS = {
    spelling.replace("_", ""): topic
    for topic, others in _SPELLINGS_OF.items()
    for spelling in (topic, *others.split())
}
_EVERYDAY_KEYS = ("length", "words", "spelling", "preferred_spelling", "篇幅", "长度", "拼写", "用词规范")


def folded(name: str) -> str:
    """The same for `Blog post`, `blog-post` and `blog_post`."""
    return "_".join(name_key(name).replace("-", " ").replace("_", " ").replace("/", " ").split())


def topic_of(key: str) -> str:
    """What a rule is about. Of two rules on one topic, the stronger layer's holds."""
    return _TOPICS.get(folded(key).replace("_", ""), folded(key))


def may_be_free_text(key: str) -> bool:
    """`length: short` and `spelling: British` are good rules, though code cannot check them."""
    return folded(key) in _EVERYDAY_KEYS
