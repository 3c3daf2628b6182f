from pathlib import Path

import pytest


@pytest.fixture
def cases():
    return Path(__file__).parent / "cases"


@pytest.fixture
def write(tmp_path):
    """Put text or bytes in a scratch file, and give its path."""

    def put(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return put
