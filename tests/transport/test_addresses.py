import pytest

from samedeal_server.errors import StartupError
from samedeal_server.transport.addresses import Addresses

PROXIES = Addresses(" 10.0.0.0/8, fd00::1,::ffff:172.16.0.0/112, ")


@pytest.mark.parametrize(
    ("host", "client"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"),
        ("fe80::1%eth0", "fe80::/64"),
        ("fd00::2", "fd00::/64"),
        ("", "unknown"),
        ("10.1.2.3", None),
        ("::ffff:10.1.2.3", None),
        ("172.16.0.9", None),
        ("fd00::1", None),
    ],
)
def test_a_sockets_address_counts_unless_it_is_a_proxy(host, client):
    assert PROXIES.direct(host) == client


@pytest.mark.parametrize(
    ("headers", "client"),
    [
        ([], "10.0.0.1"),
        (["192.0.2.1"], "192.0.2.1"),
        (["198.51.100.7, 192.0.2.1, 10.0.0.2"], "192.0.2.1"),
        (["198.51.100.7", "192.0.2.1", "10.0.0.2"], "192.0.2.1"),
        (["10.0.0.3, 10.0.0.2"], "10.0.0.3"),
        (["192.0.2.1:4711"], "192.0.2.1"),
        (["[2001:db8::1]:4711"], "2001:db8::/64"),
        (["<script>, 192.0.2.1"], "192.0.2.1"),
        (["198.51.100.7, <script>"], "10.0.0.1"),
    ],
)
def test_the_client_is_the_rightmost_untrusted_hop(headers, client):
    assert PROXIES.forwarded("10.0.0.1", headers) == client


def test_nobody_is_trusted_by_default():
    assert Addresses("").direct("127.0.0.1") == "127.0.0.1"
    assert Addresses("").forwarded("127.0.0.1", ["192.0.2.1"]) == "127.0.0.1"


@pytest.mark.parametrize("entry", ["proxy", "10.0.0.0/33", "*", "10.0.0.1 10.0.0.2"])
def test_a_bad_setting_is_named(entry):
    with pytest.raises(StartupError) as error:
        Addresses(f"10.0.0.1,{entry}")
    assert repr(entry) in str(error.value)
