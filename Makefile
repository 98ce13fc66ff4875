PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test quick lint benchmarks

demo: .venv/installed
	@$(BIN)/quoth index
	@for question in "For how many days can I get a refund?" "What is 47 * 23?" "Which bank handles the refunds?"; do \
		printf '\n$$ quoth ask "%s"\n' "$$question"; \
		$(BIN)/quoth ask "$$question" || [ $$? -eq 1 ] || exit 2; \
	done
	@printf '\n$$ quoth check examples/summary.md\n'
	@$(BIN)/quoth check examples/summary.md || [ $$? -eq 1 ]
	@printf '\n$$ quoth grid --corpus examples/leases --questions examples/lease-questions.txt\n'
	@$(BIN)/quoth grid --corpus examples/leases --questions examples/lease-questions.txt

# The models come first, so that no test spends its time limit on a download.
test: .venv/installed-dev
	-$(BIN)/quoth doctor --fetch
	-$(BIN)/quoth doctor --fetch --set language=multilingual
	$(BIN)/pytest --numprocesses=2 --dist=loadfile

# The tests of reading, parsing and choosing, which start no server and no browser.
quick: .venv/installed-dev
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(addprefix tests/,documents questions scope retrieval judging selecting tables nodes)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: .venv/installed
	$(BIN)/python -m benchmarks.run $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "quoth needs Python 3.11+. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev,serve,mcp,ocr,openai,postgres]'
	@touch $@ .venv/installed
