"""Shortcuts on any keyboard layout.

A terminal reports a key's character and not its place, so each layout's letters are listed by
place. A layout of Latin letters keeps them: its player presses the key that shows the letter.
"""

import unicodedata

_PLACES = "qwertyuiopasdfghjklzxcvbnm"
# A space stands for a key that gives ordinary punctuation, or several characters.
_LAYOUTS = {
    "Russian": "йцукенгшщзфывапролдячсмить",
    "Ukrainian": "йцукенгшщзфівапролдячсмить",
    "Greek": " ςερτυθιοπασδφγηξκλζχψωβνμ",
    "Hebrew": "  קראטוןםפשדגכעיחלךזסבהנמצ",
    "Arabic": "ضصثقفغعهخحشسيبلاتنمئءؤر ىة",
    "Persian": "ضصثقفغعهخحشسیبلاتنمظطزرذدپ",
    "Korean": "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",
    "Thai": "ๆไำพะัีรนยฟหกดเ้่าสผปแอิืท",
}
_KEYS = {
    letter: place
    for letters in _LAYOUTS.values()
    for letter, place in zip(letters, _PLACES, strict=True)
    if letter != " "
}
# The digits of a French keyboard need Shift, and give these without it.
_KEYS |= dict(zip("&é\"'(-è_çà", "1234567890", strict=True))
_KEYS |= dict.fromkeys("؟？", "question_mark") | {"\u3000": "space"}


def shortcut(key: str, character: str | None) -> str:
    """Textual's name for the key that was pressed, as it is on an English keyboard."""
    if not character or not (character.isprintable() or character in _KEYS):
        return key
    if known := _KEYS.get(character.lower()):
        return known
    if character.isdecimal():
        return str(int(character))
    letter = unicodedata.normalize("NFKC", character).lower()
    return letter if letter.isascii() and letter.isalpha() else key
