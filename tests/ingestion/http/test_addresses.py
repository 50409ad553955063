"""These tests classify strings, and open no connection."""

import pytest

from newsmerge.ingestion.http.addresses import is_public_address


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1",
        "0.0.0.0", "224.0.0.1", "::1", "::", "fe80::1%eth0", "fd00::1", "::ffff:10.1.2.3",
        "64:ff9b::a01:203", "2002:a01:203::1",
    ],
)  # fmt: skip
def test_is_public_address_rejects_private(address):
    assert not is_public_address(address)


def test_is_public_address_accepts_public():
    assert all(map(is_public_address, ["93.184.215.14", "2606:2800::1", "64:ff9b::5db8:d70e"]))
