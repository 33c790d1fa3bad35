"""Learning socks, forgetting them, and checking the box. The models are imported only when needed."""

from collections.abc import Collection
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from sockcheck.service.context import TheService
from sockcheck.service.http.problems import Problem, problems
from sockcheck.service.http.responses import PngResponse
from sockcheck.service.http.uploads import PHOTO_BODY, Upload, with_upload
from sockcheck.service.known import documents
from sockcheck.service.known.documents import Answer, BoxDocument, KnownDocument, Name, Naming, Ruling
from sockcheck.service.known.drawer import Drawer

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import KnownSock

router = APIRouter(prefix="/known", tags=["known socks"], responses=problems(409))


@router.get("")
def get_known(service: TheService) -> KnownDocument:
    """All that has been learnt."""
    return _document(service.drawer)


@router.post("", responses=problems(415), openapi_extra=PHOTO_BODY)
async def learn(request: Request, service: TheService, box: Name = "") -> KnownDocument:
    """Learns the pairs of a photo as they are laid. Those in doubt wait in `questions`.

    New pairs go into the `box` of that name, which is begun if need be. By default they go into the box that
    most of the photo's socks are in. Failing that, 12 socks or more begin a box, and fewer join the last one.
    """

    def learnt(upload: Upload) -> KnownDocument:
        from sockcheck.vision.learn import lesson_from

        photo = upload.photo()
        with service.drawer.changing() as known:
            lesson = lesson_from(photo, tuple(known), box)
            known += lesson.socks
        service.drawer.lesson = lesson
        document = _document(service.drawer, lesson.socks)
        document.familiar = lesson.familiar
        document.unusable = documents.of_socks(sock for at in lesson.unusable for sock in lesson.laid[at])
        document.warnings = [one for one in lesson.report.warnings if one.code != "grouping"]
        return document

    return await with_upload(request, service.queue.aside, learnt)


@router.put("/questions/{question_id}", responses=problems(404))
def answer(question_id: str, body: Answer, service: TheService) -> KnownDocument:
    """Answers a question on the last photo that was learnt, or on the last check of a box."""
    drawer = service.drawer
    question = next((one for one in drawer.questions if one.id == question_id), None)
    if question is None:
        raise Problem(404, "question_gone", "That question has been answered, or a newer photo was sent.")
    with drawer.changing() as known:
        known += (socks := question.taught(body.yes, known))
    check = None
    if drawer.check and question in drawer.check.questions:
        drawer.check = drawer.check.answered(question, body.yes)
        check = documents.of_check(drawer.check)
    elif drawer.lesson:
        drawer.lesson = drawer.lesson.answered(question, body.yes)
    return _document(drawer, socks).model_copy(update={"check": check})


@router.post("/rulings", responses=problems(404))
def remember_ruling(body: Ruling, service: TheService) -> KnownDocument:
    """Learns two socks from a game's photo, as they were judged. Forgetting those `added` takes that back."""
    snapshot = service.album.get(body.game, body.photo)
    ruled = [sock for at, sock in enumerate(snapshot.socks if snapshot else ()) if at in body.socks]
    if len(ruled) != 2:
        raise Problem(404, "photo_gone", "Those socks are in no photo that is still in memory.")
    from sockcheck.vision.learn import ruling_on

    with service.drawer.changing() as known:
        known += (socks := ruling_on(ruled[0], ruled[1], body.match, tuple(known)))
    return _document(service.drawer, socks)


@router.put("/pairs/{pair_id}", responses=problems(404))
def name_pair(pair_id: str, body: Naming, service: TheService) -> KnownDocument:
    """Gives a pair a name, such as "Green dinosaurs". An empty one takes its name away."""
    from sockcheck.vision.known.socks import by_pair, renamed

    with service.drawer.changing() as known:
        if pair_id not in by_pair(known):
            raise Problem(404, "not_found", "No such pair is known.")
        known[:] = renamed(known, pair_id, body.name)
    return _document(service.drawer)


async def _without_a_body(request: Request) -> None:
    """Ids in a body would be overlooked, and with no ids everything is forgotten."""
    if (await request.body()).strip() not in (b"", b"{}"):
        raise Problem(422, "invalid", "This takes no body. Name the socks in the address, as ?id=ID.")


@router.delete("", dependencies=[Depends(_without_a_body)])
def forget(
    service: TheService,
    ids: Annotated[
        list[str] | None, Query(alias="id", description="Of pairs or socks; by default all.")
    ] = None,
) -> KnownDocument:
    """Forgets pairs, single socks, or everything."""
    with service.drawer.changing() as known:
        known[:] = [] if ids is None else [one for one in known if not {one.id, one.pair} & {*ids}]
    return _document(service.drawer)


@router.post("/missing", responses=problems(415), openapi_extra=PHOTO_BODY)
async def check_box(request: Request, service: TheService) -> BoxDocument:
    """The known socks that a photo of everything does not show. A box is complete if nothing is `missing`
    and there are no `warnings`. Each box of which the photo shows more than a fifth is checked."""

    def checked(upload: Upload) -> BoxDocument:
        from sockcheck.vision.box import check_box

        service.drawer.check = check_box(upload.photo(), service.drawer.read().socks)
        return documents.of_check(service.drawer.check)

    return await with_upload(request, service.queue.aside, checked)


@router.get("/socks/{sock_id}.png", response_class=PngResponse, responses=problems(404))
def get_cut_out(sock_id: str, service: TheService) -> Response:
    """A sock that is known, in question, or was just found unusable."""
    drawer = service.drawer
    laid = drawer.lesson.laid if drawer.lesson else ()
    for sock in chain(drawer.known, *laid, *((*one.like, *one.socks) for one in drawer.questions)):
        if sock.id == sock_id:
            return PngResponse(sock.png)
    raise Problem(404, "not_found", "No such sock is known.")


def _document(drawer: Drawer, added: Collection["KnownSock"] = ()) -> KnownDocument:
    from sockcheck.vision.known.file import label_of

    known, damaged = drawer.read()
    return KnownDocument(
        socks=documents.of_socks(known),
        questions=documents.of_questions(drawer.lesson.questions if drawer.lesson else ()),
        added=[sock.id for sock in added],
        damaged=[*map(label_of, damaged)],
    )
