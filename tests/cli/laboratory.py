"""Writes test data whose truth is a closed form, in the formats of instruments.

usage: laboratory.py KIND FILE
"""

import cmath
import io
import math
import random
import struct
import sys
import wave
import zipfile
import zlib

TIMES = [i / 50 for i in range(101)]
# x'' + 0.8 x' + 80 x = 0 from x = 0.1
RING = [
    0.1 * math.exp(-0.4 * t) * (math.cos(w * t) + 0.4 / w * math.sin(w * t))
    for w in [math.sqrt(79.84)]
    for t in TIMES
]


def element(kind, data):
    return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)


def variable(name, values, rows, code="d"):
    stored = struct.pack(f"<{len(values)}{code}", *values)
    return element(
        14,
        element(6, struct.pack("<II", 6, 0))
        + element(5, struct.pack("<ii", rows, len(values) // rows))
        + element(1, name.encode())
        + element({"d": 9, "h": 3}[code], stored),
    )


def mat(*variables):
    packed = [zlib.compress(v) for v in variables]
    body = b"".join(struct.pack("<II", 15, len(p)) + p for p in packed)
    return b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + body


def workbook(sheets):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as z:
        names = "".join(f'<sheet name="{n}" r:id="{n}"/>' for n in sheets)
        links = "".join(f'<Relationship Id="{n}" Target="{n}.xml"/>' for n in sheets)
        z.writestr("xl/workbook.xml", f"<workbook>{names}</workbook>")
        z.writestr("xl/_rels/workbook.xml.rels", f"<r>{links}</r>")
        z.writestr("xl/sharedStrings.xml", "<s><si><r><t>y (</t></r><r><t>mm)</t></r></si></s>")
        z.writestr("xl/styles.xml", '<s><cellXfs><xf/><xf numFmtId="47"/></cellXfs></s>')
        for name, rows in sheets.items():
            z.writestr(f"xl/{name}.xml", f"<w>{rows}</w>")
    return out.getvalue()


def sheet(scale):
    head = '<row r="3"><c r="C3" t="inlineStr"><is><t>time</t></is></c><c t="s"><v>0</v></c></row>'
    return head + "".join(
        f'<row><c r="C{i + 4}" s="1"><v>{45000.5 + t / 86400!r}</v></c><c><v>{scale * x}</v></c></row>'
        for i, (t, x) in enumerate(zip(TIMES, RING))
    )


def sound():
    out = io.BytesIO()
    with wave.open(out, "wb") as w:
        w.setparams((2, 3, 50, 0, "NONE", ""))
        for x in RING:
            w.writeframes(bytes(3) + round(x * 2**23).to_bytes(3, "little", signed=True))
    return out.getvalue()


def fields(values, form, across):
    return "".join(
        "".join(form % v for v in values[k : k + across]) + "\n"
        for k in range(0, len(values), across)
    )


def smc():
    wholes = [-32768] * 15 + [1, len(RING)] + [-32768] * 31
    return (
        "4 DISPLACEMENT\n"
        + "*\n" * 10
        + fields(wholes, "%10d", 8)
        + fields([1.7e38, 50] + [1.7e38] * 48, "%15.7E", 5)
        + "| a comment\n"
        + fields([100 * x for x in RING], "%10.6f", 8)
    )


def volume_2():
    return "Corrected accelerogram\n" + "".join(
        f"  101 points of {kind} data equally spaced at .020 sec, in {unit}. (8f10.6)\n"
        + fields([scale * x for x in RING], "%10.6f", 8)
        for kind, unit, scale in [("accel", "cm/sec2", -300), ("displ", "cm", 100)]
    )


def chain(omega):
    """Two masses of 1 on springs of 1e4, with damping 2 M + 1e-4 K, pushed at the first."""
    s = 1j * omega
    k, m = 1e4 * (1 + 1e-4 * s), s * s + 2 * s
    det = (m + 2 * k) * (m + k) - k * k
    return (m + k) / det, k / det


def responses():
    draw = random.Random(1)
    rows = ["frequency (Hz),x1_re,x1_im,Re(x2),Im(x2)"]
    for i in range(1, 300):
        noisy = [h + 1e-7 * complex(draw.gauss(0, 1), draw.gauss(0, 1)) for h in chain(i * math.pi / 4)]
        rows.append(f"{i / 8}," + ",".join(f"{h.real:.6e},{h.imag:.6e}" for h in noisy))
    return "\n".join(rows) + "\n"


def dataset(kind, node, values, unit):
    pairs = isinstance(values[0], complex)
    numbers = [p for v in values for p in (v.real, v.imag)] if pairs else values
    labels = [(18, "Hz"), (12, unit), (0, "NONE"), (0, "NONE")]
    return (
        "    -1\n    58\nFunction\n"
        + "NONE\n" * 4
        + f"{kind:5}{0:10}{0:5}{0:10} {'NONE':10}{node:10}{3:4} {'NONE':10}{1:10}{3:4}\n"
        + f"{5 if pairs else 2:10}{len(values):10}{1:10}{0:13.5E}{0.25:13.5E}{0:13.5E}\n"
        + "".join(f"{k:10}{0:5}{0:5}{0:5} {'NONE':20} {u:20}\n" for k, u in labels)
        + fields(numbers, "%13.5E", 6)
        + "    -1\n"
    )


def universal():
    both = [chain(i * math.pi / 2) for i in range(160)]
    text = "".join(dataset(4, k + 1, [h[k] for h in both], "NONE") for k in range(2))
    return text + dataset(9, 1, [0.04] * 41, "g")


def delayed():
    rows = ["Freq.\tV(out)"]
    for f in range(1, 200):
        s = 0.5j * math.pi * f
        h = cmath.exp(-0.07 * s) / (2 * s * s + 24 * s + 8000)
        rows.append(f"{f / 4:e}\t({20 * math.log10(abs(h)):e}dB,{math.degrees(cmath.phase(h)):e}°)")
    return ("\n".join(rows) + "\n").encode("cp1252")


def sine():
    """2 x'' + 24 x' + 8000 x = the force that makes x a swelling chirp."""
    rows = ["t,f,x"]
    for i in range(400):
        t = i / 200
        phase, rate = 20 * t + 12 * t * t, 20 + 24 * t
        x = t**3 * math.sin(phase)
        v = 3 * t * t * math.sin(phase) + t**3 * rate * math.cos(phase)
        a = (6 * t - t**3 * rate**2) * math.sin(phase) + (6 * t * t * rate + 24 * t**3) * math.cos(phase)
        rows.append(f"{t},{2 * a + 24 * v + 8000 * x:.7g},{x:.7g}")
    return "\n".join(rows) + "\n"


KINDS = {
    "matrix": lambda: mat(variable("data", TIMES + RING, len(TIMES))),
    "variables": lambda: mat(
        variable("y", RING, 1), variable("note", [-1, 2], 1, "h"), variable("Fs", [50], 1, "h")
    ),
    "huge-matrix": lambda: mat(struct.pack("<II", 14, 1 << 30) + bytes(1 << 20)),
    "workbook": lambda: workbook({"Notes": "", "Run 1": sheet(1000), "Run 2": sheet(3000)}),
    "empty-workbook": lambda: workbook({"Notes": ""}),
    "huge-workbook": lambda: workbook({"Wide": '<row><c r="XFD1"><v>1</v></c></row>' * 20000}),
    "sound": sound,
    "smc": smc,
    "v2": volume_2,
    "responses": responses,
    "universal": universal,
    "delayed": delayed,
    "sine": sine,
}

if __name__ == "__main__":
    contents = KINDS[sys.argv[1]]()
    with open(sys.argv[2], "wb") as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)
