"""Small inputs that go past a stated limit, each with a part of the message that refuses it."""

import subprocess
from collections.abc import Callable

MIB = 1 << 20
HELD = r"more than 5\d\d MiB of memory.*unpack it first"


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


def basic_header() -> bytes:
    return b"\x03\x00\x00\x00" + fdr_header()[4:]


BASIC_ENTRY = bytes(4) + (1).to_bytes(4, "little") + bytes(24)


def jfr_header() -> bytes:
    numbers = (1 << 32, 68, 68, 0, 0, 0, 10**9)
    return b"FLR\0\0\2\0\1" + b"".join(n.to_bytes(8, "big") for n in numbers) + b"\0\0\0\1"


CASES: dict[str, tuple[str, Callable[[], bytes]]] = {
    "a cost": ("64 bits", lambda: b"a 9223372036854775807\na 1\n"),
    "events": ("1,?024", lambda: b"events:" + b"".join(b" e%d" % i for i in range(10**6))),
    "a first line": (HELD, lambda: packed(b"a", b"x", 1 << 34)),
    "a Callgrind line": (HELD, lambda: packed(b"events: A\nfn=", b"x", 1 << 34)),
    "a perf line": (HELD, lambda: packed(b"a 1 1.000000: c:\n\t1 ", b"x", 1 << 34)),
    "packed pprof": (HELD, lambda: packed(pprof(b""), field(6, b"x" * 126), 1 << 34)),
    "packed FDR": (HELD, lambda: packed(fdr_header(), b"\x0f" + bytes(15), 1 << 34)),
    "packed JFR": (HELD, lambda: packed(jfr_header(), b"\0", 1 << 34)),
    "packed JSON": ("64 MiB of white space", lambda: packed(b'{"traceEvents":[', b" ", 1 << 34)),
    "packed spans": (
        HELD,
        lambda: packed(b'{"traceEvents":[', b'{"ph":"B","ts":1},', 1 << 34),
    ),
    "a JSON name": (HELD, lambda: packed(b'[{"ph":"X","name":"', b"x", 1 << 34)),
    "packed samples": (HELD, lambda: packed(b'{"profiles":[{"samples":[', b"[],", 1 << 34)),
    "packed V8 nodes": (HELD, lambda: packed(b'{"nodes":[', b"{},", 1 << 34)),
    "a folded stack": (HELD, lambda: packed(b"", b"a;" * 8 * (MIB - 1) + b"b 1\n", 1 << 30)),
    "a perf sample": (HELD, lambda: packed(b"a 1 1.000000: c:\n", b"\t1 f\n", 1 << 34)),
    "Xdebug's calls": (
        HELD,
        lambda: packed(b"creator: xdebug 3\nevents: A B C\nfl=a\n", b"fn=f\n1 1 1 1\n", 1 << 34),
    ),
    "open XRay calls": (HELD, lambda: packed(basic_header(), BASIC_ENTRY, 1 << 34)),
    "JSON nesting": ("nest", lambda: b'{"a":' + b"[" * 2 * MIB),
    "pprof frames": ("2.22 distinct frames.*noinlines", lambda: inlined(1000, 10**4)),
    "pprof lines": ("1024 inlined lines.*noinlines", lambda: inlined(1025, 1)),
    "pprof labels": ("4096 labels.*taghide", lambda: pprof(field(3, b"\x08\x01") * 5000)),
    "pprof strings": ("2.24 strings.*pprof -proto", lambda: pprof(b"", 17 * MIB)),
}
