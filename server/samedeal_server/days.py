"""UTC days, as dates and as counts since 1970."""

import datetime

DAY_MS = 86_400_000
_EPOCH = datetime.date(1970, 1, 1).toordinal()


def date_of(day: int) -> str:
    return datetime.date.fromordinal(_EPOCH + day).isoformat()


def day_of(date: str) -> int:
    return datetime.date.fromisoformat(date).toordinal() - _EPOCH
