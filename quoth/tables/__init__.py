"""The built-in planner's skill for tables and figures. `skill` joins three steps, and `confidence` weighs the result.

1. Parse: `parse_table`, `parse_text` and `parse_files` each give a `Table`; `finding_tables` chooses and caches them.
2. Plan: `request` reads the question, `match_labels` or `match_entries` finds its cells, and `planning` makes one of
   the `operations` of them.
3. Run: `running` gives the result and the cells to cite.
"""
