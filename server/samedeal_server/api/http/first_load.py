"""What makes a first visit quick, worked out from the client's files, which have no build step.

A browser finds a module's imports only once it has the module, a round trip later. So the document
names every module that its page needs, and has one stylesheet in place of many.
"""

import posixpath
import re
from collections.abc import Mapping

STYLESHEET = "/css/all.css"
_MAIN = "/main.js"

_STYLESHEETS = re.compile(r'(?:\s*<link rel="stylesheet" href="[^"]+">)+')
_IMPORT = re.compile(r'^(?:import|export)\b[^;()]*?"(\.[^"]+\.js)";', re.MULTILINE)
# A line of PAGES in main.js: the page's name and its module.
_PAGE = re.compile(r'^  "?([\w-]*)"?: \(\) =>\s+import\("\.(/[^"]+)"\)', re.MULTILINE)


class FirstLoad:
    def __init__(self, sources: Mapping[str, bytes], folder: str) -> None:
        """`sources` are the files by their paths, and `folder` is where pages are to fetch them."""
        self._sources, self._folder = sources, folder
        self._index = self._text("/index.html")
        self._pages = dict(_PAGE.findall(self._text(_MAIN)))

    def stylesheet(self) -> bytes:
        links = "".join(_STYLESHEETS.findall(self._index))
        return b"".join(self._sources[f"/{name}"] for name in re.findall(r'href="(.+?)"', links))

    def document(self, page: str) -> bytes:
        """index.html for a visit that starts at the page of this name."""
        modules = self._needed_by(_MAIN, self._pages.get(page, _MAIN))
        links = [f'<link rel="stylesheet" href="{self._folder}{STYLESHEET}">']
        links += [f'<link rel="modulepreload" href="{self._folder}{path}">' for path in modules]
        text = _STYLESHEETS.sub(lambda _: "".join(f"\n    {link}" for link in links), self._index)
        return text.replace('src="main.js"', f'src="{self._folder}{_MAIN}"').encode()

    def _needed_by(self, *paths: str) -> list[str]:
        """These modules and all that they import at once, the largest first."""
        found, waiting = set(), list(paths)
        while waiting:
            if (path := waiting.pop()) not in found and path in self._sources:
                found.add(path)
                folder = posixpath.dirname(path)
                names = _IMPORT.findall(self._text(path))
                waiting += [posixpath.normpath(posixpath.join(folder, name)) for name in names]
        return sorted(found, key=lambda path: (-len(self._sources[path]), path))

    def _text(self, path: str) -> str:
        return self._sources.get(path, b"").decode()
