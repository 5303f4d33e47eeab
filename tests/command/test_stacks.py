"""Folded stacks, the estimate, and the filters."""

import json
import random
from collections import Counter
from decimal import Decimal

from programs import Run
from support import DATA, CommandTest, by_name, nonzero, totals

PPROF_EXAMPLE = "main;a;b;c 1\nmain;a;c 2\nmain;b;a;b;d 4\nmain;d 8\nc 16\n"


def parsed(text):
    return {
        stack: int(count) for stack, count in (line.rsplit(" ", 1) for line in text.split(", "))
    }


def costs_of(stacks):
    own, inclusive = Counter(), Counter()
    for stack, cost in stacks.items():
        frames = stack.split(";")
        own[frames[-1]] += cost
        inclusive.update({frame: cost for frame in frames})
    return nonzero(own), nonzero(inclusive)


class Folded(CommandTest):
    def test_figures_and_round_trip(self):
        for seed in range(10):
            run = Run(seed)
            lines = run.folded().splitlines(True)
            rows = self.report(stdin=run.folded())["rows"]
            self.assertEqual(by_name(rows, "inclusive", "samples"), run.inclusive_costs())
            for text in run.folded(), "".join(sorted(lines)):
                for size in "0", "200":
                    written = self.quern("merge", stdin=text, env={"QUERN_PIECE_SIZE": size})
                    self.assertEqual(written, "".join(sorted(lines)))

    def test_the_rules_for_lines(self):
        for text, expected in (
            ("\ufeffa;b\t1 \r\n\n# note 5\n#x\n#<K>#m 2\n", {"a;b": 1, "#<K>#m": 2}),
            (";a;;b; 1\n 2\nz 0\n", {"a;b": 1, "[unknown]": 2}),
            ("a 1.5\na 2.5e-1\nb 3.\nc 1E+2\n", {"a": Decimal("1.75"), "b": 3, "c": 100}),
            (
                "m;<[u8; 32] as H>::h;[x;y 1\nm;<[u8;z 2\n",
                {"m;<[u8: 32] as H>::h;[x;y": 1, "m;<[u8;z": 2},
            ),
            ("[p;a;b 1\n[p;a;b tid=4];f 2\n", {"[p;a;b": 1, "[p:a:b tid=4];f": 2}),
            ("run_[j] 1\nrun_[0] 2\nrun_[x] 4\n_[j] 8\n", {"run": 3, "run_[x]": 4, "_[j]": 8}),
            ("worker 7 1\nidle 2\n", {"worker 7": 1, "idle": 2}),
        ):
            self.assertEqual(self.stacks(stdin=text), expected)
        self.assertEqual(self.stacks("--frame-types", stdin="a_[k];b_[1] 1"), {"a_[k];b_[1]": 1})

    def test_two_columns(self):
        text = "a;b_[j] 1 2\na;b_[j] 1 3\na;c 8 0\na 0.5 1\n"
        self.assertEqual(self.stacks("-q", stdin=text), {"a;b": 5, "a": 1})
        self.assertEqual(self.quern("merge", "-q", stdin=text), "a 0.5 1\na;b 2 5\na;c 8 0\n")
        self.assertEqual(
            self.stacks("-qe", "baseline", stdin=text), {"a;b": 2, "a;c": 8, "a": Decimal("0.5")}
        )

    def test_a_number_that_may_be_a_column_or_part_of_a_name(self):
        ids = "thread 7001 12\nthread 7002 30\n"
        self.warns("comes twice.*--columns 1", stdin=ids)
        self.warns("comes twice", stdin="a;b 1 2\n" * 2)
        self.assertEqual(
            self.stacks("--columns=1", stdin=ids), {"thread 7001": 12, "thread 7002": 30}
        )
        self.assertEqual(self.stacks("--columns=2", "-esamples", stdin=ids), {"thread": 42})
        self.assertRegex(self.run_quern(stdin="a;b 1 2\na 3 4\n")[1], "note: .*--columns 1")
        _, said = self.run_quern("merge", "--columns=1", stdin=ids)
        self.assertRegex(said, "note: .*--columns 1")
        self.assertEqual(self.run_quern("merge", stdin=ids + "idle 1\n")[1], "")
        self.warns("input:2: .*two counts", "--columns=2", stdin="a;b 1 2\na;c 3\n")
        self.refuses("leave out --columns 2", "--columns=2", stdin="a;b 1\n")
        self.refuses("1.2", "--columns=3", stdin=ids, status=2)
        self.assertEqual(self.stacks("-esamples", stdin="[p;a tid=4] 1 2\n"), {"[p:a tid=4]": 2})

    def test_bad_lines_and_limits(self):
        self.warns(r"input:2: skipped .*\(2 in all\)", stdin="a;b 1\na;b -1\nc 1e3\nd 1\n")
        self.warns("input:2: skipped", stdin="<[u8; 4]>::f 1\nwords\n")
        self.refuses("format is unknown", stdin="total 12\nsome words\n")
        self.refuses("carriage return", stdin="a;b 1\ra;c 2\r")
        self.refuses("input:2: .*64 bits", stdin=f"a {2**63 - 1}\nb 1\n")
        rounded = self.warns("rounded to 0 decimals", "--json", stdin=f"a {2**62}\nb 0.75\n")
        self.assertEqual(totals(json.loads(rounded)), {"samples": 2**62 + 1})

    def test_samples_of_every_producer(self):
        for case in json.loads((DATA / "folded.json").read_text()):
            paths = [DATA / "folded" / name for name in case["inputs"]]
            self.assertEqual(totals(self.report("-q", *paths)), case["totals"])


