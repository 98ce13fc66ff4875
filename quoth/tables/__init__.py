"""The built-in planner's skill for tables and figures: it picks cells, and writes the sum for the calculator.

`request` reads the question, `tables` and `running_text` turn passages into labelled cells, `matching` finds the
cells that a phrase names, `operations` and `choosing` work with them, and `skill` weighs the result.
"""
