"""Prints rustdoc's JSON of the `dragnet` library, with all that it re-exports made its own.

cargo-semver-checks does not follow a re-export into another crate, and nearly every item is one.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = Any
LIBRARY = "dragnet"
# Where an item lists those that it is made of.
PART_LISTS = {"items", "fields", "variants", "impls", "implementations", "tuple"}


def renumbered(value: Json, number: Callable[[int, bool], int], key: str = "") -> Json:
    """A copy with each ID replaced. `number` is also told whether the ID is of a part."""
    if isinstance(value, dict):
        return {name: renumbered(inner, number, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [renumbered(inner, number, key) for inner in value]
    if isinstance(value, int) and (key == "id" or key in PART_LISTS):
        return number(value, key != "id")
    return value


class Inliner:
    """Copies the library's items, and their parts, out of whichever crate defines them."""

    def __init__(self, crates: dict[str, Json]) -> None:
        self.crates = crates
        self.definitions = {
            (summary["kind"], *summary["path"]): (name, int(old))
            for name, crate in crates.items()
            for old, summary in crate["paths"].items()
            if summary["crate_id"] == 0
        }
        self.numbers: dict[tuple[str, int], int] = {}
        self.index: dict[str, Json] = {}
        self.paths: dict[str, Json] = {}

    def number(self, crate: str, old: int, is_wanted: bool) -> int:
        """The item's new ID. One that is wanted is copied too."""
        summary = self.crates[crate]["paths"].get(str(old))
        if summary:
            crate, old = self.definitions.setdefault(
                (summary["kind"], *summary["path"]), (crate, old)
            )
        new = self.numbers.setdefault((crate, old), len(self.numbers))
        if summary:
            is_ours = summary["path"][0] in self.crates
            self.paths[str(new)] = summary | {"crate_id": 0 if is_ours else 1}
        item = self.crates[crate]["index"].get(str(old))
        if is_wanted and item and str(new) not in self.index:
            self.index[str(new)] = {}
            self.index[str(new)] = self.copy(crate, item)
        return new

    def copy(self, crate: str, item: Json) -> Json:
        index = self.crates[crate]["index"]
        # Blanket impls follow from the others, and would be most of the file.
        for inner in item["inner"].values():
            if isinstance(inner, dict) and "impls" in inner:
                inner["impls"] = [
                    old
                    for old in inner["impls"]
                    if not index[str(old)]["inner"]["impl"]["blanket_impl"]
                ]
        is_export = "use" in item["inner"]
        return renumbered(
            item | {"docs": None, "links": {}, "span": None, "crate_id": 0},
            lambda old, is_part: self.number(crate, old, is_part or is_export),
        )


def main(folder: Path) -> None:
    crates = {
        path.stem: json.loads(path.read_text(encoding="utf-8"))
        for path in sorted(folder.glob(f"{LIBRARY}*.json"))
    }
    inliner, library = Inliner(crates), crates[LIBRARY]
    root = inliner.number(LIBRARY, library["root"], True)
    # The checker looks the standard traits up by their paths, whether or not they are used.
    for old, summary in library["paths"].items():
        if summary["kind"] == "trait" and summary["path"][0] == "core":
            inliner.number(LIBRARY, int(old), False)
    others = {"1": {"name": "others", "html_root_url": None, "path": ""}}
    whole = {"root": root, "index": inliner.index, "paths": inliner.paths}
    json.dump(library | whole | {"external_crates": others}, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
