"""A client of each frozen version can meet a game that it doesn't know."""

from jsonschema_rs import Draft202012Validator

from tests.rig.races import FIRST_GAMES, in_room, winnable

from .frozen import each_version, read


@each_version
async def test_a_later_game_is_played_in_frames_that_it_can_read(version, shared_server, join):
    definitions = read(version / "schema.json")["$defs"]
    validator = Draft202012Validator({"$ref": "#/$defs/ServerMessage", "$defs": definitions})
    ada, bo, watcher = [await join(shared_server) for _ in range(3)]
    seed, line = winnable("spider_1")
    await in_room(ada, bo, game="spider_1", seed=seed, open_table=True)
    await watcher.do("watch", race=ada.race)
    # Such a client takes every score to be 1 until it is told otherwise.
    await ada.expect("progress", player=bo.id, score=0)
    await ada.play(line[:20])
    await watcher.expect("watch_board", player=ada.id, seq=20)
    await bo.stop()
    await ada.stop()
    await ada.result()
    await ada.do("get_replay", race=ada.race)
    await bo.begin("race_house", game="klondike", level="easy")
    assert (await watcher.do("list_races", game="klondike"))["races"]
    await bo.stop()

    # It looks up its own games in a profile, by id or by place.
    profile = await ada.do("get_profile")
    assert profile["races"][0]["game"] == "spider_1"
    for rows in profile["ratings"], profile["streaks"]:
        assert tuple(row["game"] for row in rows[:2]) == FIRST_GAMES

    known = {
        each.get("properties", {}).get("type", {}).get("const") for each in definitions.values()
    }
    frames = [f for client in (ada, bo, watcher) for f in client.frames if f["type"] in known]
    assert {"room", "board", "moved", "watch_board", "replay"} <= {f["type"] for f in frames}
    for frame in frames:
        validator.validate(frame)
