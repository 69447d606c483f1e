"""Which hosts are this machine. The settings, our outgoing calls and the sandbox must agree on it."""

from ipaddress import ip_address


def is_this_machine(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
