import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.tools import ToolException

from quoth.tools.calculator import as_text, calculate


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("47 * 23", "1081"),
        ("0.1 + 0.2", "0.3"),
        ("(120 - 80) / 80 * 100", "50"),
        ("2^10 − 6 × 4 ÷ 2", "1012"),
        ("-7 // 2 + 7 % 4", "-1"),
        ("sqrt(16) + abs(-1) + min(1, 2) + max(1, 2)", "8"),
        ("round(2.5) + round(-0.125, 2)", "2.87"),
        ("1.5e3", "1500"),
        ("1 / 3", "0.3333333333"),
        ("12345678901.25 + 1", "12345678902.25"),
        ("2 ** 80", "1.20892582e+24"),
    ],
)
def test_arithmetic(expression, text):
    assert as_text(calculate(expression)) == text


@pytest.mark.parametrize(
    ("expression", "fault"),
    [
        ("1 / 0", "zero"),
        ("0 ** -1", "zero"),
        ("9 ** 9 ** 9", "digits"),
        ("1" + "0" * 200, "digits"),
        ("1 + " * 300 + "1", "characters"),
        *(
            (text, "Use numbers")
            for text in [
                *("", "1 +", "1,000 + 1", "sqrt(-1)", "(-8) ** 0.5", "1e999", "min()", "abs", "(" * 400 + ")" * 400),
                *("__import__('os').getcwd()", "(1).real", "True + 1", "'a' * 3", "1 # note", "0xBAD", "2j", "1\0"),
            ]
        ),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_anything_else_is_an_error_that_says_what_is_valid(expression, fault):
    with pytest.raises(ToolException, match=fault):
        calculate(expression)


@given(st.integers(-(10**9), 10**9), st.sampled_from(["+", "-", "*"]), st.integers(-(10**9), 10**9))
def test_whole_numbers_are_exact(left, sign, right):
    assert calculate(f"{left} {sign} {right}") == {"+": left + right, "-": left - right, "*": left * right}[sign]


@given(st.lists(st.sampled_from([*"0179.+-*/%(),e", "**", "99", "round(", "sqrt(", "max("]), max_size=12).map("".join))
def test_any_input_gives_a_storable_number_or_a_tool_error(expression):
    try:
        value = calculate(expression)
    except ToolException as error:
        assert str(error).endswith(".")
    else:
        assert abs(value) < (2**63 if isinstance(value, int) else 1e101)
