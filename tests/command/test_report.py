"""The commands report and info, and the command line."""

import csv
import io
import re

from programs import Run
from support import DATA, CommandTest, without_color

SMALL = """events: Ir Miss
fl=a.c
fn=main
1 1000 1
cfn=work
calls=3 1
2 8900 9
fn=work
5 8900 9
fn=idle
7 100 30
"""


def names(report):
    return [row["name"] for row in report["rows"]]


class Report(CommandTest):
    def test_the_table(self):
        self.assertEqual(
            self.quern(self.write("small.out", SMALL)),
            """\
Profile  small.out (callgrind)
Total    10,000 Ir
Also     Miss (choose with --event)

 Self       %  Inclusive       %  Calls  Function  File
8,900  89.00%      8,900  89.00%      3  work      a.c
1,000  10.00%      9,900  99.00%      0  main      a.c
  100   1.00%        100   1.00%      0  idle      a.c
""",
        )

    def test_options_choose_rows_and_order(self):
        for options, expected in (
            ("--inclusive", ["main", "work", "idle"]),
            ("--top 1", ["work"]),
            ("--threshold=10", ["work", "main"]),
            ("--threshold 10.01%", ["work"]),
            ("--sort Miss", ["idle", "work", "main"]),
            ("-e Miss --top=1", ["idle"]),
            ("--show Miss --sort Ir --top 1", ["work"]),
            ("--by file", ["a.c"]),
        ):
            self.assertEqual(names(self.report(*options.split(), stdin=SMALL)), expected, options)
        self.assertEqual(
            list(self.report("--show", "Miss", stdin=SMALL)["rows"][0]["self"]), ["Miss"]
        )

    def test_the_table_of_one_event_equals_that_of_all(self):
        run = Run(4)
        name = self.write("run.out", run.callgrind())
        self.assertEqual(self.quern(name), self.quern(name, "-e", "Ir"))
        self.assertIn(f"{run.total():,} Ir", self.quern(name))

    def test_it_says_what_it_left_out(self):
        text = "events: A\n" + "".join(f"fn=f{i}\n1 1\n" for i in range(40))
        self.assertIn("Left out: 10 of 40 functions, with 25.00% of", self.quern(stdin=text))
        self.assertNotIn("Left out", self.quern("--top", "0", stdin=text))
        self.assertEqual(len(names(self.report(stdin=text))), 40)

    def test_a_bound_is_marked_and_explained(self):
        table = self.quern(DATA / "callgrind/rec-recs1.out")
        self.assertRegex(table, r"≤8,098 .* ring_a")
        self.assertIn("≤ marks an upper bound", table)

    def test_a_terminal_gets_colour_and_lines_that_fit(self):
        long_name = "ns::first<" + "Größe関, " * 40 + "int>::last()"
        name = self.write("long.out", SMALL.replace("work", long_name))
        for columns in 60, 80, 131:
            shown = self.on_terminal(name, columns=columns)
            self.assertIn("\033[", shown)
            self.assertRegex(without_color(shown), r"first<…>::last\(\)")
            for line in without_color(shown).splitlines():
                self.assertLessEqual(len(line) + line.count("関"), columns)
        self.assertNotIn("\033", self.on_terminal(name, env={"NO_COLOR": "1"}))
        self.assertIn(long_name, self.quern(name))

    def test_a_terminal_keeps_the_method_of_a_long_name_in_sight(self):
        scope = "some::long::path::" * 6
        cases = {
            f"void {'com.example.' * 8}Types.visit(java.util.List, int)": "Types.visit(",
            f"void {scope}Handle<{scope}Node>::split<{scope}Leaf>(int) const": "::split<",
            f"{'com.example.' * 8}List a.Types.erase(int)": " a.Types.erase(int)",
            f"{scope}Lexer::next()": "Lexer::next()",
            f"parse({scope}Token, {scope}State)": " parse(",
            f"load ({'folder/' * 20}main.py:12)": " load (main.py:12)",
        }
        forks = "".join(f"{'f;' * depth}other 1\n" for depth in range(1, 30))
        for name, core in cases.items():
            path = self.write("long.folded", f"{forks}{'f;' * 30}{name} 50\n")
            for command in ["report"], ["tree"], ["calls", "f"]:
                with self.subTest(name=core, command=command):
                    shown = without_color(self.on_terminal(*command, path, columns=80))
                    self.assertIn(core, shown)
                    self.assertNotIn("List ", shown)
                    self.assertLessEqual(max(map(len, shown.splitlines())), 80)

    def test_a_terminal_keeps_the_end_of_a_path_with_brackets(self):
        path = f"/app(old)/{'folder/' * 20}main.php"
        name = self.write("path.out", f"events: A\nfl={path}\nfn=require::{path}\n1 1\n")
        for by in "file", "function":
            self.assertRegex(without_color(self.on_terminal(name, "--by", by)), r"…\S*/main.php")

    def test_names_stay_text(self):
        text = b'events: A\nfn==cmd|"x",y\x1b[2J\xff\n1 1\n'
        self.assertNotIn("\033", self.quern(stdin=text))
        self.assertEqual(names(self.report(stdin=text)), ['=cmd|"x",y\x1b[2J\ufffd'])
        rows = list(csv.DictReader(io.StringIO(self.quern("--csv", stdin=text))))
        self.assertEqual(rows[0]["name"], '\'=cmd|"x",y\ufffd[2J\ufffd')

    def test_the_outputs_name_picks_the_format(self):
        self.quern("-o", "out.csv", "--top", "1", stdin=SMALL)
        self.assertEqual(
            self.read("out.csv").splitlines(),
            [
                "name,file,object,calls,self Ir,self Miss,inclusive Ir,inclusive Miss,exact",
                "work,a.c,,3,8900,9,8900,9,true",
            ],
        )


