import cv2
import numpy as np
import pytest

from sockcheck.camera.capture import Frame
from sockcheck.camera.settle import STILL_SECONDS, Finding, Need, Settling, State
from training.video.tabletop import Tabletop
from training.video.webcam import Sensor

SIZE = (960, 540)
RATE = 10


@pytest.fixture(scope="module")
def table():
    table = Tabletop(1, 2, SIZE)
    for index in range(5):
        table.lay_pair(0, index, odd=False)
    return table.picture


def cells(part):
    mask = np.zeros((90, 160), bool)
    mask[part] = True
    return mask


EVERYWHERE, NOWHERE = cells(np.s_[:]), cells(np.s_[:0])


def watch(pictures, socks=None):
    """The machine, and its state at each picture after the first."""
    frames = (Frame(picture, number / RATE) for number, picture in enumerate(pictures))
    settling = Settling(next(frames))
    if socks is not None:
        settling.found(Finding(EVERYWHERE, cells(socks)))
    return settling, [settling.look(frame) for frame in frames]


def states_at(pictures, socks=None):
    return watch(pictures, socks)[1]


def with_arm(table, x, length=200):
    return cv2.rectangle(table.copy(), (round(x), 0), (round(x) + 40, length), (170, 190, 235), -1)


def lit(picture, gain, lift=0):
    return (picture * np.float32(gain) + np.float32(lift)).clip(0, 255).astype(np.uint8)


def noisy(picture, number):
    return lit(picture, 0.4, 14 * np.random.default_rng(number).standard_normal(picture.shape, np.float32))


ACROSS = np.linspace(0, 1, SIZE[0], dtype=np.float32)[:, None]
NOT_MOTION = {
    "exposure that jumps and clips": lambda table, n: lit(table, (0.7, 1.0, 1.45)[n % 3]),
    "a brightness offset": lambda table, n: lit(table, 1.0, 18 * (-1) ** n),
    "another tone curve": lambda table, n: lit((table / 255) ** (1 + 0.08 * (-1) ** n), 255),
    "white balance that hunts": lambda table, n: lit(table, 1 + np.array([0.15, 0, -0.15]) * (-1) ** n),
    "one lamp of two flickering": lambda table, n: lit(table, 1 + 0.2 * ACROSS * (n % 2)),
    "bands in a picture on its side": lambda table, n: lit(table, 1 + 0.06 * np.sin(ACROSS * 19 + n * 2)),
    "noise in poor light": noisy,
    "a trembling mount": lambda table, n: cv2.addWeighted(
        table, 1 - n % 2 / 2, np.roll(table, 1, axis=1), n % 2 / 2, 0
    ),
}


@pytest.mark.parametrize("fault", NOT_MOTION)
def test_light_and_noise_are_not_motion(table, fault):
    assert set(states_at(NOT_MOTION[fault](table, number) for number in range(12))[5:]) == {State.SETTLED}


def test_flicker_bands_drift_and_noise_at_twice_their_strength_are_not_motion(table):
    sensor = Sensor(np.random.default_rng(0), SIZE, harshness=2)
    assert set(states_at(sensor.see(table, number / RATE) for number in range(40))[5:]) == {State.SETTLED}


DOWN = np.linspace(0, 1, SIZE[1], dtype=np.float32)[:, None, None]
FLICKERS = {
    "deep bands": lambda n: 1 + 0.5 * np.sin(DOWN * 23 + n * 1.7),
    "a dimmer's sharp bands": lambda n: np.where(np.sin(DOWN * 31 + n * 1.1) > 0.3, 1.0, 0.4),
    "bands on their side": lambda n: 0.7 + 0.35 * np.sin(ACROSS * 24 + n * 2.3),
    "a failing tube": lambda n: np.array((0.1, 1.0, 2.0)[n % 3]),
    "one lamp of two going out": lambda n: 1 - 0.7 * ACROSS * (n % 2),
}


@pytest.mark.parametrize("flicker", FLICKERS)
def test_a_lamp_that_keeps_the_table_from_settling_is_named_until_it_stops(table, flicker):
    settling, states = watch(lit(table, FLICKERS[flicker](number).astype(np.float32)) for number in range(55))
    assert settling.flickering and sum(state.still for state in states) < 5
    for number in range(55, 80):
        settling.look(Frame(table, number / RATE))
    assert not settling.flickering