def random_graph(seed):
    """A balanced graph, as the sum of random walks; cycles abound, and there are no levels."""
    chooser = random.Random(seed)
    own, arcs, stacks = Counter(), Counter(), Counter()
    for _ in range(150):
        path = [chooser.choice(["root", "root", "other"])]
        for layer in "abc":
            path += [
                f"{layer}{chooser.randrange(6)}"
                for _ in range(chooser.randrange(8 if layer == "b" else 2))
            ]
        cost = chooser.randint(1, 10 ** chooser.randint(1, 9))
        own[path[-1]] += cost
        stacks[";".join(path)] += cost
        for arc in zip(path, path[1:]):
            arcs[arc] += cost
    text = "events: A\n" + "".join(f"fn={name}\n1 {cost}\n" for name, cost in own.items())
    text += "".join(f"fn={a}\ncfn={b}\ncalls=1 1\n1 {cost}\n" for (a, b), cost in arcs.items())
    return text, arcs, stacks

    def test_a_root_never_becomes_a_comment(self):
        self.assertEqual(self.stacks("--hide", "^x$", stdin="x;# a;b 5\n"), {"#_a;b": 5})

    def test_show_from_keeps_threads(self):
        text = "".join(f"app {tid} 1.000000: cycles:\n\t1 f (/a)\n\t2 m (/a)\n\n" for tid in "12")
        found = self.stacks("-q", "--threads", "--show-from", "^f$", stdin=text)
        self.assertEqual(found, {"[app tid=1];f": 1, "[app tid=2];f": 1})


