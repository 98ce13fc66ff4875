import pytest

from quoth.documents.read import read_document


@pytest.fixture(autouse=True)
def without_ocr(monkeypatch):
    monkeypatch.setattr("quoth.documents.files.kinds.ocr_installed", lambda: False)


@pytest.fixture
def read(tmp_path):
    """Reads a file by name, first writing it if content is given."""

    def read(name, content=None):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(tmp_path / name, name)

    return read


@pytest.fixture
def said(read):
    """The plain sentences of a file."""
    return lambda *file: [each["plain"] for passage in read(*file).passages for each in passage["sentences"]]
