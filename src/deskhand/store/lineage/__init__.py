"""The lineage that the journal keeps beside each change to a prose field. docs/lineage.md has the design.

An entry's `lineage` has, for each such field:

    pieces  where each character of the new text comes from; left out if all of it is new
    given   set if the entry takes the place of an erased past: its `pieces` are then the only record of it
    ids     at a checkpoint, the ids of the whole text
    from    the entries that cut what this one pasted, each as change, position and record
    to      the entries that pasted what this one cut
    saved   if the text came late, from a file: when that was saved, and up to which change it had been seen
    lent    the earlier entries that proved to have copied this late one's words
    doubted the late entries that may have had this one's words first
"""