class Estimate(CommandTest):
    def estimate(self, text, *options):
        self.warns("estimate", "convert", "--to", "folded", "-o", "estimate", *options, stdin=text)
        lines = self.read("estimate").splitlines()
        return {stack: int(cost) for stack, cost in (line.rsplit(" ", 1) for line in lines)}

    def test_the_four_guarantees_on_random_graphs(self):
        for seed in range(25):
            text, arcs, truth = random_graph(seed)
            stacks = self.estimate(text)
            own, inclusive = costs_of(stacks)
            self.assertEqual(own, costs_of(truth)[0])
            for name, cost in costs_of(truth)[1].items():
                if not name.startswith("b"):
                    self.assertEqual(inclusive[name], cost)
            for stack in stacks:
                frames = stack.split(";")
                self.assertIn(frames[0], ("root", "other"))
                self.assertLessEqual(set(zip(frames, frames[1:])), set(arcs))
            self.assertLess(len(stacks), 20 * len(arcs))

    def test_recursion_levels_and_lines(self):
        for seed in range(15):
            run = Run(seed, calls=100)
            self.assertEqual(
                costs_of(self.estimate(run.callgrind(), "-e", "Dr"))[0], run.self_costs("Dr")
            )
            rows = self.report("-q", "--by", "line", "--focus", ".", stdin=run.callgrind())["rows"]
            self.assertEqual(
                {(r["name"], r["file"], r["line"]): r["self"]["Ir"] for r in rows}, run.line_costs()
            )

    def test_cycles_are_fitted_to_their_inclusive_costs(self):
        for seed in range(8):
            run = Run(seed, functions=40, calls=300)
            inclusive = costs_of(self.estimate(run.callgrind(), "-e", "Ir"))[1]
            for name, cost in run.inclusive_costs().items():
                self.assertAlmostEqual(inclusive[name], cost, delta=run.total() * 0.03)

    def test_two_estimates_share_their_stacks(self):
        for seed in range(4):
            runs = [Run(seed, functions=40, calls=300) for _ in range(2)]
            for call in runs[1].calls[::3]:
                call.lines.update({at: [3 * n for n in costs] for at, costs in call.lines.items()})
            names = [self.write(f"{side}", run.callgrind()) for side, run in enumerate(runs)]
            text = self.quern("diff", "-q", "--to", "folded", *names)
            lines = [line.rsplit(" ", 2) for line in text.splitlines()]
            for side, run in enumerate(runs, 1):
                own, inclusive = costs_of({line[0]: int(line[side]) for line in lines})
                self.assertEqual(own, run.self_costs())
                for name, cost in run.inclusive_costs().items():
                    self.assertAlmostEqual(inclusive[name], cost, delta=run.total() * 0.03)
                alone = sum(int(line[side]) for line in lines if line[3 - side] == "0")
                self.assertLess(alone, run.total() / 100)
            same = self.quern("diff", "-q", "--to", "folded", names[0], names[0]).splitlines()
            self.assertTrue(all(line.split()[-1] == line.split()[-2] for line in same))

    def test_a_call_that_one_side_lacks_is_not_shared(self):
        graph = "events: A\nfn=main\ncfn=a\ncalls=1 1\n1 {}\ncfn=b\ncalls=1 1\n1 {}\n"
        graph += "fn=a\n1 1\nfn=b\n1 1\nfn={}\ncfn=work\ncalls=1 1\n1 9\nfn=work\n1 9\n"
        names = self.write("1", graph.format(10, 1, "a")), self.write("2", graph.format(1, 10, "b"))
        self.assertEqual(
            self.quern("diff", "-q", "--to", "folded", *names).splitlines(),
            ["main;a 1 1", "main;a;work 9 0", "main;b 1 1", "main;b;work 0 9"],
        )

    def test_size_follows_arcs_not_paths(self):
        # 2^60 paths.
        text, layers = "events: A\n", 60
        for layer in range(layers):
            for side in "lr":
                text += f"fn=n{layer}\ncfn={side}{layer}\ncalls=1 1\n1 {2**59}\n"
                text += f"fn={side}{layer}\ncfn=n{layer + 1}\ncalls=1 1\n1 {2**59}\n"
        stacks = self.estimate(text + f"fn=n{layers}\n1 {2**60}\n")
        self.assertEqual(costs_of(stacks)[1]["l59"], 2**59)
        self.assertLess(len(stacks), 3 * text.count("calls="))

    def test_arcs_that_miss_balance_and_negative_costs(self):
        for claimed in 0, 700, 999, 1001, 5000:
            text = f"events: A\nfn=main\n1 5\ncfn=f\ncalls=1 1\n1 {claimed}\n"
            text += "fn=f\n1 1000\ncfn=g\ncalls=1 1\n1 -3\nfn=g\n1 -3\n"
            stacks = self.estimate(text)
            self.assertEqual(costs_of(stacks)[0], {"main": 5, "f": 1000, "g": -3})
            self.assertEqual("f" in stacks, claimed <= 700)

    def test_a_table_says_when_it_is_an_estimate(self):
        sample = DATA / "callgrind/rec.out"
        self.assertIn("~ marks an estimate", self.warns("estimate", "--focus", "fib", sample))
        self.assertFalse(
            any(row["exact"] for row in self.report("-q", "--hide", "fib", sample)["rows"])
        )


