"""Networks of masses for benchmarks and tests.

usage: models.py symbolic|chain|mirror|undamped|grid SIZE
"""

import random
import sys
from dataclasses import dataclass

WALL = -1


@dataclass
class Link:
    """A spring and a damper side by side, between two masses or a mass and the wall."""

    first: int
    second: int
    stiffness: str
    damping: str


@dataclass
class Network:
    """The last mass is pushed and observed."""

    masses: list[str]
    links: list[Link]

    def text(self) -> str:
        def place(index: int) -> str:
            return "ground" if index == WALL else f"x{index + 1}"

        last = place(len(self.masses) - 1)
        lines = ["input f", f"output {last}", f"force f on {last}"]
        lines += [f"mass {m} at {place(i)}" for i, m in enumerate(self.masses)]
        for link in self.links:
            ends = f"from {place(link.first)} to {place(link.second)}"
            lines.append(f"spring {link.stiffness} {ends}")
            if link.damping != "0":
                lines.append(f"damper {link.damping} {ends}")
        return "\n".join(lines) + "\n"

    def matrix(self) -> list[list[str]]:
        """M s^2 + B s + K, as expressions."""
        rows = [["0"] * len(self.masses) for _ in self.masses]
        for i, m in enumerate(self.masses):
            rows[i][i] = f"{m}*s*s"
        for link in self.links:
            ends = [end for end in (link.first, link.second) if end != WALL]
            for i in ends:
                for j in ends:
                    rows[i][j] += f"{'+' if i == j else '-'}({link.damping}*s+{link.stiffness})"
        return rows


def network(kind: str, size: int) -> Network:
    """Masses and dampers are from 1 to 9.99 and springs from 100 to 999, to three digits."""
    draw = random.Random(size)
    count = size * size if kind == "grid" else size
    pairs = [(WALL if i % size == 0 else i - 1, i) for i in range(count)]
    pairs += [(i - size, i) for i in range(size, count)]
    if kind == "mirror":
        pairs.append((count - 1, WALL))

    def column(letter: str, length: int, unit: int) -> list[str]:
        if kind == "symbolic":
            return [f"{letter}{i}" for i in range(1, length + 1)]
        drawn = [f"{draw.randrange(100, 1000) / unit:g}" for _ in range(length)]
        return drawn[: (length + 1) // 2] + drawn[: length // 2][::-1] if kind == "mirror" else drawn

    masses, springs = column("m", count, 100), column("k", len(pairs), 1)
    dampers = ["0"] * len(pairs) if kind == "undamped" else column("b", len(pairs), 100)
    return Network(masses, [Link(*pair, k, b) for pair, k, b in zip(pairs, springs, dampers)])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(network(sys.argv[1], int(sys.argv[2])).text(), end="")
