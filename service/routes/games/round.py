"""The open round, step by step: the grabber, corrections, answers and the score."""

from fastapi import APIRouter, Response

from sockcheck.game import moves
from sockcheck.game.round.spread import new_id, typed_pair, typed_spread
from sockcheck.service.games.bodies import (
    ClusterOwner,
    ClusterOwners,
    ClusterPart,
    CountChange,
    GrabberChoice,
    LateGrabber,
    NewPair,
    PairRuling,
    TypedCount,
)
from sockcheck.service.games.documents import GameDocument
from sockcheck.service.http.problems import problems
from sockcheck.service.routes.games.changes import ClusterId, Moving, PairId, PlayerIndex, name_at

router = APIRouter(prefix="/games/{game_id}/round", tags=["round"], responses=problems(404, 409))


@router.put("/grabber", response_model=GameDocument)
def name_grabber(body: GrabberChoice, move: Moving) -> Response:
    """Says, or corrects, who grabbed the monster."""
    return move(lambda game: moves.grab(game, body.grabber))


@router.put("/players/{index}/count", response_model=GameDocument)
def type_count(index: PlayerIndex, body: TypedCount, move: Moving) -> Response:
    """Replaces a player's pairs with a count that people made."""
    return move(lambda game: moves.lay(game, {name_at(game, index): typed_spread(body.count())}))


@router.patch("/players/{index}/count", response_model=GameDocument)
def correct_count(index: PlayerIndex, body: CountChange, move: Moving) -> Response:
    """Sets how many of a player's pairs match, or are odd, and keeps those of their photo that it can."""
    return move(lambda game: moves.set_count(game, name_at(game, index), body.correct, body.odd))


@router.post("/players/{index}/pairs", response_model=GameDocument)
def add_pair(index: PlayerIndex, body: NewPair, move: Moving) -> Response:
    """Adds a pair that the camera missed."""
    return move(lambda game: moves.add_pair(game, name_at(game, index), typed_pair(body.match)))


@router.post("/players/{index}/confirm", response_model=GameDocument)
def confirm_count(index: PlayerIndex, move: Moving) -> Response:
    """Answers a question about a player's whole count with yes: it is right as it stands."""
    return move(lambda game: moves.confirm_count(game, name_at(game, index)))


@router.put("/pairs/{pair_id}", response_model=GameDocument)
def rule_pair(pair_id: PairId, body: PairRuling, move: Moving) -> Response:
    """Overrules a pair, or answers the question about a pair or single."""
    return move(lambda game: moves.rule_pair(game, pair_id, body.ruling))


@router.delete("/pairs/{pair_id}", response_model=GameDocument)
def remove_pair(pair_id: PairId, move: Moving) -> Response:
    """Takes a pair or single out of the count."""
    return move(lambda game: moves.remove_pair(game, pair_id))


@router.put("/clusters/{cluster_id}", response_model=GameDocument)
def give_cluster(cluster_id: ClusterId, body: ClusterOwner, move: Moving) -> Response:
    """Says whose a cluster in the photo of the table is. It joins their other clusters."""
    return move(lambda game: moves.give_clusters(game, {cluster_id: body.player}))


@router.post("/clusters/{cluster_id}/split", response_model=GameDocument)
def split_cluster(cluster_id: ClusterId, body: ClusterPart, move: Moving) -> Response:
    """Makes some of a cluster's pairs into a new one, which is nobody's yet."""
    return move(lambda game: moves.split_cluster(game, cluster_id, body.pairs, new_id()))


@router.post("/clusters/score", response_model=GameDocument)
def score_clusters(body: ClusterOwners, move: Moving) -> Response:
    """Says whose the remaining clusters are and scores or holds the round, as one move."""
    return move(lambda game: moves.score_clusters(game, body.players))


@router.post("/score", response_model=GameDocument)
def score_round(move: Moving, body: LateGrabber | None = None) -> Response:
    """Scores the round, naming the grabber first if the body does.

    If there are questions the round is `held`, and the move that answers the last one scores it.
    """
    if body is None or "grabber" not in body.model_fields_set:
        return move(moves.score)
    return move(lambda game: moves.end_round(game, body.grabber, {}))


@router.delete("", response_model=GameDocument)
def clear_round(move: Moving) -> Response:
    """Starts the open round afresh."""
    return move(moves.clear_round)
