"""Turns a saved game into its documents. Each takes the fields that it declares, and ignores the rest."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sockcheck.game.round.geometry import box_around, outline_round
from sockcheck.game.round.overview import Cluster, Overview
from sockcheck.game.round.questions import Question
from sockcheck.game.round.spread import NOTHING, Laid, Spread
from sockcheck.game.rules.scoring import Count
from sockcheck.game.sentences import question_sentence, round_sentence
from sockcheck.game.state import Game, ScoredRound
from sockcheck.service.games import documents
from sockcheck.service.games.album import Album
from sockcheck.service.games.saved import Saved


def render_summary(saved: Saved) -> documents.GameSummary:
    """The game's line in the listing."""
    return documents.GameSummary(**_heading(saved))


def render_game(saved: Saved, album: Album) -> documents.GameDocument:
    """The whole game. Photos are linked for as long as the album holds them."""
    game, parts = saved.game, _Parts(saved.id, saved.game, album)
    playing = game.phase == "playing"
    starters = list(game.starters) if playing else []
    return documents.GameDocument(
        **_heading(saved),
        one_sock_less=game.setup.one_sock_less,
        socks_out=game.socks_out,
        starter=starters[0] if len(starters) == 1 else None,
        starter_candidates=starters,
        open_round=parts.open_round() if playing else None,
        rounds=[parts.scored_round(number, scored) for number, scored in enumerate(game.rounds, 1)],
        decider=parts.decider() if len(game.finalists) > 1 else None,
        can_undo=game.before is not None,
        rematch=game.rematch,
        events=[event.kind for event in saved.events],
    )


def _heading(saved: Saved) -> dict[str, Any]:
    game = saved.game
    return {
        "id": saved.id,
        "phase": game.phase,
        "round": game.round,
        "winner": game.winner,
        "version": saved.version,
        "scoring": game.setup.scoring,
        "players": [
            dict(vars(player), index=index, pegs=game.pegs[player.name], seat=game.seats.get(player.name))
            for index, player in enumerate(game.setup.players)
        ],
        "created": datetime.fromtimestamp(saved.created, UTC),
        "changed": datetime.fromtimestamp(saved.changed, UTC),
    }


@dataclass(frozen=True)
class _Parts:
    game_id: str
    game: Game
    album: Album

    def open_round(self) -> documents.OpenRoundDocument:
        playing, setup, overview = self.game.open_round, self.game.setup, self.game.open_round.overview
        return documents.OpenRoundDocument(
            stage=playing.stage,
            grabber=playing.grabber,
            spreads=[self.spread(name, playing.spreads.get(name)) for name in setup.names],
            questions=[self.question(question) for question in self.game.questions],
            count_needed=self.game.count_needed,
            table=self.table(overview) if overview else None,
            clusters=[self.cluster(overview, each) for each in overview.clusters] if overview else [],
        )

    def question(self, question: Question) -> documents.QuestionDocument:
        photo = self.photo(self.game.open_round.spreads.get(question.player, NOTHING).photo)
        close_up = f"?pair={question.pair}" if question.pair else ""
        return documents.QuestionDocument(
            **vars(question),
            text=question_sentence(self.game, question),
            picture=f"{photo.image}/marked{close_up}" if photo else None,
        )

    def table(self, overview: Overview) -> documents.TableDocument:
        remarks = dict.fromkeys(remark for each in overview.clusters for remark in each.spread.remarks)
        width, height = overview.size
        return documents.TableDocument(
            width=width, height=height, photo=self.photo(overview.photo), warnings=list(remarks)
        )

    def cluster(self, overview: Overview, cluster: Cluster) -> documents.ClusterDocument:
        boxes = [overview.boxes[laid.id] for laid in cluster.spread.laid]
        return documents.ClusterDocument(
            **vars(cluster),
            pairs=cluster.pairs,
            box=box_around(boxes),
            outline=outline_round(boxes),
            proposed=self.game.proposed_owners.get(cluster.id),
            laid=[_laid(each) for each in cluster.spread.laid],
        )

    def scored_round(self, number: int, scored: ScoredRound) -> documents.ScoredRoundDocument:
        return documents.ScoredRoundDocument(
            round=number,
            grabber=scored.grabber,
            **vars(scored.outcome),
            sentence=round_sentence(self.game.setup, scored),
            spreads=[
                self.spread(name, scored.spreads.get(name), scored.counts.get(name))
                for name in self.game.setup.names
            ],
        )

    def decider(self) -> documents.DeciderDocument:
        waiting = self.game.unsure_try
        return documents.DeciderDocument(
            players=list(self.game.finalists),
            tries=[
                documents.TryDocument(
                    player=each.player,
                    verdict=each.verdict,
                    spread=self.spread(each.player, each.spread) if each.spread else None,
                )
                for each in self.game.tries
            ],
            waiting_for=waiting.player if waiting else None,
        )

    def spread(
        self, name: str, spread: Spread | None, count: Count | None = None
    ) -> documents.SpreadDocument:
        counted = spread is not None or count is not None
        spread = spread or NOTHING
        count = count or spread.count
        laid = [_laid(each) for each in spread.laid]
        return documents.SpreadDocument(
            player=name,
            source=spread.source if counted else None,
            **vars(count),
            pairs=[each for each in laid if each.verdict in ("match", "odd", "unsure")],
            singles=[each for each in laid if each.verdict in ("single", "stacked")],
            ignored=[each for each in laid if each.verdict == "ignored"],
            confirmed=spread.confirmed,
            photo=self.photo(spread.photo),
            warnings=list(spread.remarks),
        )

    def photo(self, photo_id: str | None) -> documents.PhotoLinks | None:
        if photo_id is None or self.album.get(self.game_id, photo_id) is None:
            return None
        path = f"/games/{self.game_id}/photos/{photo_id}"
        return documents.PhotoLinks(
            id=photo_id, image=path, report=f"{path}/report", bug_report=f"{path}/bug-report"
        )


def _laid(laid: Laid) -> documents.LaidDocument:
    fields: dict[str, Any] = vars(laid) | {"box": None if laid.socks else laid.box}
    return documents.LaidDocument(**fields, verdict=laid.verdict, differences=list(laid.flaws))
