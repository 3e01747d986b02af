"""Reads TLS credentials and bearer tokens from arguments, or else from the variables that the `ird` command uses."""

from __future__ import annotations

import ipaddress
import os
from pathlib import Path
from typing import Union
from urllib.parse import urlsplit

import grpc

File = Union[str, os.PathLike[str], None]


def _read(file: File, variable: str) -> bytes | None:
    name = os.environ.get(variable) if file is None else file
    if not name:
        return None
    content = Path(name).read_bytes()
    if b"-----BEGIN " not in content:
        raise ValueError(f"{os.fspath(name)} is not a PEM file")
    return content


def is_loopback(address: str) -> bool:
    if address.startswith("unix:"):
        return True
    for target in address.removeprefix("dns:///").removeprefix("ipv4:").removeprefix("ipv6:").split(","):
        try:
            parts = urlsplit(f"//{target}")
            if parts.netloc != target or "@" in target or parts.port == 0:
                return False
            if parts.hostname != "localhost" and not ipaddress.ip_address(parts.hostname or "").is_loopback:
                return False
        except ValueError:
            return False
    return True


def channel_credentials(tls: bool | None, ca_file: File, cert_file: File,
                        key_file: File) -> grpc.ChannelCredentials | None:
    """The TLS credentials, or None for a channel without TLS."""
    if tls is None:
        setting = os.environ.get("IRD_TLS", "")
        tls = setting.lower() not in ("", "0", "f", "false", "n", "no")
    authority = _read(ca_file, "IRD_CA_FILE")
    certificate, key = _read(cert_file, "IRD_CERT_FILE"), _read(key_file, "IRD_KEY_FILE")
    if (certificate is None) != (key is None):
        raise ValueError("a client certificate needs both cert_file and key_file")
    return grpc.ssl_channel_credentials(authority, key, certificate) if tls or authority or certificate else None


def bearer_token(token: str | None, token_file: File) -> str:
    """The token, or "" if there is none. A file overrides a token, and either argument overrides the environment."""
    if token is None and token_file is None:
        token, token_file = os.environ.get("IRD_TOKEN"), os.environ.get("IRD_TOKEN_FILE")
    if token_file:
        token = Path(token_file).read_text(encoding="utf-8-sig", errors="replace").strip()
        if not token:
            raise ValueError(f"{os.fspath(token_file)} holds no token")
    token = (token or "").strip()
    if not (token.isascii() and token.isprintable()):  # gRPC would log it while refusing it.
        raise ValueError("a token must be one line of printable ASCII")
    return token
