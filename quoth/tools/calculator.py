"""Arithmetic, parsed and never evaluated as code, with bounds that keep every call quick."""

import ast
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction

from langchain_core.tools import BaseTool, StructuredTool, ToolException

LONGEST_EXPRESSION = 1_000
MOST_DIGITS = 100
VALID = "Use numbers, + - * / // % ** and parentheses, or sqrt, abs, round, min and max."

_AS_TYPED = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-", "\n": " "})
# An answer shows the expression, so it may hold no comment, string or hexadecimal word.
_ARITHMETIC = re.compile(r"(?:[0-9. \t+\-*/%(),]|(?<=[0-9.])[eE]|sqrt|abs|round|min|max)+")

# Fractions keep 0.1 + 0.2 at 0.3.
_OPERATORS: dict[type[ast.AST], Callable[..., Fraction | int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Fraction | float]] = {
    "sqrt": math.sqrt,
    "abs": abs,
    "round": lambda value, places=0: _rounded(value, places),
    "min": min,
    "max": max,
}


def calculate(expression: str) -> int | float:
    """The value of an expression. Raises `ToolException`, saying what is valid, for anything else."""
    if len(expression) > LONGEST_EXPRESSION:
        raise ToolException(f"The expression is over {LONGEST_EXPRESSION} characters. Split it up.")
    text = expression.translate(_AS_TYPED).strip()
    try:
        if not _ARITHMETIC.fullmatch(text):
            raise ValueError(text)
        value = _value(ast.parse(text, mode="eval").body)
    except ZeroDivisionError:
        raise ToolException("Division by zero has no value.") from None
    except OverflowError:
        raise ToolException(f"The result would have more than {MOST_DIGITS} digits. Use smaller numbers.") from None
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ToolException(f"That is not arithmetic that has a real value. {VALID}") from None
    # The checkpointer and most JSON readers stop at 64-bit integers.
    return int(value) if value.denominator == 1 and abs(value) < 2**63 else float(value)


def as_text(value: int | float) -> str:
    """A value as a person would write it."""
    if isinstance(value, int):
        return str(value)
    # Ten digits would drop the cents from a large sum of money.
    return f"{value:.2f}".rstrip("0").rstrip(".") if 1e8 <= abs(value) < 1e15 else f"{value:.10g}"


def calculator_tool() -> BaseTool:
    """The calculator as a LangChain tool."""

    def calculator(expression: str) -> tuple[str, int | float]:
        """Compute arithmetic, such as (120 - 80) / 80 * 100."""
        value = calculate(expression)
        return as_text(value), value

    return StructuredTool.from_function(
        calculator, response_format="content_and_artifact", metadata={"read_only": True}
    )


def _value(node: ast.expr) -> Fraction:
    result: Fraction | float
    match node:
        case ast.Constant(value=int() | float() as number):
            result = Fraction(str(number))
        case ast.BinOp(op=ast.Pow()):
            result = _power(_value(node.left), _value(node.right))
        case ast.BinOp() if type(node.op) in _OPERATORS:
            result = _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
        case ast.UnaryOp() if type(node.op) in _OPERATORS:
            result = _OPERATORS[type(node.op)](_value(node.operand))
        case ast.Call(func=ast.Name(id=name), keywords=[]) if name in _FUNCTIONS:
            result = _FUNCTIONS[name](*map(_value, node.args))
        case _:
            raise ValueError(node)
    if abs(result) >= 10**MOST_DIGITS:
        raise OverflowError
    return Fraction(result)


def _rounded(value: Fraction, places: Fraction | int) -> Fraction:
    """Halves go away from zero, as at school; Python's own go to the even number."""
    scale = Fraction(10) ** max(-MOST_DIGITS, min(int(places), MOST_DIGITS))
    return math.floor(abs(value) * scale + Fraction(1, 2)) / scale * (-1 if value < 0 else 1)


def _power(base: Fraction, exponent: Fraction) -> Fraction | float:
    bits = max(base.numerator.bit_length(), base.denominator.bit_length()) * abs(exponent)
    # An exact power can take for ever; a float one overflows at once.
    return base ** int(exponent) if exponent.denominator == 1 and bits < 2_000 else math.pow(base, exponent)