def test_neither_a_busy_arm_nor_a_shaking_camera_is_taken_for_a_lamp(table):
    assert not watch(with_arm(table, 100 + 37 * (n % 19), 520) for n in range(55))[0].flickering
    assert not watch(np.roll(table, n % 3 * 4, axis=1) for n in range(55))[0].flickering


def test_the_table_is_still_a_moment_after_the_last_motion_and_not_before(table):
    found = states_at([*(with_arm(table, 100 + 60 * number) for number in range(10)), *[table] * 10])
    gone = 9
    assert found.index(State.SETTLED) == gone + round(STILL_SECONDS * RATE)


@pytest.mark.parametrize("colour", [(200, 0, 0), (0, 0, 0), (128, 128, 128)])
def test_a_card_in_place_of_the_table_is_no_change_of_light(table, colour):
    assert not states_at([*[table] * 8, np.full_like(table, colour)])[-1].still


def test_a_slow_arm_is_motion(table):
    assert State.SETTLED not in states_at(with_arm(table, 100 + number * 1.2) for number in range(25))


def test_an_arm_is_seen_through_flicker(table):
    sensor = Sensor(np.random.default_rng(0), SIZE, harshness=2)
    assert State.SETTLED not in states_at(
        sensor.see(with_arm(table, 100 + 9 * n), n / RATE) for n in range(15)
    )


def test_an_arm_clear_of_the_socks_only_fidgets(table):
    settling, _ = watch((with_arm(table, 100 + 15 * (n % 2)) for n in range(10)), np.s_[70:])
    assert settling.state is State.FIDGETING
    assert settling.moving[10, 18] and not settling.moving[70:].any()


def test_an_arm_that_has_just_left_is_not_taken_for_one_that_fidgets(table):
    found = states_at([*(with_arm(table, 100 + 15 * (n % 2)) for n in range(15)), *[table] * 8])
    assert found[-8:] == [State.FIDGETING] * 3 + [State.MOVING] * 3 + [State.SETTLED] * 2


def test_an_arm_that_keeps_wandering_clear_of_the_socks_is_soon_only_a_fidget(table):
    found = states_at((with_arm(table, 100 + 25 * n, 120) for n in range(16)), np.s_[70:])
    assert set(found[-4:]) == {State.FIDGETING}


def test_an_arm_on_the_socks_holds_the_rest_up_for_a_while_only(table):
    found = states_at((with_arm(table, 100 + 15 * (n % 2), 520) for n in range(30)), np.s_[70:])
    assert set(found[:23]) == {State.MOVING} and set(found[25:]) == {State.RESTLESS}


def test_motion_beside_the_table_is_ignored(table):
    settling = Settling(Frame(table, 0))
    settling.found(Finding(cells(np.s_[:, 40:]), NOWHERE))
    states = [settling.look(Frame(with_arm(table, 20 + 15 * n), n / RATE)) for n in range(1, 9)]
    assert states[-1] is State.SETTLED


def test_a_table_is_news_once(table):
    settling, _ = watch([table] * 8)
    assert settling.need() is Need.COMPARING
    settling.examine()
    later = {(settling.look(Frame(table, seconds)), settling.need()) for seconds in range(1, 9)}
    assert later == {(State.IDLE, Need.NOTHING)}


def test_a_finding_with_covered_socks_is_held_for_a_while_and_let_out_once(table):
    settling, _ = watch([table] * 8)
    settling.examine()
    settling.found(Finding(EVERYWHERE, EVERYWHERE, free=cells(np.s_[70:])))
    steps = [(settling.look(Frame(table, seconds)), settling.release()) for seconds in range(1, 6)]
    assert steps == [*[(State.HOLDING, False)] * 3, (State.HOLDING, True), (State.IDLE, False)]


def test_what_creeps_too_slowly_to_be_motion_is_examined_in_the_end(table):
    settling, _ = watch([table] * 8)
    settling.examine()
    fading = (cv2.addWeighted(table, 1 - n / 40, with_arm(table, 100), n / 40, 0) for n in range(41))
    assert State.SETTLED in [settling.look(Frame(each, 1 + n / RATE)) for n, each in enumerate(fading)]


def test_the_picture_to_judge_has_half_the_noise_of_a_frame(table):
    settling, _ = watch(noisy(table, number) for number in range(8))
    one, mean = (np.std(picture - table * 0.4) for picture in (noisy(table, 0), settling.examine()))
    assert mean < 0.55 * one
