"""Whether words that could be a field are part of the title after all, judged by what comes before them."""

import re
from difflib import get_close_matches

from deskhand.dates.vocabulary import MONTH, WEEKDAY
from deskhand.planning.quick_add.phrases import DAY_AND_MONTH, Phrase

# After one of these, the sentence still needs what follows: "Write about Friday", "Reply to @ana". Words that
# may also end a sentence are not among them: "Check in", "Call her", "Finish this".
_JOINS = r"(?:^| )(?:and|or|than|vs\.?|is|was|as|from|since|until|till|the|an?(?-i:(?<!A)))$"
_GOVERNS = r"(?:^| )(?:about|of|for|to|after|with|re:?|on|at|by|my|our|his|their|last|every|each|other|next)$"
_HAS_OWN_PREPOSITION = r"(?:due|by|on|at|in|for|before|not before|starting|every|each) "
_PHRASAL_VERB = r"(?:^| )(?:(?:stop|drop|swing|come|pop) by|(?:move|carry|log|sign|(?:it|them|this)) on)$"
_NAMES_A_DAY = (
    r"\b(?:Black|Good|Cyber|Easter|Palm|Ash|Shrove|Super|Bloody|Giving|Maundy|Holy|Fat|Blue|Freaky|Ruby|Girl"
    r"|Man|Given|Mothering|Remembrance) (?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
    r"|\b(?:Mail|Independent|Scotland|Wales|Herald|Ireland|Never) on Sunday"
)
_OPENS_A_CLAUSE = (
    r" (?:where|when|why|if|whether|that|in which) (?:(?:s?he|they|we|i|it|you|there|the)\b|(?-i:[A-Z]))"
    r"[^,;:(]* [^,;:(]+$"
    r"| (?:what|who|which) (?:\w+ed|happens|went|came|was|were|(?:s?he|they|we) \w+)\b[^,;:(]*$"
)
_NAMES_A_WORK = r"(?:(?:re-?)?(?:read|watch)|review|listen|pitch|blurb|subscribe|notes on|essay on)\b"
# With a capital, these may end a name. The first kind often does: "USA Today", "Publishers Weekly".
_ENDS_MANY_NAMES = r"(?:Today|Tonight|Daily|(?:Week|Month|Quarter|Year)ly)\b|Sun$"
_CAPITALISED = (
    r"\b(?:To(?:day|night|morrow)|Every\w*|Each|Daily|(?:Week|Month|Quarter|Year)ly|Next|This|End|In|On|At|By"
    r"|(?:Day|Week|Month|Year|Hour|Minute)s?|Morning|Afternoon|Evening|Night|Noon|Midnight)\b"
)
_IS_NUMBERED = (
    r"(?:^| )(?:chapters?|ch\.?|parts?|pages?|pp?\.?|issue|episode|ep\.?|act|scene|book|volume|vol\.?|section"
    r"|version|round|room|no\.|lesson|lecture|week|day|step)$"
)
_OTHER_DAY = (
    rf"\b(?:tomorrow|tmrw?|yesterday|next (?:week|month|year)|(?!sun\b|sat\b){WEEKDAY}"
    r"|(?:this|next) weekend|in \w+ (?:day|week|month)s?|\d\d?(?:st|nd|rd|th)$"
    rf"|{MONTH} \d\d?|(?:in|\d\w*(?: of)?) {MONTH})\b(?!['’]s)"
    rf"|(?<![\w/.])(?:{DAY_AND_MONTH}(?! of\b)|\d{{4}}[-/.]\d\d?[-/.]\d|\d\d?\.\d\d?\.(?:\d\d|(?!\d)))"
)
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "tomorrow")
# By its ending, which tells it from a name such as Frida or Sundar.
_LOOKS_LIKE_A_DAY = r"\b(?:[a-z]+(?:[ad]y|ya|da[it])|t[a-z]+r[ow]+)\b(?!['’]s)"


def belongs_to_title(before: str, words: str, phrase: Phrase) -> bool:
    """`before` is all of the line up to the words, without the space between them."""
    named = re.finditer(_NAMES_A_DAY, f"{before} {words}")
    if any(each.start() < len(before) < each.end() for each in named):
        return True
    first, _, rest = words.partition(" ")
    if rest and _ends(_PHRASAL_VERB, f"{before} {first}"):
        return True
    if _is_needed(before, words):
        return True
    if phrase.field in ("list", "tags", "estimate_minutes"):
        return False
    return _is_in_a_name(before, words) or _is_in_the_sentence(before, words)


def names_another_day(title: str) -> bool:
    """A bare time is today's, which it cannot be taken for after "Call tomorrow about the proofs"."""
    title = re.sub(_NAMES_A_DAY, "", title)
    return (
        bool(re.search(_OTHER_DAY, title, re.IGNORECASE))
        or _misspells_a_day(title)
        or _may_end_in_a_date(title)
    )


def _misspells_a_day(title: str) -> bool:
    words = re.findall(_LOOKS_LIKE_A_DAY, title.lower())
    return any(get_close_matches(word, _DAY_NAMES, cutoff=0.8) for word in words)


def _may_end_in_a_date(title: str) -> bool:
    """Such as 25-2, which is read as no date, since it may be a range or a score."""
    found = re.search(r" (\d\d?)[-–](\d\d?)(?:[-–]\d{2,4})?$", title)
    if not found or _ends(_IS_NUMBERED, title[: found.start()]):
        return False
    low, high = sorted(map(int, found.groups()))
    return 1 <= low <= 12 and high <= 31


def _is_needed(before: str, words: str) -> bool:
    if _ends(_JOINS, before):
        return True
    stands_alone = re.match(_HAS_OWN_PREPOSITION, words, re.IGNORECASE) or _ends(_PHRASAL_VERB, before)
    return _ends(_GOVERNS, before) and not stands_alone


def _is_in_a_name(before: str, words: str) -> bool:
    *earlier, previous = before.split()
    follows_a_name = previous[0].isupper() and previous[-1].isalnum()
    if re.match(_ENDS_MANY_NAMES, words) and follows_a_name and (earlier or words == "Sun"):
        return True
    is_of_a_work = re.match(_NAMES_A_WORK, before, re.IGNORECASE) and (follows_a_name or previous == "to")
    return bool(is_of_a_work and re.search(_CAPITALISED, words))


def _is_in_the_sentence(before: str, words: str) -> bool:
    if before.lower() == "plan" and not re.match(rf"{_HAS_OWN_PREPOSITION}|\d", words):
        return True
    # "Chapter 1 - 3pm" is due at three, and so is "Chapter 1 to 3pm".
    if re.match(r"\d+ [-–—] ", words) or (
        re.match(r"\d+ ?(?:[-–]|to |and )", words) and _ends(_IS_NUMBERED, before)
    ):
        return True
    if re.fullmatch("sun|SAT|SUN", words) or (
        words in ("sat", "wed") and _ends(r"\b(?:s?he|they|newly)$", before)
    ):
        return True
    is_set_off = not before[-1].isalnum() or re.match("due |by ", words)
    return _ends(_OPENS_A_CLAUSE, before) and not is_set_off


def _ends(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))
