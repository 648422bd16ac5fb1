"""Checks English claims against a knowledge graph and shows its proof.

>>> import pgr
>>> verifier = pgr.Verifier([("Yuri Gagarin", "birthplace", "Klushino")])
>>> record = verifier.verify("Yuri Gagarin was born in Moscow.")
>>> record.verdict, record.evidence
('refuted', (Fact(head='Yuri Gagarin', relation='birthplace', tail='Klushino'),))
"""

from ._data import Data
from ._errors import Error, GraphError, InputError, LimitError, ModelError, ProgramError
from ._native import __version__
from ._records import Fact, Finding, Inference, Mention, Record, Replacement, Report, Step, Summary, Verdict
from ._stream import Stream
from ._verifier import Verifier

__all__ = [
    "Data",
    "Error",
    "Fact",
    "Finding",
    "GraphError",
    "Inference",
    "InputError",
    "LimitError",
    "Mention",
    "ModelError",
    "ProgramError",
    "Record",
    "Replacement",
    "Report",
    "Step",
    "Stream",
    "Summary",
    "Verdict",
    "Verifier",
    "__version__",
]
