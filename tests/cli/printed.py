"""Evaluates the last formula in t on standard input, as a reader with a calculator would."""

import math
import re
import sys

if __name__ == "__main__":
    formula = re.findall(r"^  (?:\w+\(t\)| +) = (.*(?:\n {6,}[-+] .*)*)", sys.stdin.read(), re.MULTILINE)[-1]
    products = re.sub(r"(?<=[\w)]) (?=[\w(])", "*", " ".join(formula.split())).replace("^", "**")
    print(eval(products, {**vars(math), "t": float(sys.argv[1])}))