class Filters(CommandTest):
    def test_as_pprof_filters(self):
        for options, expected in (
            ("--focus ^b$", "main;a;b;c 1, main;b;a;b;d 4"),
            ("--ignore ^b$", "main;a;c 2, main;d 8, c 16"),
            ("--hide ^c$", "main;a;b 1, main;a 2, main;b;a;b;d 4, main;d 8"),
            ("--show-from ^b$", "b;c 1, b;a;b;d 4"),
            ("--focus ^b$ --ignore d --hide b", "main;a;c 1"),
            ("-I ma* -X *d", "main;a;b;c 1, main;a;c 2"),
            ("-I d -I *b* -X ai", "main;a;b;c 1, main;b;a;b;d 4, main;d 8"),
        ):
            self.assertEqual(self.stacks(*options.split(), stdin=PPROF_EXAMPLE), parsed(expected))
        self.assertEqual(
            self.stacks("-I", "w", stdin="[w tid=1];f 1\n[x tid=2];f 2\n"), {"[w tid=1];f": 1}
        )
        self.refuses("no regular expression", "--focus", "(", stdin=PPROF_EXAMPLE, status=2)
        self.warns("leave nothing", "--focus", "nowhere", stdin=PPROF_EXAMPLE)

    def test_recursion_is_folded(self):
        text = "m;a;a;a;b;b 1\nm;a;b 2\nm;a;x;a 4\nm;a;a 8\n"
        for options, expected in (
            ("--fold-recursion", "m;a;b 3, m;a;x;a 4, m;a 8"),
            ("--fold ^a$", "m;a;b;b 1, m;a;b 2, m;a;x;a 4, m;a 8"),
            ("--fold-recursion --hide x", "m;a;b 3, m;a 12"),
        ):
            self.assertEqual(self.stacks(*options.split(), stdin=text), parsed(expected))

    def test_a_folded_frame_has_the_innermost_line_and_the_outermost_calls(self):
        frames = "".join(f"\t{line} f (/app)\n  a.c:{line}\n" for line in (3, 5, 7))
        text = f"a 1 1.000000: 1 cycles: \n{frames}\n"
        [row] = self.report("--fold-recursion", "--by", "line", stdin=text)["rows"]
        self.assertEqual(row["line"], 3)
        spans = [
            {"name": "f", "ph": "X", "ts": start, "dur": length}
            for start, length in ((0, 9), (1, 5), (2, 1), (20, 3))
        ]
        [row] = self.report("--fold-recursion", stdin=json.dumps(spans))["rows"]
        self.assertEqual(row["calls"], 2)

    def test_every_command_says_what_is_left(self):
        for command in (
            "report",
            "tree",
            "flame",
            "graph",
            "annotate",
            "calls d",
            "merge",
            "report --csv",
        ):
            shown = self.run_quern(*command.split(), "--focus", "^d$", stdin=PPROF_EXAMPLE)
            self.assertIn("filters keep 38.71% of 31 samples", "".join(shown), command)

    def test_threads_of_a_call_graph(self):
        paths = sorted((DATA / "callgrind").glob("threads-sep.out-*"))
        self.assertEqual(
            self.report("--label", "tid=^2$", *paths)["rows"], self.report(paths[1])["rows"]
        )
        expected = {
            f"[tid={i}]": totals(self.report(path))["Ir"] for i, path in enumerate(paths, 1)
        }
        found = by_name(self.report("--threads", *paths)["rows"], "inclusive", "Ir")
        self.assertEqual({name: found[name] for name in expected}, expected)
        roots = Counter()
        for stack, cost in self.stacks("-q", "-t", *paths).items():
            roots[stack.split(";")[0]] += cost
        self.assertEqual(roots, expected)

    def test_name_styles(self):
        for style, name, expected in (
            ("dot", "java/util/HashMap.put", "java.util.HashMap.put"),
            (
                "simple",
                "java/util/HashMap.put(Ljava/lang/Object|)V",
                "HashMap.put(Ljava/lang/Object|)V",
            ),
            ("simple", "java.util.HashMap.put", "HashMap.put"),
            ("simple", "a::b::Map<a::K>::put(a::K)", "Map<a::K>::put(a::K)"),
            ("simple", "run.isra.0", "run.isra.0"),
            ("norm,dot", "a/Loom$$Lambda$3/0x00007f12.run", "a.Loom$$Lambda$3.run"),
            ("norm,simple", "a/Loom$$Lambda.0x00007f12.run", "Loom$$Lambda.run"),
        ):
            self.assertEqual(self.stacks("--name-style", style, stdin=name + " 1\n"), {expected: 1})