class Info(CommandTest):
    def test_facts(self):
        facts = self.json("info", stdin=SMALL)
        expected = {
            "format": "callgrind",
            "shape": "graph",
            "functions": 3,
            "arcs": 1,
            "sound": True,
        }
        self.assertEqual({key: facts[key] for key in expected}, expected)
        self.assertRegex(self.quern("info", stdin=SMALL), r"State +sound\n(.*\n)*Miss +40\n")

    def test_salvaged_is_not_sound(self):
        self.assertIn("damaged", self.warns("", "info", "--salvage", stdin=SMALL + "?\n"))


class CommandLine(CommandTest):
    def test_every_command_has_help_with_examples(self):
        commands = re.findall(r"^  ([a-z]+) {2,}[A-Z]", self.quern("--help"), re.M)
        self.assertIn("report", commands)
        for command in commands:
            text = self.quern(command, "--help")
            self.assertRegex(text, f"Examples:\n.*quern {command}")
            self.assertLessEqual(max(map(len, text.splitlines())), 80)
        self.assertRegex(self.quern("--version"), r"^quern \d+\.\d+\.\d+\n$")

    def test_bad_usage_gets_a_hint(self):
        for words, hint in (
            ("report --incl", "did you mean --inclusive"),
            ("report --treshold=1", "--threshold"),
            ("reprot", "'quern report'"),
            ("report --by fn", r"function\|line"),
            ("report --top", "needs a value"),
            ("report --top -1", "whole number"),
            ("report --json=1", "takes no value"),
            ("report -Z", "no option -Z"),
            ("info --top 1", "info has no option"),
            ("convert", "--to"),
        ):
            self.refuses(hint, *words.split(), stdin=SMALL, status=2)

    def test_options_may_follow_files_and_stop_at_two_dashes(self):
        self.write("--top", SMALL)
        self.assertIn("Left out: 2", self.quern("report", "./--top", "--top", "1"))
        self.assertIn("10,000", self.quern("report", "--", "--top"))
