"""A sock's material goes by its own looks, and by the company that it is in."""

from dataclasses import replace

from sockcheck.vision.find.material import with_material
from tests.vision.outlines import sock_at


def chances(*odds):
    socks = [replace(sock_at(300 * at, 0), cloth_odds=own) for at, own in enumerate(odds)]
    return [sock.cloth for sock in with_material(socks)]


def test_a_sock_that_could_be_either_is_of_the_material_of_the_others():
    assert chances(0, 8, 8, 8)[0] > 0.7 and chances(0, -8, -8, -8)[0] < 0.3


def test_a_table_that_holds_both_materials_leaves_each_sock_its_own():
    assert [round(chance) for chance in chances(8, 8, -8, -8)] == [1, 1, 0, 0]
