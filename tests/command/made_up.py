"""For each format, a profile with a given number of functions in a random call tree."""

import json
import marshal
import random
import struct
from collections.abc import Callable, Iterator

import jfr_files
import perf_files
import pprof_files

THREADS = 4
MAP = "MAPPED_LIBRARIES:\n00000000-7fffffff r-xp 00000000 08:01 7 /no/app\n"


def parents(size: int) -> list[int]:
    """Function 0 is the root, and most lie about ten calls below it."""
    pick = random.Random(1).randrange
    return [0] + [pick(function) for function in range(1, size)]


def stacks(size: int) -> Iterator[list[int]]:
    """One that ends in each function, from the innermost."""
    parent = parents(size)
    for function in range(size):
        stack = [function]
        while stack[-1]:
            stack.append(parent[stack[-1]])
        yield stack


def joined(head: str, record: Callable[[list[int]], str], size: int, tail: str = "") -> bytes:
    return "".join([head, *map(record, stacks(size)), tail]).encode()


def heaptrack(size: int) -> bytes:
    lines = ["v 10500 3", "X app", "I 1000 1"]
    for i, parent in enumerate(parents(size)):
        lines += [f"s {len(str(i)) + 1:x} f{i}", f"i {i:x} 0 {i + 1:x}"]
        lines += [f"t {i + 1:x} {i and parent + 1:x}", f"a 8 {i + 1:x}"]
        lines += [f"+ {i:x}", f"+ {i:x}", f"- {i:x}", f"c {i:x}"]
    return "\n".join([*lines, ""]).encode()


def massif(size: int) -> bytes:
    head = "cmd: app\ntime_unit: i\nsnapshot=0\ntime=0\nmem_heap_B=8\nmem_heap_extra_B=0\n"
    head += f"mem_stacks_B=0\nheap_tree=peak\nn{size}: {8 * size} (heap allocation functions)\n"
    return joined(head, lambda s: "".join(f"n{min(f, 1)}: 8 0x1: f{f}\n" for f in s), size)


def dhat(size: int) -> bytes:
    costs = dict.fromkeys("tb tbk gb gbk eb ebk".split(), 8)
    places = [costs | {"fs": [f + 1 for f in stack]} for stack in stacks(size)]
    frames = ["[root]", *(f"0x1: f{f} (a.c:1)" for f in range(size))]
    return json.dumps(
        {"dhatFileVersion": 2, "mode": "heap", "pps": places, "ftbl": frames}
    ).encode()


def addresses(stack: list[int]) -> str:
    return " ".join(hex(16 * function + 16) for function in stack)


def gperftools_cpu(size: int) -> bytes:
    words = [0, 3, 0, 1000, 0]
    for stack in stacks(size):
        words += [1, len(stack), *(16 * function + 16 for function in stack)]
    return struct.pack(f"<{len(words) + 3}Q", *words, 0, 1, 0) + MAP.encode()


def pstats(size: int) -> bytes:
    keys = [("a.py", function, f"f{function}") for function in range(size)]
    calls = 1, 1, 1e-6, 1e-6
    pairs = zip(keys, parents(size))
    return marshal.dumps({key: (*calls, {keys[parent]: calls}) for key, parent in pairs})


def gprof(size: int) -> bytes:
    callees: list[list[str]] = [[] for _ in range(size)]
    for function, parent in enumerate(parents(size)):
        callees[parent].append(f" 0.01 0.00 1/1 f{function}\n")
    entries = (f"[{f}] 1.0 0.01 0.00 1 f{f}\n{''.join(callees[f])}-----\n" for f in range(size))
    return "".join(["index % time self children called name\n", *entries]).encode()


def firefox(size: int) -> bytes:
    rows = list(range(size))
    thread = {
        "samples": {"stack": rows, "time": rows},
        "stackTable": {"frame": rows, "prefix": [None, *parents(size)[1:]]},
        "frameTable": {"func": rows},
        "funcTable": {"name": rows},
        "stringArray": [f"f{row}" for row in rows],
    }
    return json.dumps({"meta": {"preprocessedProfileVersion": 49}, "threads": [thread]}).encode()


