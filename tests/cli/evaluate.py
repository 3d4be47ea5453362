"""Succeeds if the JSON on standard input equals an expression, at random rational points.

The JSON is an expression, a num and den, or nested definitions. In place of an expression,
`chain N` stands for the end of a symbolic chain of N masses, as a continued fraction.
"""

import json
import random
import re
import sys
from fractions import Fraction
from typing import Any


class Point(dict[str, Any]):
    def __missing__(self, name: str) -> Fraction:
        return Fraction(random.Random(name).randint(2, 10**6), 1009)


def value(expression: str, point: Point) -> Fraction:
    source = expression.replace("'", "_dot").replace("(0)", "_0").replace("^", "**")
    point["Fraction"] = Fraction
    return Fraction(eval(re.sub(r"\b(\d+)\b", r"Fraction(\1)", source), {}, point))


def given(result: Any, point: Point) -> Fraction:
    if isinstance(result, str):
        return value(result, point)
    if "definitions" in result:
        for definition in result["definitions"]:
            point[definition["name"]] = value(definition["value"], point)
        return value(result["value"], point)
    num, den = (
        sum((value(c, point) * point["s"] ** k for k, c in enumerate(reversed(result[part]))), Fraction(0))
        for part in ("num", "den")
    )
    return num / den


def chain(size: int, point: Point) -> Fraction:
    flexibility = Fraction(0)
    for i in range(1, size + 1):
        flexibility += 1 / value(f"b{i}*s + k{i}", point)
        flexibility = 1 / (1 / flexibility + value(f"m{i}*s^2", point))
    return flexibility


if __name__ == "__main__":
    wanted = sys.argv[1]
    expected = chain(int(wanted[6:]), Point()) if wanted.startswith("chain ") else value(wanted, Point())
    sys.exit(0 if given(json.load(sys.stdin), Point()) == expected else f"not equal to {wanted}")
