"""Small inputs that go past a stated limit, each with a part of the message that refuses it."""

import subprocess
from collections.abc import Callable

MIB = 1 << 20


def packed(head: bytes, filler: bytes, size: int) -> bytes:
    """zstd, of `head` and then of so many bytes of `filler`. Frames may follow each other."""

    def frame(content: bytes) -> bytes:
        return subprocess.run(["zstd"], input=content, capture_output=True, check=True).stdout

    return frame(head) + frame(filler * (16 * MIB // len(filler))) * (size // (16 * MIB))


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number: int, body: bytes) -> bytes:
    return bytes([number << 3 | 2]) + varint(len(body)) + body


def pprof(sample: bytes, strings: int = 0) -> bytes:
    tables = field(1, b"\x08\x01") + field(4, b"\x08\x01") + field(6, b"") + field(6, b"n")
    return tables + field(2, sample + b"\x10\x01") + field(6, b"") * strings


def inlined(lines: int, depth: int) -> bytes:
    location = field(4, b"\x08\x02" + field(4, b"\x08\x01") * lines)
    return pprof(field(1, b"\x02" * depth)) + location + field(5, b"\x08\x01\x10\x01")


def fdr_header() -> bytes:
    return b"\x05\x00\x01\x00\x03\x00\x00\x00" + (10**9).to_bytes(8, "little") + bytes(16)


def jfr_header() -> bytes:
    numbers = (1 << 32, 68, 68, 0, 0, 0, 10**9)
    return b"FLR\0\0\2\0\1" + b"".join(n.to_bytes(8, "big") for n in numbers) + b"\0\0\0\1"


CASES: dict[str, tuple[str, Callable[[], bytes]]] = {
    "a cost": ("64 bits", lambda: b"a 9223372036854775807\na 1\n"),
    "events": ("1,?024", lambda: b"events:" + b"".join(b" e%d" % i for i in range(10**6))),
    "a first line": ("64 MiB", lambda: packed(b"a", b"x", 1 << 34)),
    "a Callgrind line": ("64 MiB", lambda: packed(b"events: A\nfn=", b"x", 1 << 34)),
    "a perf line": ("64 MiB", lambda: packed(b"a 1 1.000000: c:\n\t1 ", b"x", 1 << 34)),
    "packed pprof": ("100 times", lambda: packed(pprof(b""), b"\x32\x00", 1 << 34)),
    "packed FDR": ("100 times", lambda: packed(fdr_header(), b"\x0f" + bytes(15), 1 << 34)),
    "packed JFR": ("100 times", lambda: packed(jfr_header(), b"\0", 1 << 34)),
    "packed JSON": ("100 times", lambda: packed(b'{"traceEvents":[', b" ", 1 << 34)),
    "packed spans": (
        "100 times",
        lambda: packed(b'{"traceEvents":[', b'{"ph":"B","ts":1,"name":"abcd"},', 1 << 34),
    ),
    "a JSON name": ("16 MiB", lambda: b'[{"ph":"X","name":"' + b"x" * 17 * MIB),
    "JSON nesting": ("nest", lambda: b'{"a":' + b"[" * 2 * MIB),
    "pprof frames": ("2.22 distinct frames.*noinlines", lambda: inlined(1000, 10**4)),
    "pprof lines": ("1024 inlined lines.*noinlines", lambda: inlined(1025, 1)),
    "pprof labels": ("4096 labels.*taghide", lambda: pprof(field(3, b"\x08\x01") * 5000)),
    "pprof strings": ("2.24 strings.*pprof -proto", lambda: pprof(b"", 17 * MIB)),
}
