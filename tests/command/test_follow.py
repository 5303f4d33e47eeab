"""The commands calls, graph and annotate."""

import json
import os
import re
import xml.etree.ElementTree as ElementTree
from collections import Counter

from programs import Run
from support import DATA, CommandTest, without_color

SAMPLES = DATA / "callgrind"

LIBRARY = """\
volatile long sink;
static inline __attribute__((always_inline)) void step(int i) { sink += i; }
void spin(int n)
{
    for (int i = 0; i < n; i++)
        if (i % 4)
            step(i);
}
"""
PROGRAM = """\
void spin(int n);
void light(void) { spin(10); }
void heavy(void)
{
    for (int i = 0; i < 7; i++)
        spin(1000);
}
int main(void)
{
    light();
    heavy();
    return 0;
}
"""


def true_edges(run):
    return run.sum_by(lambda stack, _: {(a.name, b.name) for a, b in zip(stack, stack[1:])})


def parse_dot(text):
    """Nodes by name with their labels' other lines, and edges with their attributes."""
    labels = {
        n: label.split("\\n") for n, label in re.findall(r'^  (n\d+) \[label="(.*?)",', text, re.M)
    }
    edges = re.findall(r"^  (n\d+) -> (n\d+) \[(.*)\];", text, re.M)
    return (
        {label[0]: label[1:] for label in labels.values()},
        {(labels[a][0], labels[b][0]): rest for a, b, rest in edges},
    )


class Calls(CommandTest):
    def test_edges_are_exact_or_marked_bounds(self):
        kinds = Counter()
        for seed in range(24):
            run = Run(seed, functions=5, calls=14, recursive=seed % 4 > 0)
            name = self.write("run", run.callgrind(levels=seed % 3 > 0, chains=seed % 6 == 1))
            counts = Counter((call.stack[-2].name, call.stack[-1].name) for call in run.calls[1:])
            for function in run.self_costs():
                (row,) = self.json("calls", function, name)["rows"]
                found = [((other["name"], function), other) for other in row["callers"]]
                found += [((function, other["name"]), other) for other in row["callees"]]
                self.assertEqual(
                    {ends for ends, _ in found}, {ends for ends in counts if function in ends}
                )
                for ends, edge in found:
                    truth = true_edges(run)[ends]
                    kinds[edge["exact"]] += 1
                    self.assertEqual(edge["calls"], counts[ends])
                    self.assertTrue(edge["exact"] or seed % 4 > 0)
                    self.assertLessEqual(truth, edge["inclusive"]["Ir"])
                    self.assertLessEqual(
                        edge["inclusive"]["Ir"], truth if edge["exact"] else run.total()
                    )
        self.assertEqual(set(kinds), {True, False})

    def test_stacks_give_exact_edges(self):
        sample = SAMPLES / "xdebug.out.gz"
        expected = Counter()
        for stack, cost in self.stacks("-q", sample).items():
            frames = stack.split(";")
            expected.update({ends: cost for ends in zip(frames, frames[1:])})
        for (caller, callee), cost in expected.items():
            (row,) = self.json("calls", caller, sample)["rows"]
            (edge,) = [edge for edge in row["callees"] if edge["name"] == callee]
            self.assertEqual((edge["inclusive"]["Time_(10ns)"], edge["exact"]), (cost, True))

    def test_the_table_and_names(self):
        text = "events: A\nfn=main\n1 4\ncfn=ns::work(int)\ncalls=4 1\n1 6\n"
        text += "fn=ns::work(int)\n1 6\nfn=worker\n1 0\n"
        self.assertRegex(
            self.quern("calls", "ns::w", stdin=text), r"Callers +6 +60.00% +4 +1.50 +main\n"
        )
        self.refuses(
            r"part of 2 .*\n    ns::work\(int\)\n    worker\n",
            "calls",
            "wor",
            stdin=text,
            status=2,
        )
        self.refuses(r"nearest are:\n    main\n", "calls", "mian", stdin=text, status=2)

    def test_a_name_that_ends_in_what_was_typed_is_offered_first(self):
        text = "m::ack(int) 2\nn::ack() 1\nbacks 5\nprint_backtrace 9\n"
        offered = r"of:\n    m::ack\(int\)\n    n::ack\(\)\n    print_backtrace\n    backs\n"
        self.refuses(offered, "calls", "ack", stdin=text, status=2)

    def test_a_part_of_a_name_may_fit_its_namesakes(self):
        text = "events: A\nfl=a.c\nfn=foo_x\n1 1\nfl=b.c\nfn=foo_x\n1 2\n"
        self.assertEqual(len(self.json("calls", "foo", stdin=text)["rows"]), 2)


