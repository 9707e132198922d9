import pytest

from warp_eval.lower import hot_part, worth


@pytest.fixture
def any_share(monkeypatch):
    """A test's calls are so small that what stays on the host may take most of their time."""
    monkeypatch.setattr(worth, "LEAST_SHARE", 0)


@pytest.fixture
def only_as_a_whole(monkeypatch):
    """No part of a function is tried, which would hide the refusal of the whole."""
    monkeypatch.setattr(hot_part, "LEAST_SHARE", 2)
