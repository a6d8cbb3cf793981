"""How the commands and the terminal show a player."""

import pytest
from rich.cells import cell_len

from samedeal_client.naming import player_label
from samedeal_protocol.messages import Player, clean_name

HOUSE = Player(id="house-hard", name="House (hard)", bot=True, ghost="house")
ADA = Player(id="7wh2zckbtwm9", name="ada", bot=False, handle="ada")


def guest(name, id="k4mq7wtz2ahd", **fields):
    return Player(**{"id": id, "name": clean_name(name), "bot": False} | fields)


@pytest.mark.parametrize(
    ("player", "whole", "short"),
    [
        (HOUSE, "House (hard) [house]", "House (hard)"),
        (ADA, "@ada", "@ada"),
        (guest("Ada Lovelace", handle="ada"), "Ada Lovelace [@ada]", "@ada"),
        (guest("House (hard)"), "House (hard) [guest K4MQ]", "House… #K4MQ"),
        (guest("Guest K4MQ"), "Guest K4MQ [guest]", "Guest #K4MQ"),
        (guest("Deep", bot=True), "Deep [bot K4MQ]", "De… bot#K4MQ"),
        (guest("deep", bot=True, handle="deep"), "deep [bot @deep]", "@deep bot"),
        (guest("Bo", id="ghost-k4mq7w", ghost="run"), "Bo [ghost K4MQ]", "Bo ghost#K4MQ"),
    ],
)
def test_each_kind_of_player_has_its_own_look(player, whole, short):
    assert (player_label(player), player_label(player, 12)) == (whole, short)


@pytest.mark.parametrize("width", [None, 11, 14, 18, 27])
def test_no_name_passes_for_another_player(width):
    for victim in HOUSE, ADA, guest("Bo", id="9xx2zckbtwm9"):
        shown = player_label(victim, width)
        for name in victim.name, shown, player_label(victim)[:24]:
            for fields in {}, {"bot": True}, {"handle": "mallory"}:
                assert player_label(guest(name, **fields), width) != shown


@pytest.mark.parametrize("name", ["👩\u200d🔧 Ada", "שרה", "می\u200cخواهم", "李" * 24])
def test_a_name_prints_as_it_reads_and_fits_its_column(name):
    assert player_label(guest(name)) == f"{name} [guest K4MQ]"
    short = player_label(guest(name), 14)
    assert cell_len(short) <= 14 and short.endswith("#K4MQ")
