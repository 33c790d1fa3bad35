"""Finds each player's cluster of pairs, and numbers the pairs as one would read them."""

from collections.abc import Sequence

import numpy as np

from sockcheck.vision.arrays import Array
from sockcheck.vision.find.scene import box_round, usual_length
from sockcheck.vision.layout.in_play import GROUP_GAP, InPlay
from sockcheck.vision.layout.pairing import Couple
from sockcheck.vision.layout.spacing import clusters, reading_order
from sockcheck.vision.report import Group


def in_groups(in_play: InPlay, couples: Sequence[Couple], between: Array) -> tuple[list[Couple], list[Group]]:
    """The couples, group by group, and the groups; with regions, one for each region.

    `between` holds the gaps between the socks.
    """
    if not couples:
        return [], []
    members, length = np.array(couples), usual_length(in_play.socks)
    centres = np.array([sock.centre for sock in in_play.socks])[members].mean(1)
    region = in_play.regions[members[:, 0]]
    near = between[members][:, :, members].min((1, 3)) < GROUP_GAP
    found = clusters((region[:, None] == region) & (near | (region >= 0)))
    ordered: list[Couple] = []
    groups = []
    for index in reading_order(np.array([centres[pairs].mean(0) for pairs in found]), length):
        pairs = found[index]
        outline = np.concatenate([in_play.socks[sock].outline for sock in members[pairs].ravel()])
        groups.append(Group(tuple(range(len(ordered), len(ordered) + len(pairs))), box_round(outline)))
        ordered += [couples[pairs[place]] for place in reading_order(centres[pairs], length)]
    return ordered, groups
