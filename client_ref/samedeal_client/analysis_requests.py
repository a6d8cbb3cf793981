"""The part of `Client` that is about learning from a finished run."""

import asyncio
from collections.abc import Callable

from samedeal_protocol import messages
from samedeal_protocol.messages import Analysis, AnalysisProgress, Message

from .errors import checked
from .link import Link
from .lobby import Lobby, once_started
from .race import Race, race_id
from .watching import WatchedRace

OnProgress = Callable[[AnalysisProgress], object]


class AnalysisRequests:
    _link: Link
    _lobby: Lobby
    _awaited_analyses: list[tuple[messages.GetAnalysis, OnProgress]]

    @property
    def player(self) -> messages.Player:
        raise NotImplementedError

    async def analysis(
        self,
        race: Race | WatchedRace | str,
        player: str | None = None,
        *,
        on_progress: OnProgress | None = None,
    ) -> Analysis:
        """Where the win went, in the run of the player with this id or in your own.

        It may take a while, and `on_progress` is told how far it has got. Other calls go on.
        """
        request = checked(messages.GetAnalysis, race=race_id(race), player=player or self.player.id)
        awaited = (request, on_progress or (lambda _: None))
        self._awaited_analyses.append(awaited)
        try:
            return await self._link.ask(request, Analysis, slow=True)
        finally:
            self._awaited_analyses.remove(awaited)

    async def practice_from(
        self,
        race: Race | WatchedRace | str,
        player: str | None = None,
        seq: int = 0,
        *,
        line_moves: int | None = None,
    ) -> Race:
        """Practise from after `seq` moves of a finished run: that player's, or your own.

        With an analysis's `winnable_until` for `seq`, `line_moves` goes on along its `line`.
        """
        request = checked(
            messages.PracticeFrom,
            race=race_id(race),
            player=player or self.player.id,
            seq=seq,
            line_moves=line_moves,
        )
        return await once_started(await self._lobby.start(request), wait=True)

    def _apply_to_analyses(self, message: Message) -> None:
        if isinstance(message, AnalysisProgress):
            for request, on_progress in self._awaited_analyses:
                if (request.race, request.player) == (message.race, message.player):
                    # Apart from the reading of the socket, which the caller's error mustn't end.
                    asyncio.get_running_loop().call_soon(on_progress, message)