class Graph(CommandTest):
    def test_recursion_stays_under_the_total(self):
        nodes, edges = parse_dot(self.quern("graph", "--threshold=0", SAMPLES / "rec.out"))
        # 49.62% is what a run with full caller chains gives; callgrind2dot shows 250% for fib'2.
        self.assertRegex(nodes["fib"][0], r"/ 49.62%$")
        self.assertIn(" 47.76%", edges["fib", "fib"])
        self.assertLessEqual(max(map(float, re.findall(r"([\d.]+)%", str((nodes, edges))))), 100)

    def test_the_threshold_is_of_inclusive_cost(self):
        run = Run(1, functions=9, calls=20)
        for event in "Ir", "Dr":
            nodes, _ = parse_dot(
                self.quern("graph", "--threshold=30", "-e", event, stdin=run.callgrind())
            )
            costs = run.inclusive_costs(event)
            self.assertEqual(
                set(nodes), {name for name in costs if costs[name] * 100 >= 30 * run.total(event)}
            )

    def test_focus_and_depth(self):
        chain = (
            "events: A\n"
            + "".join(f"fn=f{i}\n1 1\ncfn=f{i + 1}\ncalls=1 1\n1 {9 - i}\n" for i in range(9))
            + "fn=f9\n1 1\n"
        )
        for options, expected in (
            ("", "345"),
            ("--depth 2", "23456"),
            ("--focus-function=f9", "34589"),
        ):
            nodes, _ = parse_dot(
                self.quern("graph", "--focus-function=f4", *options.split(), stdin=chain)
            )
            self.assertEqual(sorted(nodes), [f"f{digit}" for digit in expected])
            self.assertEqual(nodes["f4"][0], "10.00% / 60.00%")

    def test_a_cap_says_what_it_left_out_and_nothing_floats(self):
        dotted = 0
        for seed in range(12):
            text = self.quern(
                "graph",
                "--max-nodes",
                "6",
                "--edge-threshold",
                "50",
                stdin=Run(seed, 30, 200).callgrind(),
            )
            nodes, edges = parse_dot(text)
            self.assertEqual(len(nodes), 6)
            self.assertIn("past --max-nodes 6", text)
            dotted += text.count("style=dotted")
            reached = {"main"}
            for _ in nodes:
                reached |= {callee for caller, callee in edges if caller in reached}
            self.assertEqual(reached, set(nodes))
        self.assertGreater(dotted, 0)

    def test_any_name_stays_text(self):
        names = ['say "hi"\\', "a&amp;b<c>\\N\\l", "x" * 20000 + "é"]
        text = "events: A\n" + "".join(f"fn={name}\n1 1\n" for name in names)
        self.quern("graph", "-o", "g.svg", stdin=text.encode() + b"fn=\x01\xff\n1 1\n")
        picture = ElementTree.parse(self.folder / "g.svg")
        tips = [
            value
            for node in picture.iter()
            for key, value in node.items()
            if key.endswith("}title")
        ]
        for name in names + ["\ufffd\ufffd"]:
            self.assertTrue(any(tip.startswith(name) for tip in tips), (name[:20], str(tips)[:200]))
        self.assertLessEqual(set(names[:2]), {node.text for node in picture.iter()})

    def test_long_names_are_shortened(self):
        for name, label in (
            (
                "std::vector<int, std::allocator<int> > ns::make<int>(int, char const*) const",
                "ns::make<int>",
            ),
            (
                "<alloc::vec::Vec<T> as core::ops::Drop>::drop::h0123456789abcdef",
                "alloc::vec::Vec<T>::drop",
            ),
            (
                "(anonymous namespace)::Set<int>::operator<<(int) [clone .isra.0]",
                "Set<int>::operator<<",
            ),
        ):
            self.assertEqual(
                list(parse_dot(self.quern("graph", stdin=f"events: A\nfn={name}\n1 1\n"))[0]),
                [label],
            )

    def test_a_long_scope_is_cut_between_its_parts(self):
        name = "org.example.List org.example.compiler.syntax.Tree$Block.accept(int)"
        drawn = self.quern("graph", stdin=f"{name} 1\n")
        self.assertIn('label="…compiler.syntax.Tree$Block.\\naccept\\n', drawn)

    def test_dot_accepts_every_sample(self):
        for case in json.loads((DATA / "callgrind.json").read_text()):
            self.quern(
                "graph", "-q", "--dot-file=g.dot", *(SAMPLES / name for name in case["inputs"])
            )
            self.assertIn("</svg>", self.tool("dot", "-Tsvg", "g.dot"))

    def test_pictures_need_graphviz(self):
        for name, magic in ("g.png", b"\x89PNG"), ("g.pdf", b"%PDF"):
            self.quern("graph", "-o", name, SAMPLES / "rec.out")
            self.assertTrue((self.folder / name).read_bytes().startswith(magic))
        self.refuses(
            "apt install graphviz",
            "graph",
            "-o",
            "no.svg",
            SAMPLES / "rec.out",
            env={"PATH": "/none"},
        )
        self.assertFalse((self.folder / "no.svg").exists())

    def test_the_list_of_functions(self):
        self.assertRegex(
            self.quern("graph", "--list-functions", SAMPLES / "rec.out"),
            r"49.62% +\d+ +fib +\S*rec.c +\S",
        )


