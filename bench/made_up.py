"""For each of several formats, a profile with a given number of functions in a random call tree."""

import json
import marshal
import random
import struct
from collections.abc import Callable, Iterator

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


def frames(stack: list[int], before: str = "") -> str:
    return "".join(f"    {before}f{function}\n" for function in stack)


READERS: dict[str, Callable[[int], bytes]] = {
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
