import pytest


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/archive.sqlite"


@pytest.fixture(params=["sqlite", "postgres"])
def archive_url(request, sqlite_url):
    is_sqlite = request.param == "sqlite"
    return sqlite_url if is_sqlite else request.getfixturevalue("postgres").new_database()
