"""Learning socks, forgetting them, and checking the box. The models are imported only when needed."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from sockcheck.service.context import TheService
from sockcheck.service.http.problems import Problem, problems
from sockcheck.service.http.responses import PngResponse
from sockcheck.service.http.uploads import PHOTO_BODY, Upload, with_upload
from sockcheck.service.known.documents import (
    Answer,
    BoxDocument,
    KnownDocument,
    KnownQuestion,
    KnownSockDocument,
    Ruling,
)
from sockcheck.service.known.drawer import Drawer
from sockcheck.vision.intake import load

if TYPE_CHECKING:
    from sockcheck.vision.known.socks import KnownSock

router = APIRouter(prefix="/known", tags=["known socks"], responses=problems(409))


@router.get("")
def get_known(service: TheService) -> KnownDocument:
    """All that has been learnt."""
    return _document(service.drawer)


@router.post("", responses=problems(415), openapi_extra=PHOTO_BODY)
async def learn(request: Request, service: TheService) -> KnownDocument:
    """Learns the pairs of a photo as they are laid. Those in doubt wait in `questions`."""

    def learnt(upload: Upload) -> KnownDocument:
        from sockcheck.storage.known import weighed_by
        from sockcheck.vision.learn import lesson_from

        photo = upload.photo()
        with service.drawer.changing() as known:
            lesson = lesson_from(photo, tuple(known))
            known += lesson.socks
        service.drawer.weighed = weighed_by(lesson, known)
        service.drawer.questions = {question.socks[0].id: question for question in lesson.questions}
        service.drawer.unusable = tuple(sock for pair in lesson.unusable.values() for sock in pair)
        unused = {
            "familiar": len(lesson.familiar),
            "unusable": _socks(service.drawer.unusable),
            "warnings": [one for one in lesson.report.warnings if one.code != "grouping"],
        }
        return _document(service.drawer, lesson.socks).model_copy(update=unused)

    return await with_upload(request, service.queue.aside, learnt)


@router.put("/questions/{question_id}", responses=problems(404))
def answer(question_id: str, body: Answer, service: TheService) -> KnownDocument:
    """Answers a question on the last photo."""
    from sockcheck.storage.known import still_new

    if (question := service.drawer.questions.get(question_id)) is None:
        raise Problem(404, "question_gone", "That question has been answered, or a newer photo was learnt.")
    with service.drawer.changing() as known:
        socks = still_new(question.answered(body.yes), known, service.drawer.weighed)
        known += socks
    service.drawer.questions.pop(question_id, None)
    return _document(service.drawer, socks)


@router.post("/rulings", responses=problems(404))
async def remember_ruling(body: Ruling, service: TheService) -> KnownDocument:
    """Learns two socks from a game's photo. Forgetting those `added` takes that back."""
    snapshot = service.album.get(body.game, body.photo)
    boxes = [sock.box for sock in snapshot.report.socks if sock.id in body.socks] if snapshot else []
    if snapshot is None or len(boxes) != 2:
        raise Problem(404, "photo_gone", "Those socks are in no photo that is still in memory.")

    def remembered() -> KnownDocument:
        from sockcheck.vision.learn import ruling_on

        photo = load(snapshot.original or snapshot.jpeg)
        with service.drawer.changing() as known:
            socks = ruling_on(photo, boxes, body.match, tuple(known))
            known += socks
        return _document(service.drawer, socks)

    with service.queue.aside.place():
        return await service.queue.aside.run(remembered)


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
    """The known socks that a photo of everything does not show."""

    def checked(upload: Upload) -> BoxDocument:
        from sockcheck.vision.box import missing_from

        check = missing_from(upload.photo(), service.drawer.read())
        return BoxDocument(
            missing=_socks(check.missing),
            strangers=check.strangers,
            warnings=list(check.warnings),
            elsewhere=check.elsewhere,
        )

    return await with_upload(request, service.queue.aside, checked)


@router.get("/socks/{sock_id}.png", response_class=PngResponse, responses=problems(404))
def get_cut_out(sock_id: str, service: TheService) -> Response:
    """A sock that is known, in question, or was just found unusable."""
    asked = (sock for question in service.drawer.questions.values() for sock in question.socks)
    for sock in (*service.drawer.known, *asked, *service.drawer.unusable):
        if sock.id == sock_id:
            return PngResponse(sock.png)
    raise Problem(404, "not_found", "No such sock is known.")


def _socks(socks: Iterable["KnownSock"]) -> list[KnownSockDocument]:
    return [
        KnownSockDocument(id=one.id, pair=one.pair, picture=f"/known/socks/{one.id}.png") for one in socks
    ]


def _document(drawer: Drawer, added: Collection["KnownSock"] = ()) -> KnownDocument:
    known, questions = drawer.read(), []
    for name, question in list(drawer.questions.items()):
        like = [sock for sock in known if sock.pair == question.like][:2]
        questions.append(KnownQuestion(id=name, kind=question.kind, socks=_socks([*like, *question.socks])))
    return KnownDocument(socks=_socks(known), questions=questions, added=[sock.id for sock in added])
