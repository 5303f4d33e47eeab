"""Makes chunks of JFR, by the format's rules."""

import struct

# In a field's type, * marks a pool key and [ an array.
SAMPLE = "stackTrace:*jdk.types.StackTrace eventThread:*java.lang.Thread"
CLASSES = {
    "long": "",
    "boolean": "",
    "java.lang.String": "",
    "java.lang.Thread": "javaName:java.lang.String osName:java.lang.String osThreadId:long"
    " javaThreadId:long",
    "java.lang.Class": "name:java.lang.String",
    "jdk.types.Method": "type:*java.lang.Class name:java.lang.String",
    "jdk.types.FrameType": "description:java.lang.String",
    "jdk.types.ThreadState": "name:java.lang.String",
    "jdk.types.StackFrame": "method:*jdk.types.Method type:*jdk.types.FrameType",
    "jdk.types.StackTrace": "truncated:boolean frames:[jdk.types.StackFrame",
    "jdk.ExecutionSample": SAMPLE + " state:*jdk.types.ThreadState",
    "profiler.WallClockSample": SAMPLE + " samples:long",
    "profiler.Malloc": SAMPLE + " size:long",
    "jdk.ObjectAllocationSample": SAMPLE + " objectClass:*java.lang.Class weight:long",
    "jdk.ObjectAllocationInNewTLAB": SAMPLE + " allocationSize:long tlabSize:long",
    "jdk.CPUTimeSample": SAMPLE,
    "jdk.CPUTimeSamplesLost": "lostSamples:long",
    "Endless": "inner:Endless",
}
IDS = {name: number for number, name in enumerate(CLASSES, 2)}
POOLS = {
    "java.lang.Thread": [(1, "main", "java", 7, 1), (2, None, "GC", 8, 0)],
    "java.lang.Class": [(1, "a/B$$Lambda/0x12"), (2, "libc.so.6"), (3, "[[La/C;")],
    "jdk.types.Method": [(1, 1, "run"), (2, 2, "read")],
    "jdk.types.FrameType": [(0, "Inlined"), (1, "Native")],
    "jdk.types.StackTrace": [(1, 0, 1, 1, 0), (2, 1, 1, 1, 0), (3, 0, 2, 2, 1, 1, 0)],
}


def pack(*values):
    packed = b""
    for value in values:
        if isinstance(value, str):
            value = pack(3, len(value.encode())) + value.encode()
        if isinstance(value, bytes):
            packed += value
            continue
        value = value or 0
        for _ in range(8):
            if value < 128:
                break
            packed += bytes([value & 127 | 128])
            value >>= 7
        packed += bytes([value])
    return packed


def record(*values):
    body = pack(*values)
    size = len(body) + 4
    return bytes(size >> shift & 127 | 128 * (shift < 21) for shift in (0, 7, 14, 21)) + body


def metadata():
    strings = {}

    def element(tag, attributes, children=()):
        words = [tag, *(str(word) for pair in attributes.items() for word in pair)]
        tag, *rest = [strings.setdefault(word, len(strings)) for word in words]
        return pack(tag, len(attributes), *rest, len(children), *children)

    def field(text):
        name, kind = text.split(":")
        marks = {"*": {"constantPool": "true"}, "[": {"dimension": 1}}.get(kind[0], {})
        return element("field", {"name": name, "class": IDS[kind.lstrip("*[")], **marks})

    classes = [
        element("class", {"name": name, "id": IDS[name]}, [field(f) for f in fields.split()])
        for name, fields in CLASSES.items()
    ]
    root = element("root", {}, [element("metadata", {}, classes)])
    return record(0, 0, 0, 0, len(strings), *strings, root)


def chunk(*events, pools=None):
    pools = [
        pack(IDS.get(name, 99), len(entries), *(pack(*entry) for entry in entries))
        for name, entries in {**POOLS, **(pools or {})}.items()
    ]
    start = metadata()
    body = start + record(1, 0, 0, 0, 0, len(pools), *pools)
    body += b"".join(record(IDS[name], *values) for name, *values in events)
    places = 68 + len(body), 68 + len(start), 68
    return struct.pack(">4sHH7QBBH", b"FLR", 2, 1, *places, 0, 0, 0, 10**9, 0, 0, 1) + body


def sample(trace=1, thread=1, state=0):
    return "jdk.ExecutionSample", trace, thread, state