def stackprof(size: int) -> bytes:
    raw = [number for stack in stacks(size) for number in (len(stack), *stack[::-1], 1)]
    frames = {function: {"name": f"f{function}"} for function in range(size)}
    return json.dumps({"mode": "cpu", "frames": frames, "raw": raw}).encode()


def subtree_sizes(size: int) -> list[int]:
    """The inclusive costs, where each function costs 1."""
    sizes = [1] * size
    for function, parent in list(enumerate(parents(size)))[:0:-1]:
        sizes[parent] += sizes[function]
    return sizes


def callees_of(size: int) -> list[list[int]]:
    callees: list[list[int]] = [[] for _ in range(size)]
    for function, parent in list(enumerate(parents(size)))[1:]:
        callees[parent].append(function)
    return callees


def callgrind(size: int) -> bytes:
    """Each function's cost follows its calls."""
    sizes, lines = subtree_sizes(size), ["creator: callgrind-3.19.0", "events: Ir Dr"]
    for function, callees in enumerate(callees_of(size)):
        lines += [f"fn=f{function}", "1 0 1"]
        lines += [f"cfn=f{f}\ncalls=1 1\n+1 {sizes[f]}\n* 0 1" for f in callees] + ["+1 1"]
    return "\n".join([*lines, f"totals: {size} {2 * size - 1}\n"]).encode()


def cachegrind(size: int) -> bytes:
    blocks = "".join(f"fl={f % 99}.c\nfn=f{f}\n1 1 0\n2 0 1\n" for f in range(size))
    return f"cmd: app\nevents: Ir Dr\n{blocks}summary: {size} {size}\n".encode()


def perf_script(stack: list[int]) -> str:
    return "app 1 1.000000: 1 cycles:\n" + "".join(f"\t{f:x} f{f} (/a)\n" for f in stack) + "\n"


def perf_data(size: int) -> bytes:
    recording = perf_files.Recording().map(16, 16 * size, "/no/app")
    for stack in stacks(size):
        recording.sample(*(16 * function + 16 for function in stack))
        if stack[0] % 1000 == 0:
            recording.add(perf_files.ROUND)
    return bytes(recording.file())


def pprof(size: int) -> bytes:
    places = [pprof_files.Location((pprof_files.Line(f"f{f}"),)) for f in range(size)]
    return bytes(pprof_files.encode({tuple(places[f] for f in s): 1 for s in stacks(size)}))


def jfr(size: int) -> bytes:
    pools = {
        "jdk.types.Method": [(f + 1, 1, f"f{f}") for f in range(size)],
        "jdk.types.StackTrace": [
            (s[0] + 1, 0, len(s), *(n for f in s for n in (f + 1, 1))) for s in stacks(size)
        ],
    }
    return bytes(jfr_files.chunk(*(jfr_files.sample(f + 1) for f in range(size)), pools=pools))


def steps(size: int) -> Iterator[tuple[int, bool, int]]:
    """A walk through the tree: a function, whether it ends, and the time. Each takes 1 itself."""
    callees, waiting, time = callees_of(size), [(0, False)], 0
    while waiting:
        function, ends = waiting.pop()
        time += ends
        yield function, ends, time
        if not ends:
            waiting += [(function, True), *((callee, False) for callee in callees[function])]


def xray_header(version: int, kind: int) -> bytes:
    return struct.pack("<HHIQ16x", version, kind, 3, 10**9)


def xray_basic(size: int) -> bytes:
    return xray_header(3, 0) + b"".join(
        struct.pack("<HBBiQII8x", 0, 0, ends, function + 1, time, thread, 9)
        for thread in range(THREADS)
        for function, ends, time in steps(size)
    )


def xray_fdr(size: int) -> bytes:
    """The threads' buffers take turns."""

    def metadata(kind: int, layout: str, *values: int) -> bytes:
        return struct.pack("<B" + layout, kind << 1 | 1, *values).ljust(16, b"\0")

    walk, parts, length = list(steps(size)), [xray_header(5, 1)], 2000
    for first in range(0, len(walk), length):
        records = walk[slice(first, first + length)]
        start = records[0][2] - records[0][1]
        body = metadata(4, "QI", first, 0) + metadata(2, "HQ", 0, start)
        body += b"".join(struct.pack("<II", f + 1 << 4 | ends << 1, ends) for f, ends, _ in records)
        for thread in range(THREADS):
            parts += [metadata(7, "Q", len(body) + 16), metadata(0, "I", thread), body]
    return b"".join(parts)


