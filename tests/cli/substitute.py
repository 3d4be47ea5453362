"""Puts seeded values into msd-step's answer in symbols, and compares it with msd-sim.

usage: substitute.py NAME[,...] ARGUMENT...

Half of the values are small whole numbers, which land on critical damping and on resonance.
Every case of the answer must be met.
"""

import itertools
import json
import math
import random
import subprocess
import sys
from fractions import Fraction
from typing import Any

from evaluate import Point, value


def answer(*command: str) -> Any:
    return json.loads(subprocess.run([*command, "--format", "json"], check=True, stdout=subprocess.PIPE).stdout)


def holds(case: Any, values: dict[str, Fraction]) -> bool:
    signs = {">": [1], "<": [-1], "=": [0], "!=": [-1, 1]}
    found = [(value(c["expression"], Point(values)), c["relation"]) for c in case["when"]]
    return all((v > 0) - (v < 0) in signs[relation] for v, relation in found)


def response(case: Any, values: dict[str, Fraction], t: float) -> float:
    names = {**vars(math), **values, "t": t, "step": lambda x: float(x >= 0)}
    for definition in case["definitions"]:
        names[definition["name"]] = eval(definition["value"].replace("^", "**"), names)
    return float(eval(case["formula"].replace("^", "**"), names))


def main(names: list[str], arguments: list[str]) -> None:
    cases = answer("msd-step", *arguments, "--symbolic")["responses"][0]
    output, cases = cases["output"], cases["exact_form"]["cases"]
    draw = random.Random(1)
    points = [[Fraction(v) for v in p] for p in itertools.product([1, 2, 3, 4, 5], repeat=len(names))]
    points += [[Fraction(draw.randint(1, 400), 100) for _ in names] for _ in points]
    draw.shuffle(points)
    met = [0] * len(cases)
    for point in points:
        values = dict(zip(names, point))
        (which,) = (i for i, case in enumerate(cases) if holds(case, values))
        met[which] += 1
        if met[which] > 2:
            continue
        given = ",".join(f"{name}={v}" for name, v in values.items())
        rows = answer("msd-sim", *arguments, "--set", given, "--dt", "0.77", "--until", "6")["columns"]
        size = max(abs(y) for y in rows[output])
        for t, y in zip(rows["t"], rows[output]):
            if abs(response(cases[which], values, t) - y) > 1e-8 * size:
                sys.exit(f"case {which} is wrong at t = {t} for {given}")
    if 0 in met:
        sys.exit(f"case {met.index(0)} was never met")


if __name__ == "__main__":
    main(sys.argv[1].split(","), sys.argv[2:])
