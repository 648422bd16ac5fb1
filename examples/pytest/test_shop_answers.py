"""Run with `pytest`. The second answer is wrong, so its test fails and shows the correction."""

from pathlib import Path

import pytest

import pgr


@pytest.fixture(scope="session")
def shop() -> pgr.Verifier:
    return pgr.Verifier(Path(__file__).parents[1] / "products.csv")


@pytest.mark.parametrize("answer", ["The Glow Max costs $59.", "The Glow Max costs $49."], ids=["right", "wrong"])
def test_the_answer_agrees_with_the_product_table(shop: pgr.Verifier, answer: str) -> None:
    report = shop.check(answer, question="What does the Glow Max cost?")
    assert report.error is None
    assert not report.refuted, f"it should read: {report.corrected}"
    assert report.score == 1, [finding.reason for finding in report.findings]
