"""An example of each message about accounts."""

from typing import Any

_ADA = {"id": "7wh2zckbtwm9", "name": "Ada", "bot": False, "handle": "ada"}
_PASSWORD = {"password": "an example password"}
_NEW_PASSWORD = {"new_password": "another example password"}
_CODE = "K7PX3-MHC9A-W4TRE-NJ7YF"
_DEVICE = {"id": "5d41402abc4b", "name": "Firefox on Linux", "current": True}
_TIMES = {"signed_in_at": 1_798_100_000_000, "seen_at": 1_798_200_000_000}

ACCOUNT_EXAMPLES: dict[str, dict[str, Any]] = {
    "register": {"handle": "ada", **_PASSWORD},
    "sign_in": {"handle": "ada", **_PASSWORD, "device": _DEVICE["name"]},
    "change_password": _PASSWORD | _NEW_PASSWORD,
    "new_recovery_code": _PASSWORD,
    "check_recovery_code": {"code": _CODE},
    "recover": {"code": _CODE, **_NEW_PASSWORD},
    "list_devices": {},
    "sign_out": {"device": _DEVICE["id"]},
    "export_data": {},
    "delete_account": _PASSWORD,
    "account": {"player": _ADA, "recovery_code": _CODE},
    "signed_in": {"token": "an-example-token", "player": _ADA},
    "devices": {"devices": [_DEVICE | _TIMES]},
    "exported_data": {"data": {"player": _ADA}, "races": [], "replays": [], "next": "h0"},
    "account_deleted": {},
}