class Annotate(CommandTest):
    def record(self):
        self.write("old/spin.c", LIBRARY)
        self.write("old/app.c", PROGRAM)
        old = self.folder / "old"
        self.tool("gcc", "-g", "-O0", "-shared", "-fPIC", "spin.c", "-o", "libspin.so", cwd=old)
        self.tool(
            "gcc",
            "-g",
            "-O0",
            "-pie",
            "-fPIE",
            "app.c",
            "-o",
            "app",
            "-L.",
            "-lspin",
            "-Wl,-z,now,-rpath,$ORIGIN",
            cwd=old,
        )
        self.tool(
            "valgrind",
            "--tool=callgrind",
            "--callgrind-out-file=out",
            "--dump-instr=yes",
            "--collect-jumps=yes",
            old / "app",
        )

    def test_figures_agree_with_callgrind_annotate(self):
        self.record()
        theirs = self.tool(
            "callgrind_annotate",
            "--show-percs=no",
            "--context=99",
            "--threshold=100",
            "--auto=no",
            "out",
            "old/app.c",
        )
        ours = self.quern(
            "annotate",
            "--context=0",
            "out",
            *(f"--function={name}" for name in ("light", "heavy", "main")),
        )
        self.assertEqual(
            Counter(re.findall(r"^ *([\d,]+) +[\d.]+% +\d+ +(.*)$", ours, re.M)),
            Counter(
                re.findall(
                    r"^ *([\d,]+)  +([^ =].*[;{})]|[{}])$", theirs.partition("-- User")[2], re.M
                )
            ),
        )
        calls = re.findall(r"^ *([\d,]+)  => .*:(\w+) \((\d+)x\)", theirs, re.M)
        self.assertEqual(len(calls), 4)
        for cost, callee, count in calls:
            self.assertRegex(ours, f"\n *{cost} .*→ {count}× {callee}\n")
        (edge,) = self.json("calls", "heavy", "out")["rows"][0]["callees"]
        self.assertIn((f"{edge['inclusive']['Ir']:,}", "spin", "7"), calls)

    def test_instructions_of_a_program_and_a_library(self):
        self.record()
        for function, binary in ("heavy", "old/app"), ("spin", "old/libspin.so"):
            ours = self.quern("annotate", "--instructions", "--function", function, "out")
            code = self.tool("objdump", f"--disassemble={function}", "--no-show-raw-insn", binary)
            self.assertEqual(
                re.findall(r"0x([0-9a-f]+)    (\w+)", ours),
                re.findall(r"([0-9a-f]+):\t(\w+)", code),
            )
        # Of the 7,010 turns of the loop, every fourth skips the step.
        self.assertRegex(
            ours, r"spin.c:6  if \(i % 4\)\n(.*\n){2,5}.*↳ 0x\w+: taken 1,753 of 7,010\n"
        )
        bare = self.warns(
            "install binutils",
            "annotate",
            "--instructions",
            "--function=spin",
            "out",
            env={"PATH": "/none"},
        )
        self.assertRegex(bare, r"7,010 +[\d.]+% +0x[0-9a-f]+\n")
        self.write("old/other.c", "long x; void spin(void) { x = 0x123456789; }")
        self.tool("gcc", "-shared", "-fPIC", "old/other.c", "-o", "old/libspin.so")
        self.warns("built again", "annotate", "--instructions", "--function=spin", "out")

    def test_finding_sources(self):
        self.write("out", "events: A\nfl=/build/src/a.c\nfn=f\n2 90\nfi=/build/src/b.h\n1 10\n")
        self.assertRegex(self.quern("annotate", "out"), r"a.c \(not found\)\n.*\n +90 +90.00% +2\n")
        self.write("now/src/a.c", "\ufeffone\r\n\ttwo \x1b[2J\r\nthree")
        os.mkfifo(self.folder / "now/src/b.h")
        for option in "--source-dir=now", "--source-dir=now/src", "--source-map=/build=now":
            text = self.quern("annotate", option, "out")
            self.assertRegex(text, r"1  one\n +90 +90.00% +2      two \ufffd\[2J\n +3  three\n")
            self.assertIn("inlined from /build/src/b.h (not found)", text)
        shown = self.on_terminal("annotate", "--source-dir=now", "out")
        self.assertIn("\033[1;31m    two", shown)
        self.assertIn("three", without_color(shown))

    def test_a_stale_source_gets_a_warning(self):
        self.write("out", "events: A\nfl=a.c\nfn=f\n2 90\n")
        self.write("a.c", "one\n")
        self.warns("a.c has 1 lines.* line 2", "annotate", "out")
        self.write("a.c", "one\ntwo\n")
        os.utime(self.folder / "out", (1, 1))
        self.warns("a.c is newer", "annotate", "out")

    def test_a_recursive_call_stays_under_the_total(self):
        text = self.quern("annotate", "--function=fib", SAMPLES / "rec.out")
        self.assertRegex(text, r"\n *9,5\d\d +47.76% +→ \d+× fib\n")
