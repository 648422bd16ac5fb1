"""Run with `deepeval test run test_tool_answers.py`. The second answer is wrong, so its test fails."""

import pytest
from agrees_with_data import AgreesWithData
from deepeval import assert_test
from deepeval.test_case import LLMTestCase, ToolCall

import pgr

VERIFIER = pgr.Verifier()
LANTERNS = [
    {"name": "Glow Max", "price_usd": 59, "weight_g": 480},
    {"name": "Night Owl", "price_usd": 39, "weight_g": 310},
]


@pytest.mark.parametrize("answer", ["The Glow Max costs $59.", "The Glow Max costs $49."], ids=["right", "wrong"])
def test_the_answer_agrees_with_the_tool_s_result(answer: str) -> None:
    search = ToolCall(name="search_products", output=LANTERNS)
    case = LLMTestCase(input="What does the Glow Max cost?", actual_output=answer, tools_called=[search])
    assert_test(case, [AgreesWithData(VERIFIER)])
