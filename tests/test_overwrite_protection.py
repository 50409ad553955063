import pytest

from newsmerge.atomic_files import write_atomically
from newsmerge.errors import OutputError

DATABASE, PDF, ZIP, TEXT = b"SQLite format 3\0", b"%PDF-1.7", b"PK\x03\x04", b"text"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("out.json", DATABASE, TEXT),
        ("out.pdf", DATABASE, PDF),
        ("out.txt", PDF, TEXT),
        ("out.txt", TEXT, ZIP),
        ("out", b"\x7fELF\0", TEXT),
        ("news.db-wal", b"", TEXT),
    ],
)
def test_database_or_other_file_kind_is_not_replaced(tmp_path, name, old, new):
    (tmp_path / "news.db").write_bytes(DATABASE)
    (tmp_path / name).write_bytes(old)
    with pytest.raises(OutputError, match="not replaced"):
        write_atomically(tmp_path / name, new)
    assert (tmp_path / name).read_bytes() == old
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("out", PDF, PDF + b"2"), ("out.xlsx", TEXT, ZIP), ("out.csv", "a".encode("utf-16"), TEXT)],
)
def test_same_file_kind_is_replaced(tmp_path, name, old, new):
    (tmp_path / name).write_bytes(old)
    write_atomically(tmp_path / name, new)
    assert (tmp_path / name).read_bytes() == new
