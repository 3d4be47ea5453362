"""The library's failures and warnings, with their advice in Python's words."""

from ctypes import Structure, c_char, c_int, c_size_t

# By msd_hint.
_HINTS = {
    1: "with param, or model.set(NAME=VALUE)",
    2: "a value with model.set(NAME=VALUE)",
    3: "leave fewer symbols with keep=[...]",
    5: "leave fewer symbols with keep=[...]",
    6: "choose with input= and output=",
    7: "choose one with columns={NAME: HEADER}",
    8: "give columns= or drive=",
    9: "for several, use model.sweep()",
    10: "close the loop with model.feedback()",
    13: "pass a number, which is SI",
    15: "use model.linearize()",
    16: "use model.pade(N)",
    17: "start elsewhere with model.linearize(NAME=VALUE)",
    18: "a spectrum, as psd=",
    19: "give the time between rows as log_step=",
    20: "pass the numbers as arrays",
    21: "give the end as until=",
    22: "leave it out with passive=True",
    24: "close one with model.feedback(), or name the model's own as loop=",
    25: "name its encoding, as encoding='windows-1252'",
    26: "a band, as psd_band=(LOW, HIGH)",
}


class Failure(Structure):
    """msd_error."""

    _fields_ = (
        ("status", c_int),
        ("line", c_int),
        ("column", c_int),
        ("caret", c_int),
        ("file", c_char * 512),
        ("message", c_char * 1024),
        ("excerpt", c_char * 320),
        ("hint", c_int),
        ("hint_start", c_size_t),
        ("hint_length", c_size_t),
        ("correction_count", c_size_t),
        ("corrected", c_char * 1024),
    )

    def words(self) -> str:
        message: bytes = self.message
        if self.hint in _HINTS:
            end = self.hint_start + self.hint_length
            message = message[: self.hint_start] + _HINTS[self.hint].encode() + message[end:]
        return message.decode(errors="replace")

    def __str__(self) -> str:
        place = [self.file.decode(errors="replace"), self.line, self.column]
        lines = [
            ":".join(str(part) for part in place if part) + ": " + self.words()
            if self.line
            else self.words()
        ]
        if self.excerpt:
            lines += ["  " + self.excerpt.decode(errors="replace"), " " * (self.caret + 2) + "^"]
        if self.corrected:
            lines += ["Corrected:", self.corrected.decode(errors="replace").rstrip()]
        return "\n".join(lines)


class Error(Exception):
    """Why there is no answer. `file`, `line` and `column` give any place, and `hint` any advice."""

    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    hint: str | None = None
    corrected: str | None = None

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message

    @classmethod
    def of(cls, failure: Failure) -> "Error":
        error = cls(str(failure))
        error.message = failure.words()
        error.file = failure.file.decode(errors="replace") or None
        error.line = failure.line or None
        error.column = failure.column or None
        error.hint = _HINTS.get(failure.hint)
        error.corrected = failure.corrected.decode(errors="replace") or None
        return error


class ModelWarning(UserWarning):
    """What a result leaves out, or how exact it is."""
