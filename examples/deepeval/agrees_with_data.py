"""A DeepEval metric that needs no judge model: the share of an answer's facts that the data supports."""

import asyncio

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

import pgr


class AgreesWithData(BaseMetric):
    """Checks against the output of the test case's last tool call, or else against the verifier's graph."""

    def __init__(self, verifier: pgr.Verifier, threshold: float = 1.0) -> None:
        self.verifier = verifier
        self.threshold = threshold

    def measure(self, test_case: LLMTestCase, *args: object, **kwargs: object) -> float:
        data = test_case.tools_called[-1].output if test_case.tools_called else None
        report = self.verifier.check(test_case.actual_output or "", test_case.input, data=data)
        faults = [
            f"{finding.text!r} is {finding.verdict}: {finding.reason or f'the data has {finding.actual}'}"
            for finding in report.findings
            if finding.verdict != "supported"
        ]
        self.error = report.error
        self.reason = "; ".join(faults) or "Every fact agrees with the data."
        # An answer that states no fact has no score, and nothing in it is wrong.
        self.score = 1.0 if report.score is None else report.score
        self.success = self.error is None and self.score >= self.threshold
        return self.score

    async def a_measure(self, test_case: LLMTestCase, *args: object, **kwargs: object) -> float:
        return await asyncio.to_thread(self.measure, test_case)

    @property
    def __name__(self) -> str:
        return "Agrees with the data"
