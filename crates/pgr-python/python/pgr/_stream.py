"""An answer that is checked while it is being written."""

from . import _native
from ._errors import InputError, LimitError
from ._records import Offsets, Record, Report, record_of, report_of


class Stream:
    """Gives each sentence's record as soon as nothing can change it. `Verifier.stream` makes one."""

    def __init__(self, native: _native.Stream) -> None:
        self._native = native
        self._offsets = Offsets()
        self._report: Report | None = None

    def push(self, piece: str) -> list[Record]:
        """Takes the next piece of the answer, and gives the records that it completes."""
        encoded = piece.encode()
        self._offsets.text += encoded
        try:
            records = self._native.push(piece)
        except LimitError:
            del self._offsets.text[len(self._offsets.text) - len(encoded) :]
            raise
        return [record_of(record, self._offsets) for record in records]

    def finish(self) -> list[Record]:
        """Ends the answer, and gives the records that are left."""
        records, report = self._native.finish()
        self._report = report_of(self._offsets.text.decode(), report)
        return [record_of(record, self._offsets) for record in records]

    @property
    def report(self) -> Report:
        """The score and the corrected text of a finished answer."""
        if self._report is None:
            raise InputError("the stream has not finished; call finish() first")
        return self._report
