import pytest


@pytest.fixture(autouse=True)
def config_dir(tmp_path, monkeypatch):
    """No test touches the tokens of whoever runs it."""
    monkeypatch.setenv("SAMEDEAL_CONFIG_DIR", str(tmp_path / "config"))
    return tmp_path / "config"
