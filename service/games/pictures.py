"""Turns a report into what the rules call a picture. The rules never see a doubt's code, only its meaning."""

from statistics import median

from sockcheck.game.round.geometry import area, centre, corners, distance
from sockcheck.game.round.picture import MOST_OWN_PAIRS, JudgedPicture
from sockcheck.game.round.spread import Flaw, Laid, Mistrust, Remark, Uncertainty, new_id, stack_at
from sockcheck.vision.doubt import CAUSES
from sockcheck.vision.report import Pair, Report


def picture_of(report: Report, token: tuple[float, float] | None = None) -> JudgedPicture:
    """`token` is where the monster token lies, in fractions of the picture. The pairs get new ids."""
    width, height = report.image.width, report.image.height
    return JudgedPicture(
        size=(width, height),
        socks={sock.id: sock.box for sock in report.socks},
        groups=tuple(tuple(_laid(report.pairs[pair]) for pair in group.pairs) for group in report.groups),
        singles=_singles(report),
        heaps=report.heaps,
        missed=_missed(report),
        mistrust=_mistrust(report),
        is_ungrouped=any(doubt.code == "grouping" for doubt in report.doubts),
        remarks={Remark(each.code, each.text): each.socks for each in report.warnings},
        token=None if token is None else complex(token[0] * width, token[1] * height),
    )


def _laid(pair: Pair) -> Laid:
    flaws = tuple(Flaw(it.where, it.what, it.text, it.colours, it.kind) for it in pair.differences)
    reason = Uncertainty(pair.reason.code, pair.reason.text, pair.reason.where) if pair.reason else None
    socks = tuple(map(int, pair.socks))
    return Laid(new_id(), pair.verdict, score=float(pair.score), flaws=flaws, socks=socks, reason=reason)


def _singles(report: Report) -> tuple[Laid, ...]:
    suspect = {sock for doubt in report.doubts if CAUSES[doubt.code].hides_socks for sock in doubt.socks}
    singles = [
        Laid(new_id(), "stacked" if it in suspect else "single", socks=(it,)) for it in report.unpaired
    ]
    # A stack whose top sock was found is among the unpaired already, and must not count twice.
    tops = [centre(report.socks[sock].box) for sock in report.unpaired if sock in suspect]
    unfound = [box for box in report.stacks if all(distance(top, corners(box)) for top in tops)]
    return *singles, *map(stack_at, unfound)


def _missed(report: Report) -> tuple[Laid, ...]:
    pair_area = 2 * median([area(sock.box) for sock in report.socks] or [1])
    places = [
        box
        for box in report.doubtful_places
        for _ in range(min(1 + int(area(box) / pair_area), MOST_OWN_PAIRS))
    ]
    unsure = {sock for pair in report.pairs if pair.verdict == "unsure" for sock in pair.socks}
    piled = unsure & {
        sock for doubt in report.doubts if CAUSES[doubt.code].may_be_two for sock in doubt.socks
    }
    # Like a single, such a sock can add a pair, but only the verdict on its own pair can spoil a grab.
    return *map(stack_at, places), *(Laid(new_id(), "single", box=report.socks[it].box) for it in piled)


def _mistrust(report: Report) -> Mistrust | None:
    causes = [CAUSES[doubt.code] for doubt in report.doubts if not doubt.socks and doubt.box is None]
    if any(cause.hides_socks and cause.everywhere for cause in causes):
        return "poor_photo"
    return "missed_pair" if any(cause.hides_socks for cause in causes) else None
