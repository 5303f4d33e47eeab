"""Made-up runs of a program, whose true figures are known by construction."""

import random
from collections import Counter, defaultdict, namedtuple

EVENTS = ["Ir", "Dr", "Miss"]
Function = namedtuple("Function", "name file object")
# `stack` holds functions, and `site` is the caller's line.
Call = namedtuple("Call", "stack site lines children")


def added(a, b):
    return [x + y for x, y in zip(a, b)]


def whole_cost(call):
    costs = [0] * len(EVENTS)
    for part in [*call.lines.values(), *map(whole_cost, call.children)]:
        costs = added(costs, part)
    return costs


class Run:
    """A tree of calls among a few functions, with direct and mutual recursion if asked."""

    def __init__(self, seed, functions=8, calls=60, recursive=True):
        self.random = random.Random(seed)
        self.functions = [
            Function(f"f{i}", f"src/{i % 3}.c", f"lib{i % 2}.so") for i in range(functions)
        ]
        self.calls = [self.new_call((Function("main", "src/main.c", "app"),), 0)]
        for _ in range(calls):
            caller = self.random.choice(self.calls[-12:])
            choices = [
                function
                for function in self.functions
                if recursive
                or caller.stack[-1].name == "main"
                or function.name > caller.stack[-1].name
            ]
            if choices:
                stack = caller.stack + (self.random.choice(choices),)
                self.calls.append(self.new_call(stack, self.random.randint(1, 4)))
                caller.children.append(self.calls[-1])

    def new_call(self, stack, site):
        lines = {}
        for _ in range(self.random.randint(1, 3)):
            file = self.random.choice([stack[-1].file] * 3 + ["src/inline.h"])
            size = self.random.choice([9, 999, 10**9])
            lines[file, self.random.randint(1, 9)] = [
                self.random.randint(1, size),
                self.random.randint(0, 50),
                self.random.randint(0, 1),
            ]
        return Call(stack, site, lines, [])

    def total(self, event="Ir"):
        return whole_cost(self.calls[0])[EVENTS.index(event)]

    def sum_by(self, keys_of, event="Ir"):
        sums = Counter()
        for call in self.calls:
            for place, costs in call.lines.items():
                for key in keys_of(call.stack, place):
                    sums[key] += costs[EVENTS.index(event)]
        return {key: cost for key, cost in sums.items() if cost}

    def self_costs(self, event="Ir"):
        return self.sum_by(lambda stack, _: [stack[-1].name], event)

    def inclusive_costs(self, event="Ir", part="name"):
        return self.sum_by(lambda stack, _: {getattr(frame, part) for frame in stack}, event)

    def line_costs(self, event="Ir"):
        return self.sum_by(lambda stack, place: [(stack[-1].name, *place)], event)

    def stacks(self, event="Ir", join_repeats=False):
        def text(stack, _):
            return [";".join(without_repeats(stack) if join_repeats else [f.name for f in stack])]

        return self.sum_by(text, event)

    def call_counts(self):
        return dict(Counter(call.stack[-1].name for call in self.calls[1:]))

    def folded(self, event="Ir"):
        return "".join(f"{stack} {cost}\n" for stack, cost in self.stacks(event).items())

    def cachegrind(self):
        lines = ["desc: made up", "cmd: app", "events: " + " ".join(EVENTS)]
        for call in self.calls:
            for (file, line), costs in call.lines.items():
                lines += [f"fl={file}", f"fn={call.stack[-1].name}", words(line, *costs)]
        return "\n".join(lines + ["summary: " + words(*whole_cost(self.calls[0])), ""])

    def callgrind(self, levels=True, chains=False, instructions=False):
        """As Valgrind would write it, with name ids and relative positions."""

        def node(call):
            function = call.stack[-1]
            level = "'2" if levels and function in call.stack[:-1] else ""
            callers = without_repeats(call.stack)[-2::-1] if chains else []
            return function._replace(name="'".join([function.name + level, *callers]))

        blocks = defaultdict(list)
        for call in self.calls:
            blocks[node(call)].append(call)
        writer = Writer(instructions)
        for function, calls in blocks.items():
            writer.name("ob", "ob", function.object)
            writer.name("fl", "fl", function.file)
            writer.name("fn", "fn", function.name)
            for call in calls:
                writer.costs(call, node)
        return writer.text(whole_cost(self.calls[0]))


def without_repeats(stack):
    return [frame.name for i, frame in enumerate(stack) if not i or frame != stack[i - 1]]


def words(*values):
    return " ".join(map(str, values))


class Writer:
    def __init__(self, instructions):
        self.instructions, self.lines, self.ids, self.base = instructions, [], {}, 0

    def name(self, key, space, name):
        is_new = (space, name) not in self.ids
        number = self.ids.setdefault((space, name), len(self.ids) + 1)
        self.lines.append(f"{key}=({number})" + (f" {name}" if is_new else ""))

    def position(self, line):
        """Each line is four bytes of code."""
        step = line - self.base
        address = hex(0x1000 + 4 * line) if not self.base or line % 3 == 0 else f"{4 * step:+}"
        return (address + " " if self.instructions else "") + (f"{step:+}" if step else "*")

    def costs(self, call, node):
        for (file, line), costs in call.lines.items():
            self.name("fi", "fl", file)
            self.lines.append(words(self.position(line), *costs))
            self.base = line
            if self.instructions:
                self.lines += [f"jcnd=1/2 {self.position(line + 1)}", self.position(line)]
        self.name("fe", "fl", call.stack[-1].file)
        for child in call.children:
            callee = node(child)
            self.name("cob", "ob", callee.object)
            self.name("cfi", "fl", callee.file)
            self.name("cfn", "fn", callee.name)
            self.lines += [
                f"calls=1 {self.position(1)}",
                words(self.position(child.site), *whole_cost(child)),
            ]

    def text(self, total):
        header = [
            "# callgrind format",
            "creator: callgrind-3.19.0",
            "cmd: app",
            "positions: " + ("instr line" if self.instructions else "line"),
            "events: " + " ".join(EVENTS),
        ]
        return "\n".join(header + self.lines + ["totals: " + words(*total), ""])
