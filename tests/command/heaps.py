"""Made-up runs of a heap, whose true figures come from copying all that is live at every step."""

import random
from collections import Counter

NAMES = "main load parse store grow".split()
EVENTS = "peak-bytes peak-count alloc-bytes alloc-count leaked-bytes leaked-count".split()


class HeapRun:
    def __init__(self, seed, steps=300):
        roll = random.Random(seed)
        paths = [("main", *roll.choices(NAMES[1:], k=roll.randrange(3))) for _ in range(8)]
        self.kinds = [(roll.choice([0, 8, 8, 100, 4096]), roll.choice(paths)) for _ in range(15)]
        self.calls, live, self.end = [], [], 0
        for step in range(steps):
            self.end += roll.choice([0, 0, 0, 0, 1, 10])
            if live and roll.random() < (0.3 if step // 50 % 2 == 0 else 0.65):
                kind = live.pop(roll.choice([-1, roll.randrange(len(live))]))
                self.calls.append((self.end, -1, kind))
            else:
                live.append(roll.randrange(len(self.kinds)))
                self.calls.append((self.end, 1, live[-1]))
        self.end += 5

    def heaptrack(self):
        lines = ["v 10500 3", "X ./app", "I 1000 100"]
        lines += [f"s {len(name):x} {name}" for name in [*NAMES, "malloc"]]
        lines += [f"i {site:x} 0 {site:x}" for site in range(1, len(NAMES) + 2)]
        traces = 0
        for size, path in self.kinds:
            for depth, name in enumerate([*path, "malloc"]):
                lines.append(f"t {[*NAMES, 'malloc'].index(name) + 1:x} {depth and traces:x}")
                traces += 1
            lines.append(f"a {size:x} {traces:x}")
        for time, sign, kind in self.calls:
            lines += [f"c {time:x}", f"{'+' if sign > 0 else '-'} {kind:x}"]
        return "\n".join([*lines, f"c {self.end:x}", ""])

    def size(self, blocks):
        return sum(self.kinds[kind][0] * count for kind, count in blocks.items())

    def figures(self, start=0, end=float("inf")):
        """By event, and then by folded stack, for a range of milliseconds."""
        live, allocated, temporary, states, last = Counter(), Counter(), Counter(), [], None
        for time, sign, kind in (call for call in self.calls if call[0] < end):
            if time >= start and not states:
                states.append(live.copy())
            live[kind] += sign
            if time >= start:
                states.append(live.copy())
                allocated[kind] += sign > 0
                temporary[kind] += sign < 0 and last == (1, kind)
            last = sign, kind
        peak = max(states or [live], key=self.size)
        figures = {event: Counter() for event in [*EVENTS, "temporary-count"]}
        for kind, (size, path) in enumerate(self.kinds):
            figures["temporary-count"][";".join(path)] += temporary[kind]
            for noun, blocks in ("peak", peak), ("alloc", allocated), ("leaked", live):
                figures[f"{noun}-bytes"][";".join(path)] += blocks[kind] * size
                figures[f"{noun}-count"][";".join(path)] += blocks[kind]
        return {event: +stacks for event, stacks in figures.items()}

    def totals(self, *span):
        return {event: sum(stacks.values()) for event, stacks in self.figures(*span).items()}
