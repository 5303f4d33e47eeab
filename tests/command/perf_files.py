"""Makes perf.data files, by the rules of linux/perf_event.h and perf's header."""

import struct
from collections import namedtuple

IP, TID, TIME, READ, CHAIN, CPU, PERIOD, RAW, BRANCHES, REGISTERS, DUMP, IDENTIFIER = (
    1 << bit for bit in (0, 1, 2, 4, 5, 7, 8, 10, 11, 12, 13, 16)
)
USUAL = IDENTIFIER | IP | TID | TIME | PERIOD | CHAIN
KERNEL, USER = 1, 2
KERNEL_MARK, USER_MARK = 2**64 - 128, 2**64 - 512
ROUND = struct.pack("<IHH", 68, 0, 8)
Event = namedtuple(
    "Event", "name fields period read_format branch_type", defaults=(USUAL, 0, 0, 0)
)


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def padded(text):
    return text.encode().ljust(len(text.encode()) // 8 * 8 + 8, b"\0")


def string(text):
    return struct.pack("<I", len(padded(text))) + padded(text)


def record(kind, body=b"", misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def attribute(event):
    """Its registers are BP, SP and IP."""
    flags = 1 << 18
    head = words(0, event.period, event.fields, event.read_format, flags, 0, 0, 0)
    return (struct.pack("<II", 1, 128) + head + words(event.branch_type, 0x1C0)).ljust(128, b"\0")


class Recording:
    """Event n has the id 100 + n. A method's `time` is by default later than all before."""

    def __init__(self, *events):
        self.events = events or (Event("cycles"),)
        self.records, self.features, self.clock = [], {6: string("x86_64")}, 0

    def tick(self, time):
        self.clock = max(self.clock + 1, time or 0)
        return self.clock if time is None else time

    def other(self, kind, body, misc=0, time=None):
        cpu = [0] if self.events[0].fields & CPU else []
        self.records.append(record(kind, body + words(0, self.tick(time), *cpu, 100), misc))
        return self

    def map(self, start, size, path, offset=0, pid=1, time=None, build_id=b"", misc=USER):
        identity = struct.pack("<I20s", len(build_id), build_id)
        body = struct.pack("<ii", pid, pid) + words(start, size, offset) + identity + words(5)
        return self.other(10, body + padded(path), misc | (1 << 14 if build_id else 0), time)

    def name(self, name, pid=1, tid=None, is_exec=False):
        body = struct.pack("<II", pid, tid or pid) + padded(name)
        return self.other(3, body, is_exec << 13)

    def fork(self, pid, parent, tid=None, was_running=False):
        body = struct.pack("<IIIIQ", pid, parent, tid or pid, parent, 0)
        return self.other(7, body, was_running << 13)

    def sample(self, *chain, event=0, period=1, pid=1, tid=None, time=None, misc=USER, **more):
        """`more` has the bytes of `read`, and `registers` with a `dump`."""
        dump = more.get("dump", b"")
        parts = {
            IDENTIFIER: words(100 + event),
            IP: words(more.get("ip", next((a for a in chain if a < 2**64 - 4096), 0))),
            TID: struct.pack("<II", pid, tid or pid),
            TIME: words(self.tick(time)),
            CPU: words(3),
            PERIOD: words(period),
            READ: more.get("read", b""),
            CHAIN: words(len(chain), *chain),
            RAW: struct.pack("<I", 4) + b"data",
            BRANCHES: words(1, 7, 8, 9),
            REGISTERS: words(more.get("abi", 2), *more.get("registers", (0, 0, 0))),
            DUMP: words(len(dump)) + (dump + words(len(dump)) if dump else b""),
        }
        body = b"".join(part for bit, part in parts.items() if self.events[event].fields & bit)
        self.records.append(record(9, body, misc))
        return self

    def add(self, *records):
        self.records += records
        return self

    def build_id(self, path, build_id):
        body = struct.pack("<i20sI", -1, build_id, len(build_id)) + padded(path)
        self.features[2] = self.features.get(2, b"") + record(0, body, 1 << 15)
        return self

    def all_features(self):
        names = struct.pack("<II", len(self.events), 128) + b"".join(
            attribute(event) + struct.pack("<I", 1) + string(event.name) + words(100 + n)
            for n, event in enumerate(self.events)
        )
        return dict(sorted({12: names, **self.features}.items()))

    def file(self):
        count, data, features = len(self.events), b"".join(self.records), self.all_features()
        ids = words(*range(100, 100 + count))
        entries = b"".join(attribute(e) + words(104 + 8 * n, 8) for n, e in enumerate(self.events))
        start = 104 + len(ids) + len(entries)
        bits = sum(1 << number for number in features).to_bytes(32, "little")
        header = words(104, 144, 104 + len(ids), len(entries), start, len(data), 0, 0) + bits
        table, at = b"", start + len(data) + 16 * len(features)
        for body in features.values():
            table, at = table + words(at, len(body)), at + len(body)
        return b"PERFILE2" + header + ids + entries + data + table + b"".join(features.values())

    def pipe(self):
        head = [record(64, attribute(e) + words(100 + n)) for n, e in enumerate(self.events)]
        head += [record(80, words(n) + body) for n, body in self.all_features().items()]
        return b"PERFILE2" + words(16) + b"".join(head + self.records)
