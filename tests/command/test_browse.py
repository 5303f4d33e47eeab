"""Each view of `quern browse`, held to construction and to the commands that it names."""

import random
import re
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

from perf_files import USER_MARK, Recording
from programs import Run
from support import DATA, totals
from tmux import BrowserTest, cells_of

JFR = DATA / "jfr/ap-all.jfr.zst"
PROGRAM = """volatile long sink;
__attribute__((noinline)) void leaf(void)
{
    sink++;
}
__attribute__((noinline)) void work(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink += sink * 3 + sink / 7 + sink % 5; // hottest
    leaf();
}
int main(void)
{
    work(ROUNDS);
}
"""


def number(cell):
    return 0 if cell == "-" else int(re.sub("[,≤~]", "", cell))


def share(cost, total):
    return f"{(Decimal(cost) * 100 / total).quantize(Decimal('0.01'), ROUND_HALF_UP)}%"


def figures(cells):
    """Splits a row into its leading figures and the rest."""
    count = next(i for i, cell in enumerate(cells) if not re.match(r"[-+≤~\d][^:]*$", cell))
    return cells[:count], cells[count:]


class Views(BrowserTest):
    def build(self, name="app", rounds=100000):
        self.write("app.c", PROGRAM)
        self.tool("gcc", "-g", "-O1", "-no-pie", f"-DROUNDS={rounds}", "app.c", "-o", name)

    def callgrind(self, name="app", rounds=100000):
        self.build(name, rounds)
        options = ["--dump-instr=yes", "--collect-jumps=yes", f"--callgrind-out-file={name}.out"]
        self.tool("valgrind", "--tool=callgrind", *options, f"./{name}")

    def perf_data(self):
        """Two threads over 10 ms: `work` runs in the first half, and `leaf` in the second."""
        self.build()
        listing = self.tool("objdump", "-d", "--no-show-raw-insn", "app")
        code = {
            name: [int(at, 16) for at in re.findall(r"^ +(\w+):", body, re.M)]
            for name, body in re.findall(r"<(\w+)>:\n(.*?)\n\n", listing + "\n", re.S)
        }
        made = Recording().name("app").name("helper", tid=2)
        made.map(0x401000, 0x1000, str(self.folder.resolve() / "app"), 0x1000)
        chance, self.samples = random.Random(1), []
        for i in range(1000):
            stack = ["work", "main"] if i < 500 else ["leaf", "work", "main"]
            chain = [chance.choice(code[stack[0]])] + [code[name][-2] for name in stack[1:]]
            tid = 2 if i % 4 == 0 else 1
            made.sample(USER_MARK, *chain, tid=tid, time=10**6 + i * 10**4)
            self.samples.append((i * 10**4, tid, stack[0], chain[0]))
        self.write("perf.data", made.file())

    def assert_functions_as_reported(self, screen, *words):
        """Every row in sight, in its place. Shares stand for costs that have a unit."""
        report = self.report(*words, "-q")
        event = re.search(r"(\S+)(?: \(.*?\))?(?:   |$)", screen.split("\n")[1])[1]
        total, rows = totals(report)[event], self.rows(screen, "Self")
        self.assertEqual(len(rows), min(len(report["rows"]), max(len(rows), 25)))
        self.assertGreater(len(rows), 0)
        for cells, row in zip(rows, report["rows"]):
            shown, (name, *_) = figures(cells)
            costs = [row[kind][event] for kind in ("self", "inclusive") if kind in row]
            self.assertEqual(
                shown[1:4:2], [share(cost, total) for cost in costs][: len(shown) // 2]
            )
            if not any(" " in cell for cell in shown):
                self.assertEqual([number(cell) for cell in shown[0:4:2]], costs[: len(shown) // 2])
            if len(shown) == 5:
                self.assertEqual(number(shown[4]), row["calls"])
            if "…" not in name and "line" not in row:
                self.assertIn(name, row["name"])

    def assert_matches_its_command(self, *keys):
        screen = self.press(*keys, "Home")
        command = self.printed_command()
        self.assertEqual(command[0], "report")
        self.assert_functions_as_reported(screen, *command[1:])
        return command

    def test_functions_calls_and_tree_are_those_of_a_made_up_run(self):
        run = Run(3, recursive=False)
        screen = self.browse(self.write("run.out", run.callgrind(chains=True)))
        rows = {rest[0]: shown for shown, rest in map(figures, self.rows(screen, "Self"))}
        for column, truth in enumerate(
            [run.self_costs(), run.inclusive_costs(), run.call_counts()]
        ):
            shown = {name: number(cells[2 * column]) for name, cells in rows.items()}
            self.assertEqual({name: cost for name, cost in shown.items() if cost}, truth)

        arcs = Counter()
        for stack, cost in run.stacks().items():
            frames = stack.split(";")
            arcs.update({pair: cost for pair in zip(frames, frames[1:])})
        name = max(rows, key=lambda one: sum(one in pair for pair in arcs))
        screen = self.press(f"=/^{name}$", "Enter", "Enter")
        shown = {
            (cells[-3], name) if cells[0] == "Caller" else (name, cells[-3]): number(cells[1])
            for cells in self.rows(screen, "Cost")
            if cells[0] in ("Caller", "Callee")
        }
        self.assertEqual(shown, {pair: cost for pair, cost in arcs.items() if name in pair})

        stacks, path = run.stacks(), []
        for line in self.press("5").split("\n"):
            if found := re.match(r" *([\d,]+) .*?%.*? ([▾▸·]) (\w+)$", line):
                path = [step for step in path if step[0] < found.start(2)]
                path.append((found.start(2), found[3]))
                start = "".join(f"{frame};" for _, frame in path[1:])
                below = sum(cost for stack, cost in stacks.items() if f"{stack};".startswith(start))
                self.assertEqual(number(found[1]), below, line)
        self.assertGreater(len(path), 1)

    def test_a_callgrind_run_from_its_functions_to_its_instructions(self):
        self.callgrind()
        self.assert_functions_as_reported(self.browse("app.out"), "app.out")
        self.assertEqual(self.pointed(self.press("Enter", "Up", "Enter"))[0], "(below main)")
        self.assertEqual(self.pointed(self.press("BSpace", "Down"))[0], "work")

        hottest = self.report("--by", "line", "app.out")["rows"][0]
        screen = self.press("Enter")
        self.assertIn(f"app.c:{hottest['line']} in", screen)
        self.assertIn(f"this line: {hottest['self']['Ir']:,} ", screen)
        self.assertRegex(screen, r"9 +sink \+= .* // hottest\n.*10 +leaf\(\);\n.*→ 1× leaf")
        self.assertIn("app.c:8 in", self.press("n"))

        screen = self.press("Enter")
        self.assertIn("this instruction: 100,000 ", screen)
        (target,) = re.findall(r"↳ (0x\w+): taken 99,999 of 100,000", screen)
        at = next(i for i, line in enumerate(screen.split("\n")) if f"↳ {target}" in line)
        self.mouse(0, 60, at)
        self.assertRegex(self.press(), f"{target}  ▸ ")
        self.assertIn("app.c:9 in", self.press("Enter"))
        self.assertRegex(self.press("BSpace"), f"{target}  ▸ ")

        screen = self.press("6")
        self.assertRegex(screen, r"▸work.*\n ▏main")
        self.assertIn("~ marks an estimate", screen)
        self.assertEqual(self.printed_command()[0], "flame")

    def test_instructions_of_a_file_that_has_changed_are_refused(self):
        text = Run(1).callgrind(instructions=True)
        self.browse(self.write("a", text))
        self.write("a", Run(2).callgrind(instructions=True))
        self.assertIn("the profile has changed since it was opened", self.press("4"))
        self.write("a", text)
        self.assertIn("this instruction: ", self.press("1", "4"))

    def test_the_editor_opens_at_the_line(self):
        self.callgrind()
        self.write("my editor", '#!/bin/sh\nread -r answer\necho "$answer $*" >edited\n')
        (self.folder / "my editor").chmod(0o755)
        self.browse("-", before="cat app.out | EDITOR=\"'./my editor' -w\"")
        self.send("3", "v")
        self.wait("Functions", is_wanted=False)
        self.send("=typed", "Enter")
        self.wait("hottest")
        self.assertEqual(self.read("edited"), f"typed -w +9 {self.folder.resolve()}/app.c\n")
        self.quit()

    def test_a_perf_data_in_every_view(self):
        self.perf_data()
        self.assert_functions_as_reported(
            self.browse("-e", "samples", rows=70), "-e", "samples", "perf.data"
        )
        screen = self.press("=/work", "Enter", "Enter")
        self.assertEqual(
            [cells[:2] + cells[3:4] for cells in self.rows(screen, "Cost")],
            [["Caller", "1,000", "main"], ["Inclusive", "1,000", "work"], ["Self", "500"],
             ["Callee", "500", "leaf"]],
        )  # fmt: skip
        lines = self.report("--by", "line", "-e", "samples", "perf.data")["rows"]
        hottest = next(row for row in lines if row["name"] == "work")
        self.assertIn(f"this line: {hottest['self']['samples']} ", self.press("3"))
        shown = re.findall(r"^ *(\d+) .*% .* (0x\w+)  ", self.press("4"), re.M)
        truth = Counter(address for _, _, name, address in self.samples if name == "work")
        self.assertEqual({int(at, 16): int(cost) for cost, at in shown}, dict(truth))
        self.assertEqual(
            [(cells[0], cells[-1]) for cells in self.rows(self.press("5"), "Inclusive")],
            [("1,000", "▾ all"), ("1,000", "▾ main"), ("1,000", "▾ work"), ("500", "· leaf")],
        )
        self.assertRegex(self.press("6"), r"▏leaf\n ▸work\n ▏main\n ▏all\n")
        self.assertRegex(self.press("i"), r"▏all\n ▏main\n ▸work\n ▏leaf\n")
        self.assertRegex(self.press("r"), r"▏all\n ▏leaf {94}▏work\n ▸work {94}▏main\n")

        screen = self.press("7", "Right", "NPage", "NPage", "NPage", "NPage", "k", "k", "L")
        self.assertRegex(screen, r"\n app  .*\n helper  ")
        start, end = (
            Decimal(ms) * 10**6 for ms in re.search(r"time (.*)ms\.\.(.*)ms", screen).groups()
        )
        kept = [sample for sample in self.samples if start <= sample[0] < end]
        shown = {cells[2]: int(cells[0]) for cells in self.rows(screen, "Hottest")}
        self.assertEqual(shown, Counter(name for _, _, name, _ in kept))
        self.assertEqual(len(shown), 2)
        helper = sum(tid == 2 for _, tid, _, _ in kept)
        self.assertRegex(self.press("t", "t"), rf"\n {helper} samples .*thread \[helper tid=2\]")
        self.assertIn("--time", self.assert_matches_its_command("1", "Escape"))

    def test_a_jfr_file_in_every_view(self):
        self.assert_functions_as_reported(self.browse(JFR), JFR)
        self.assert_functions_as_reported(self.press("e", "Home"), "-e", "wall", JFR)
        self.assert_functions_as_reported(self.press("s"), "-e", "wall", "--inclusive", JFR)
        for by in "file", "object", "line":
            order = [] if by == "line" else ["--inclusive"]
            self.assert_functions_as_reported(
                self.press("g"), "-e", "wall", "--by", by, *order, JFR
            )
        line = next(
            row for row in self.report("-e", "wall", "--by", "line", JFR)["rows"] if row["line"]
        )
        screen = self.press(f"=/^{re.escape(line['name'])}$", "Enter", "Enter")
        self.assertIn(f"this line: {line['self']['wall']:,} ", screen)
        self.assertIn("(not found)", screen)
        calls = self.json("calls", "-e", "wall", line["name"], JFR)["rows"][0]
        shown = [
            number(cells[1]) for cells in self.rows(self.press("2"), "Cost") if cells[0] == "Caller"
        ]
        self.assertEqual(shown[::-1], [row["inclusive"]["wall"] for row in calls["callers"]])
        self.send("4")
        self.wait("The profile has no addresses")
        for view in "5", "6":
            screen = self.press(view, f"=/^{re.escape(line['name'])}$", "Enter")
            self.assertIn(f"Matched {calls['inclusive']['wall']:,} ", screen)
            self.assertEqual(self.pointed(screen)[0], line["name"])
        self.assertIn(
            "--time", self.assert_matches_its_command("7", "l", "l", "1", "Escape", "g", "g")
        )

    def test_a_comparison_in_every_view(self):
        self.callgrind("old", 100000)
        self.callgrind("new", 150000)
        screen = self.browse("--base", "old.out", "new.out")
        rows = self.json("diff", "old.out", "new.out")["rows"]
        for cells, row in zip(self.rows(screen, "Self")[:10], rows):
            before, after = (
                (row[side] or {"self": {"Ir": 0}})["self"]["Ir"] for side in ("base", "new")
            )
            self.assertEqual([number(cell) for cell in cells[:2]], [after, after - before])
        work = [f"{rows[0][side]['inclusive']['Ir']:,}" for side in ("base", "new")]
        self.assertEqual(self.rows(self.press("Enter"), "Cost")[0][:3], ["Caller", *work])
        lines = [self.report("--by", "line", name)["rows"][0] for name in ("old.out", "new.out")]
        self.assertIn(
            "this line: {:,} → {:,} ".format(*(row["self"]["Ir"] for row in lines)), self.press("3")
        )
        self.assertIn("this instruction: 150,000 ", self.press("4"))
        for view in "5", "6":
            self.assertIn("inclusive ~{} → ~{} ".format(*work), self.press(view))
        self.press("1")
        self.assertEqual(self.printed_command(), ["diff", "--base", "old.out", "new.out"])

    def test_filters_are_the_commands_and_keep_the_selection(self):
        name = self.write("run.out", Run(5).callgrind())
        first = self.browse(name, "--hide", "f7")
        screen = self.press("=/f2", "Enter", "F", "Escape", "e")
        self.assertRegex(screen, r" Dr .*hide f7 +focus f2")
        self.assertEqual(self.pointed(screen)[0], "f2")
        self.assertNotEqual(self.pointed(self.press("X"))[0], "f2")
        self.assertEqual(self.pointed(self.press("u"))[0], "f2")
        self.assertEqual(self.rows(self.press("u", "e", "e"), "Self"), self.rows(first, "Self"))
        self.assertNotIn("hide", self.press("u"))
        command = self.assert_matches_its_command("m", "j", "Enter", "Home", "S", "j", "F", "R")
        self.assertEqual(command[1:-1:2], ["--focus", "--hide", "--show-from", "--fold"])

    def test_a_range_is_that_of_the_option_in_every_kind_of_time(self):
        for *words, name in (
            ["xray/fdr-plain.xray"],
            ["--time", "10%..40%", "--time", "45%..", "xray/fdr-plain.xray"],
            ["json/overlap.trace.json"],
            ["json/negative-deltas.cpuprofile"],
            ["perf/header-comments.txt.gz"],
        ):
            with self.subTest(name):
                self.browse(*words, DATA / name)
                self.mouse(0, 50, 2, to=170)
                self.assertIn("--time", self.assert_matches_its_command())

    def test_the_mouse_selects_sorts_and_scrolls(self):
        self.write("a", "".join(f"main;f{cost} {cost}\n" for cost in range(1, 100)))
        screen = self.browse("a", columns=80, rows=24)
        self.mouse(0, 40, 5)
        self.assertEqual(self.pointed(self.press())[0], "f97")
        self.mouse(65, 40, 5)
        self.assertEqual(cells_of(self.press().split("\n")[3])[-1], "f96")
        self.mouse(0, screen.split("\n")[2].index("Inclusive"), 2)
        self.assertEqual(self.pointed(self.press())[0], "main")
        self.mouse(0, screen.index("Flame"), 0)
        self.mouse(0, 1, 17)
        self.assertEqual(self.pointed(self.press())[0], "f99")
        self.mouse(0, 1, 17)
        self.assertIn("zoomed", self.press())

    def test_history_leads_back_through_every_step(self):
        names = [f"f{depth}" for depth in range(60)]
        self.browse(self.write("a", ";".join(names) + " 1\n"))
        screen = self.press("Enter", "k", *["Enter"] * 59)
        self.assertEqual(self.pointed(screen)[0], "f0")
        self.assertRegex(self.press(*["BSpace"] * 58), r"Inclusive .* f58\n")
        self.assertIn("1 of 60", self.press("BSpace", "BSpace"))
