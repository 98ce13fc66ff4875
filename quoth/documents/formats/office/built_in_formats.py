"""The number formats that a workbook names only by a number (ECMA-376 part 1, 18.8.30), as Excel shows them."""

_DATE = "yyyy-mm-dd"
_DATE_OR_TIME = "[<1]h:mm:ss;General"

_FORMATS = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((5, 6), "$#,##0;($#,##0)"),
    **dict.fromkeys((7, 8), "$#,##0.00;($#,##0.00)"),
    14: _DATE,
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: f"{_DATE} h:mm",
    **dict.fromkeys((37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40), "#,##0.00;(#,##0.00)"),
    41: "#,##0;(#,##0);-",
    42: "$#,##0;$(#,##0);$-",
    43: "#,##0.00;(#,##0.00);-",
    44: "$#,##0.00;$(#,##0.00);$-",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
    # These differ among Chinese, Japanese and Korean Excel, and the file does not say which wrote it.
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), _DATE),
    32: "h:mm",
    33: "h:mm:ss",
    **dict.fromkeys((34, 35, 52, 53, 55, 56), _DATE_OR_TIME),
}
# Thai Excel has the same formats again, in its own digits and calendar.
_THAI = {59: 1, 60: 2, 61: 3, 62: 4, 67: 9, 68: 10, 69: 12, 70: 13, 71: 14, 72: 15, 73: 16, 74: 17, 75: 20, 76: 21}
_THAI |= {77: 22, 78: 45, 79: 46, 80: 47, 81: 14}

FIRST_OWN_FORMAT = 164


def built_in_format(number: int) -> str:
    return _FORMATS.get(_THAI.get(number, number), "General")
