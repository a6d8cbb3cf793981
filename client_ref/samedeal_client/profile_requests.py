"""The part of `Client` that is about profiles, and following players."""

from samedeal_protocol import messages, pasted
from samedeal_protocol.messages import Player

from .errors import checked
from .link import Link


class ProfileRequests:
    _link: Link

    async def profile(
        self,
        player: Player | str | None = None,
        *,
        offset: int | None = None,
        limit: int | None = None,
        game: str | None = None,
    ) -> messages.Profile:
        """A player's ratings, totals and races, or your own. `game` adds that game's `trend`."""
        whose = None if player is None else _id(player)
        request = checked(messages.GetProfile, player=whose, offset=offset, limit=limit, game=game)
        return await self._link.ask(request, messages.Profile)

    async def follow(self, player: Player | str) -> list[Player]:
        """Follow a player, to see the boards among those you follow. Gives them all."""
        request = checked(messages.Follow, player=_id(player))
        return (await self._link.ask(request, messages.Followed)).players

    async def unfollow(self, player: Player | str) -> list[Player]:
        """Stop following a player. Gives those whom you still follow."""
        request = checked(messages.Unfollow, player=_id(player))
        return (await self._link.ask(request, messages.Followed)).players

    async def followed(self) -> list[Player]:
        """The players whom you follow, by name."""
        return (await self._link.ask(messages.ListFollowed(), messages.Followed)).players


def _id(player: Player | str) -> str:
    if isinstance(player, Player):
        return player.id
    return pasted.player_id(player) if isinstance(player, str) else player
