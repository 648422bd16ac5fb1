"""Checks English claims against a knowledge graph and shows its proof.

>>> import pgr
>>> verifier = pgr.Verifier([("Yuri Gagarin", "birthplace", "Klushino")])
>>> record = verifier.verify("Yuri Gagarin was born in Moscow.")
>>> record.verdict, record.evidence
('refuted', (Fact(head='Yuri Gagarin', relation='birthplace', tail='Klushino'),))
"""

from ._errors import Error, GraphError, InputError, LimitError, ModelError, ProgramError
from ._native import __version__
from ._records import Fact, Finding, Inference, Mention, Record, Report, Step, Verdict
from ._verifier import Verifier

__all__ = [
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
    "Report",
    "Step",
    "Verdict",
    "Verifier",
    "__version__",
]