def xray_profile(size: int) -> bytes:
    sizes = subtree_sizes(size)
    paths = b"".join(
        struct.pack(f"<{len(s)}IIQQ", *(f + 1 for f in s), 0, 1, sizes[s[0]]) for s in stacks(size)
    )
    return struct.pack("<IIQ", len(paths) + 16, 0, 1) + paths


def xray_yaml(size: int) -> bytes:
    line = "  - {{ type: 0, func-id: {}, cpu: 0, thread: 1, kind: function-{}, tsc: {} }}\n"
    records = (line.format(f + 1, ("enter", "exit")[ends], time) for f, ends, time in steps(size))
    return "".join(
        ["---\nheader:\n  version: 3\n  type: 0\nrecords:\n", *records, "...\n"]
    ).encode()


def trace(size: int) -> bytes:
    events = [
        {"pid": 1, "tid": 1, "ph": "BE"[ends], "ts": time, "name": f"f{function}"}
        for function, ends, time in steps(size)
    ]
    return json.dumps({"traceEvents": events}).encode()


def cpuprofile(size: int, repeats: int = 1) -> bytes:
    nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]}] + [
        {"id": f + 2, "callFrame": {"functionName": f"f{f}"}, "children": [c + 2 for c in callees]}
        for f, callees in enumerate(callees_of(size))
    ]
    samples = list(range(2, size + 2)) * repeats
    times = {"startTime": 0, "endTime": len(samples) + 1, "timeDeltas": [1] * len(samples)}
    return json.dumps({"nodes": nodes, "samples": samples, **times}).encode()


def speedscope(size: int) -> bytes:
    profile: dict[str, object] = {"type": "sampled", "unit": "none", "weights": [1] * size}
    profile["samples"] = [stack[::-1] for stack in stacks(size)]
    shared = {"frames": [{"name": f"f{function}"} for function in range(size)]}
    return json.dumps({"shared": shared, "profiles": [profile]}).encode()


def frames(stack: list[int], before: str = "") -> str:
    return "".join(f"    {before}f{function}\n" for function in stack)


READERS: dict[str, Callable[[int], bytes]] = {
    "Callgrind": callgrind,
    "Cachegrind": cachegrind,
    "folded": lambda n: joined("", lambda s: ";".join(f"f{f}" for f in s[::-1]) + " 1\n", n),
    "perf script": lambda n: joined("", perf_script, n),
    "perf.data": perf_data,
    "pprof": pprof,
    "JFR": jfr,
    "XRay, basic": xray_basic,
    "XRay, FDR": xray_fdr,
    "XRay, profile": xray_profile,
    "XRay, YAML": xray_yaml,
    "trace": trace,
    "cpuprofile": cpuprofile,
    "speedscope": speedscope,
    "heaptrack": heaptrack,
    "Massif": massif,
    "DHAT": dhat,
    "gperftools, heap": lambda n: joined(
        "heap profile: 1: 8 [1: 8] @ heapprofile\n",
        lambda stack: f"1: 8 [1: 8] @ {addresses(stack)}\n",
        n,
        MAP,
    ),
    "gperftools, CPU": gperftools_cpu,
    "jemalloc": lambda n: joined(
        "heap_v2/8\n", lambda stack: f"@ {addresses(stack)}\n t*: 1: 8 [0: 0]\n", n, MAP
    ),
    "cProfile": pstats,
    "gprof": gprof,
    "Firefox": firefox,
    "stackprof": stackprof,
    "bpftrace": lambda n: joined("", lambda stack: f"@[\n{frames(stack)}]: 1\n", n),
    "BCC": lambda n: joined("", lambda stack: f"{frames(stack)}    - app (1)\n     1\n", n),
    "DTrace": lambda n: joined("", lambda stack: f"{frames(stack, 'app`')}     1\n", n),
}
