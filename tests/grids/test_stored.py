"""What a release stored of its grids opens in every later one."""

import gzip

import pytest

from quoth.grids.run import GridRun
from quoth.storage.grids import GRID_MIGRATIONS
from tests.grids.stored.make import CORPUS_NAME, CORRECTION, HERE, MARKED, QUESTION


@pytest.mark.parametrize("version", range(1, len(GRID_MIGRATIONS) + 1))
def test_a_stored_grid_keeps_its_columns_and_marks(start, tmp_path, version):
    (tmp_path / "home").mkdir()
    stored = gzip.decompress((HERE / f"format-{version}.sqlite.gz").read_bytes())
    (tmp_path / "home" / "grids.sqlite").write_bytes(stored)
    app = start(corpus_name=CORPUS_NAME).app
    [summary] = app.storage.grids.summaries("local")
    assert (summary.labels, summary.questions) == (["Rent"], [QUESTION])
    [cell] = next(row.cells for row in GridRun.saved(app, summary.grid_id).finish().rows if row.source == MARKED)
    assert (cell.mark or cell.outdated_mark).correction == CORRECTION
