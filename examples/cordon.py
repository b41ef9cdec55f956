"""A strategy in Python: chase a man who is in sight, and otherwise wait across his way.

dragnet sweep escape --seeds 0..20 --hq-command "python3 examples/cordon.py" --out cordon
"""

import json
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Point = tuple[float, float]
Line = dict[str, Any]

LEADS = {"sighting", "tip", "trail", "body", "distress", "assault", "gap", "alarm"}
PURSUERS = 2
IN_SIGHT_S = 20
SILENT_S = 120
# The cordon stands this far before his goal, with this much between two units.
CORDON_M = 250
GAP_M = 120
# An order to wait lapses, so it is given again this often. One that is not answered goes sooner.
RENEW_S = 90
REPEAT_S = 15


@dataclass
class Given:
    """The last order that a unit was given."""

    number: int
    t: float
    order: str
    at: Point


@dataclass
class Cordon:
    """All that this HQ knows."""

    half_size: Point
    objectives: list[Line]
    units: dict[str, Line] = field(default_factory=dict)
    lead: Line | None = None
    given: dict[str, Given] = field(default_factory=dict)
    orders: int = 0

    def hear(self, line: Line) -> None:
        """Take in one report."""
        if line["type"] == "status":
            self.units[line["from"]] = line
        elif line["type"] in LEADS or line.get("count", 0) > 0:
            self.lead = line
        if line["type"] == "alarm":
            self.objectives = [it for it in self.objectives if it["goal"] != line["goal"]]

    def plan(self, t: float) -> Iterator[Line]:
        """Give the orders that are due."""
        if self.lead is None:
            return
        seen: Point = tuple(self.lead["at"])
        free = sorted(self.available(t), key=lambda unit: math.dist(unit["at"], seen))
        is_in_sight = self.lead["type"] == "sighting" and t - self.lead["t"] <= IN_SIGHT_S
        for index, unit in enumerate(free):
            if is_in_sight and index < PURSUERS:
                yield from self.order(t, unit, "pursue", seen, "in_sight")
            elif unit.get("kit", {}).get("dog"):
                yield from self.order(t, unit, "track", seen, "scent")
            else:
                yield from self.order(t, unit, "ambush", self.post(seen, unit), "cut_off")

    def available(self, t: float) -> Iterator[Line]:
        """List the units that take orders, and have been heard from lately."""
        for unit in self.units.values():
            is_heard = unit["strength"] > 0 and t - unit["t"] <= SILENT_S
            if is_heard and "crew" not in unit and not unit.get("stays"):
                yield unit

    def post(self, seen: Point, unit: Line) -> Point:
        """Find a unit's place in the cordon before the likeliest objective."""
        if not self.objectives:
            return seen
        likeliest = min(self.objectives, key=lambda it: (it["stage"], math.dist(it["at"][0], seen)))
        x, z = likeliest["at"][0]
        place = list(self.units).index(unit["from"]) % 7 - 3
        angle = math.atan2(seen[1] - z, seen[0] - x) + place * GAP_M / CORDON_M
        half_x, half_z = self.half_size
        return (
            max(-half_x, min(half_x, x + CORDON_M * math.cos(angle))),
            max(-half_z, min(half_z, z + CORDON_M * math.sin(angle))),
        )

    def order(self, t: float, unit: Line, order: str, at: Point, why: str) -> Iterator[Line]:
        """Give an order, unless the unit is on much the same one. The radio may lose it."""
        last = self.given.get(unit["from"])
        if last and last.order == order and math.dist(last.at, at) < GAP_M:
            if t - last.t < (RENEW_S if unit["ack"] >= last.number else REPEAT_S):
                return
            at = last.at
        self.orders += 1
        self.given[unit["from"]] = Given(self.orders, t, order, at)
        line = {"type": "order", "id": self.orders, "to": unit["from"], "order": order}
        yield line | {"at": at, "why": why}


def say(*lines: Line) -> None:
    """Write some lines at once. Dragnet waits for them, so they must be flushed."""
    print(*map(json.dumps, lines), sep="\n", flush=True)


def main() -> None:
    """Answer Dragnet until its run ends."""
    lines: Iterator[Line] = map(json.loads, sys.stdin)
    begin = next(lines)
    hq = Cordon((begin["size"][0] / 2, begin["size"][1] / 2), begin["objectives"])
    say({"type": "ready", "version": 1})
    for line in lines:
        if line["type"] == "time":
            say(*hq.plan(line["t"]), {"type": "done", "t": line["t"]})
        else:
            hq.hear(line)


if __name__ == "__main__":
    main()
