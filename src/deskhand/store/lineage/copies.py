"""A copy has ids of its own, which name the original's. So undo leaves it alone, and it keeps its author."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from deskhand.store.lineage.late import could_have_copied, note_doubts
from deskhand.store.lineage.reading import Key, Version, flat, key_of
from deskhand.store.lineage.rows import Rows
from deskhand.text.lineage.document import Name, TrackedText
from deskhand.text.lineage.ids import IdRun, birth, copy_of, is_real
from deskhand.text.lineage.recognising import MIN_TELLING_BYTES, ids_by_links, recognise, with_ids
from deskhand.text.lineage.sentences import Sentence, key_in
from deskhand.text.lineage.tracing import Trace

_MAX_SOURCES = 8


def link_copies(rows: Rows, own: Version, trace: Trace, sources: Mapping[Sentence, Key]) -> None:
    """`sources` has, for some sentences that an entry wrote, the entry that first wrote each."""
    copying = _Copying(own, [*trace.added, *trace.changed])
    # A text that has lent whole sentences has likely lent those too that were touched up on the way.
    sizes: Counter[Name | None] = Counter()
    for each in sorted(copying.waiting.intersection(trace.added, sources)):  # Its order settles a tie.
        sizes[rows.name(sources[each], own.name)] += copying.size([each])
    lenders = [
        own.before if name == own.name else rows.text_as_of(own.entry, name)
        for name, size in sizes.most_common(_MAX_SOURCES)
        if name and size >= MIN_TELLING_BYTES
    ]
    for source in lenders:
        news = sorted(copying.waiting.intersection(trace.added))
        copying.take(source, source.layout.sentences(), news, verbatim=sources)
    # The rest are as they stood in an earlier version.
    by_source = defaultdict(list)
    for each in sorted(copying.waiting.intersection(sources)):
        by_source[sources[each]].append(each)
    for key, news in sorted(by_source.items()):
        name = rows.name(key, own.name)
        # However short, a sentence that this text once had and has lost is as it was.
        is_back = name == own.name and not any(
            own.after.text[each.start : each.end] in own.before.text for each in news
        )
        if (is_back or copying.size(news) >= MIN_TELLING_BYTES) and (then := rows.version(key, name)):
            keys = {key_in(own.after.text, each) for each in news}
            olds = (each for region in then.regions() for each in region.new)
            copying.take(then.after, [each for each in olds if key_in(then.after.text, each) in keys], news)
    # No text had these word for word after all, as when quotation marks were put around them.
    for source in lenders:
        if news := sorted(copying.waiting.intersection(trace.added, sources)):
            copying.take(source, source.layout.sentences(), news)
    if copies := [each for each in copying.copies if could_have_copied(rows.history, own, each[1].first)]:
        rows.update(own, {"pieces": flat(with_ids(own.pieces, copies, only_new=True))})
        note_doubts(rows, own)


class _Copying:
    def __init__(self, own: Version, written: Sequence[Sentence]) -> None:
        self._after = own.after
        self._born = birth(*key_of(own.entry))
        self.waiting = set(filter(self._has_new_words, written))
        self.copies: list[tuple[int, IdRun]] = []

    def size(self, sentences: Sequence[Sentence]) -> int:
        return sum(len(key_in(self._after.text, each).encode()) for each in sentences)

    def take(
        self,
        source: TrackedText,
        olds: Sequence[Sentence],
        news: Sequence[Sentence],
        verbatim: Collection[Sentence] = (),
    ) -> None:
        found = recognise(source.text, olds, self._after.text, news, verbatim)
        for at, (first, size) in ids_by_links(source.ids, found.links):
            if is_real(first):
                self.copies.append((at, IdRun(copy_of(first, self._born + at), size)))
        self.waiting.difference_update(found.new)

    def _has_new_words(self, sentence: Sentence) -> bool:
        at = sentence.start
        for first, size in self._after.ids.runs(sentence.start, sentence.end):
            if first == self._born + at and self._after.text[at : at + size].strip():
                return True
            at += size
        return False
