"""Turns a saved game into its documents."""

from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel

from sockcheck.game.round.geometry import box_around, outline_round
from sockcheck.game.round.overview import Cluster, WholeTable
from sockcheck.game.round.questions import Question
from sockcheck.game.round.spread import NOTHING, Laid, Spread
from sockcheck.game.rules.scoring import Count
from sockcheck.game.sentences import question_sentence, round_sentence
from sockcheck.game.state import Game, OpenRound, ScoredRound
from sockcheck.service.games import documents
from sockcheck.service.games.album import Album
from sockcheck.service.games.saved import Saved

Document = TypeVar("Document", bound=BaseModel)


def filled(kind: type[Document], *sources: object, **fields: object) -> Document:
    """A document with these fields. Each other one is taken by name from the last source that has it."""
    found = {name: getattr(it, name) for it in sources for name in kind.model_fields if hasattr(it, name)}
    return kind.model_validate(found | fields)


def render_summary(saved: Saved) -> documents.GameSummary:
    """The game's line in the listing."""
    return filled(documents.GameSummary, saved, saved.game, saved.game.setup, players=_players(saved.game))


def render_game(saved: Saved, album: Album) -> documents.GameDocument:
    """The whole game. Photos are linked for as long as the album holds them."""
    game, parts = saved.game, _Parts(saved.id, saved.game, album)
    starters = game.starters if game.phase == "playing" else ()
    return filled(
        documents.GameDocument,
        saved,
        game,
        game.setup,
        players=_players(game),
        starter=starters[0] if len(starters) == 1 else None,
        starter_candidates=starters,
        open_round=parts.open_round(game.open_round) if game.phase == "playing" else None,
        rounds=[parts.scored_round(number, scored) for number, scored in enumerate(game.rounds, 1)],
        decider=parts.decider() if len(game.finalists) > 1 else None,
        can_undo=game.before is not None,
        events=[event.kind for event in saved.events],
    )


def _players(game: Game) -> list[documents.PlayerDocument]:
    return [
        filled(
            documents.PlayerDocument, it, index=index, pegs=game.pegs[it.name], seat=game.seats.get(it.name)
        )
        for index, it in enumerate(game.setup.players)
    ]


@dataclass(frozen=True)
class _Parts:
    game_id: str
    game: Game
    album: Album

    def open_round(self, playing: OpenRound) -> documents.OpenRoundDocument:
        overview = playing.overview
        return filled(
            documents.OpenRoundDocument,
            self.game,
            playing,
            spreads=[self.spread(name, playing.spreads.get(name)) for name in self.game.setup.names],
            questions=map(self.question, self.game.questions),
            table=overview and self.table(overview),
            clusters=[self.cluster(overview, each) for each in overview.clusters] if overview else [],
        )

    def question(self, question: Question) -> documents.QuestionDocument:
        photo = self.photo(self.game.open_round.spreads.get(question.player, NOTHING).photo)
        picture = photo and f"{photo.image}/marked" + (f"?pair={question.pair}" if question.pair else "")
        text = question_sentence(self.game, question)
        return filled(documents.QuestionDocument, question, text=text, picture=picture)

    def table(self, overview: WholeTable) -> documents.TableDocument:
        remarks = dict.fromkeys(remark for each in overview.clusters for remark in each.spread.remarks)
        (width, height), photo = overview.size, self.photo(overview.photo)
        return documents.TableDocument(width=width, height=height, photo=photo, warnings=list(remarks))

    def cluster(self, overview: WholeTable, cluster: Cluster) -> documents.ClusterDocument:
        boxes = [overview.boxes[laid.id] for laid in cluster.spread.laid]
        return filled(
            documents.ClusterDocument,
            cluster,
            box=box_around(boxes),
            outline=outline_round(boxes),
            proposed=self.game.proposed_owners.get(cluster.id),
            laid=map(_laid, cluster.spread.laid),
        )

    def scored_round(self, number: int, scored: ScoredRound) -> documents.ScoredRoundDocument:
        spreads = [
            self.spread(it, scored.spreads.get(it), scored.counts.get(it)) for it in self.game.setup.names
        ]
        sentence = round_sentence(self.game.setup, scored)
        return filled(
            documents.ScoredRoundDocument,
            scored,
            scored.outcome,
            round=number,
            sentence=sentence,
            spreads=spreads,
        )

    def decider(self) -> documents.DeciderDocument:
        game, waiting = self.game, self.game.unsure_try and self.game.unsure_try.player
        tries = [
            filled(documents.TryDocument, it, spread=it.spread and self.spread(it.player, it.spread))
            for it in game.tries
        ]
        return filled(documents.DeciderDocument, players=game.finalists, tries=tries, waiting_for=waiting)

    def spread(
        self, name: str, counted: Spread | None, count: Count | None = None
    ) -> documents.SpreadDocument:
        spread = counted or NOTHING
        return filled(
            documents.SpreadDocument,
            spread,
            count or spread.count,
            player=name,
            source=spread.source if counted or count else None,
            pairs=map(_laid, spread.pairs),
            singles=[_laid(each) for each in spread.laid if each.verdict in ("single", "stacked")],
            ignored=[_laid(each) for each in spread.laid if each.verdict == "ignored"],
            photo=self.photo(spread.photo),
            warnings=spread.remarks,
        )

    def photo(self, photo_id: str | None) -> documents.PhotoLinks | None:
        if photo_id is None or self.album.get(self.game_id, photo_id) is None:
            return None
        path = f"/games/{self.game_id}/photos/{photo_id}"
        return documents.PhotoLinks(
            id=photo_id, image=path, report=f"{path}/report", bug_report=f"{path}/bug-report"
        )


def _laid(laid: Laid) -> documents.LaidDocument:
    return filled(documents.LaidDocument, laid, differences=laid.flaws, box=None if laid.socks else laid.box)
