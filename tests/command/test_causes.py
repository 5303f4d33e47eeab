"""Finding the cause of a change: derived events, a base in every view, JSON and Markdown."""

import re

from programs import Run
from support import CommandTest, by_name, totals

VALGRIND = "events: Ir I1mr D1mr D1mw ILmr DLmr DLmw Bcm Bim\nfn=main\n1 1000 1 2 {} 4 5 6 7 8\n"


def calls_of(parse, read):
    return (
        "events: Ir Dr\nfl=a.c\nfn=main\n1 10 1\n"
        f"cfn=parse\ncalls=2 5\n2 {parse + read} 5\n"
        f"fn=parse\n5 {parse} 2\ncfn=read\ncalls=4 9\n6 {read} 3\nfn=read\n9 {read} 3\n"
    )


class Events(CommandTest):
    def test_the_usual_ones_exist_once_named(self):
        self.write("a", VALGRIND.format(3))
        self.assertNotIn("CEst", totals(self.report("a")))
        self.assertEqual(
            totals(self.report("a", "--show", "L1m,LLm,Bm,CEst")),
            {"L1m": 6, "LLm": 15, "Bm": 15, "CEst": 1000 + 10 * 15 + 10 * 6 + 100 * 15},
        )
        self.assertIn("2,710 CEst", self.quern("tree", "-q", "-e", "CEst", "a"))

    def test_a_definition_holds_for_self_and_inclusive_costs(self):
        run = Run(3)
        self.write("a", run.callgrind())
        rows = self.report("a", "--define", "X = Ir + 10 Miss", "--define=Y=2*X", "-eY")["rows"]
        for kind, costs in ("self", run.self_costs), ("inclusive", run.inclusive_costs):
            ir, miss = costs("Ir"), costs("Miss")
            expected = {name: 2 * (ir[name] + 10 * miss.get(name, 0)) for name in ir}
            self.assertEqual(by_name(rows, kind, "Y"), expected)

    def test_bad_definitions(self):
        self.write("a", VALGRIND.format(3))
        for text, message in [
            ("X = Ir - 1", "takes a name and a sum"),
            ("Ir = D1mr", "new name"),
            ("X = Nope", "Nope"),
            ("X = X", "'X'"),
        ]:
            self.refuses(message, "report", "--define", text, "a", status=2)
        self.refuses("--cache-sim", "report", "-eL1m", self.write("b", "main 1\n"), status=2)

    def test_each_shown_event_is_guarded(self):
        self.write("a", VALGRIND.format(3))
        self.write("b", VALGRIND.format(30))
        gate = "diff", "--fail-above=2", "a", "b"
        self.quern(*gate)
        text = self.quern(*gate, "--show", "Ir,CEst", status=3)
        self.assertRegex(
            text, r"(?s)Passed: the total of Ir .*Failed: the total of CEst grew by 9.96"
        )
        gates = self.json(*gate, "--show", "Ir,CEst", status=3)["gates"]
        self.assertEqual(
            [(g["event"], g["failed"]) for g in gates], [("Ir", False), ("CEst", True)]
        )


class Views(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.c", "".join(f"line {number}\n" for number in range(1, 10)))
        self.sides = "--base", self.write("a", calls_of(30, 60)), self.write("b", calls_of(30, 90))

    def test_calls_with_a_base(self):
        [row] = self.json("calls", "parse", *self.sides)["rows"]
        [callee] = row["callees"]
        self.assertEqual([row[side]["inclusive"]["Ir"] for side in ("base", "new")], [90, 120])
        self.assertEqual([callee[side]["inclusive"]["Ir"] for side in ("base", "new")], [60, 90])
        self.assertRegex(
            self.quern("calls", "parse", *self.sides), r"Callees +60 +90 +\+30 +\+30.00%"
        )

    def test_a_vanished_function_is_found(self):
        sides = "--base", "a", self.write("c", "events: Ir Dr\nfl=a.c\nfn=main\n1 10 1\n")
        self.assertIsNone(self.json("calls", "read", *sides)["rows"][0]["new"])
        self.assertIn("vanished", self.quern("annotate", "--function=read", *sides))

    def test_tree_as_json(self):
        run = Run(5)
        path, stacks = [], {}
        for row in self.json("tree", "--threshold=0", self.write("f", run.folded()))["rows"]:
            path[row["depth"]:] = [row["name"]]
            stacks[";".join(path)] = row["self"]["samples"]
        self.assertEqual({stack: cost for stack, cost in stacks.items() if cost}, run.stacks())

    def test_tree_with_a_base(self):
        sides = "--base", self.write("f", "m;a 10\nm;b 30\n"), self.write("g", "m;a 50\n")
        rows = self.json("tree", *sides)["rows"]
        self.assertEqual(
            [(r["name"], *(r[s]["inclusive"]["samples"] for s in ("base", "new"))) for r in rows],
            [("m", 40, 50), ("a", 10, 50), ("b", 30, 0)],
        )
        self.assertRegex(self.quern("tree", *sides), r"30 +0 +-30 +-75.00% +└ b")

    def test_annotate_shows_what_changed(self):
        text = self.quern("annotate", *self.sides)
        self.assertRegex(text, r"60 +90 +\+30 +\+30.00% +9 +line 9")
        self.assertNotIn("parse", text)
        [row] = self.json("annotate", *self.sides)["rows"]
        self.assertEqual(row["code"][0]["new"]["self"], {"Ir": 90, "Dr": 3})
        self.refuses("no addresses", "annotate", "--instructions", *self.sides, status=2)

    def test_annotate_with_several_events_and_as_json(self):
        words = "annotate", "--function=parse", "a"
        self.assertRegex(self.quern(*words, "--show=Dr,Ir"), r"2 +33.33% +30 +30.00% +5 +line 5")
        code = self.json(*words)["rows"][0]["code"]
        self.assertEqual(
            [(c["kind"], c["line"]) for c in code], [("line", 5), ("line", 6), ("call", 6)]
        )
        self.assertEqual((code[0]["text"], code[0]["self"]), ("line 5", {"Ir": 30, "Dr": 2}))
        self.assertEqual(
            (code[2]["name"], code[2]["calls"], code[2]["inclusive"]["Ir"]), ("read", 4, 60)
        )

    def test_cheap_inlined_lines_are_folded_and_still_counted(self):
        cheap = "".join(f"{line} 2\n" for line in range(100, 150))
        self.write("i", f"events: Ir\nfl=a.c\nfn=f\n1 399\n2 1\nfi=v.h\n7 500\n{cheap}")
        text = self.quern("annotate", "i")
        self.assertEqual(
            re.findall(r"^ *(\d+) +[\d.]+% +(\d+)", text, re.M),
            [("399", "1"), ("1", "2"), ("500", "7"), ("100", "50")],
        )
        self.assertEqual(self.quern("annotate", "--fold-below=0", "i").count("0.20%"), 50)
        self.assertEqual(len(self.json("annotate", "i")["rows"][0]["code"]), 53)

    def test_markdown_leads_with_self_costs(self):
        shown, folded = self.quern("diff", "--markdown", *self.sides).split("<details>")
        self.assertIn("<code>read</code> | 60 | 90 | +30 | +50.00% | +30.00% |", shown)
        self.assertNotIn("parse", shown)
        self.assertIn("parse", folded)

    def test_markdown_tables_keep_text_as_text(self):
        name = "a|b<img>`@c`*[x](y)#1"
        self.write("@me#1", f"main;{name} 3\nmain;other 1\n")
        for words in ["report"], ["tree"], ["calls", "main"], ["tree", "--base", "./@me#1"]:
            text = self.quern(*words, "--markdown", "./@me#1")
            table = [line for line in text.splitlines() if line.startswith("|")]
            self.assertRegex(table[1], r"^(\|:?--:?)+\|$")
            self.assertEqual(len({line.count("|") for line in table}), 1)
            self.assertNotRegex(text, r"<img|`|@|\[")
            self.assertNotRegex(re.sub("<code>.*?</code>", "", text), "&#(64|35);")
            self.assertIn(name, re.sub(r"&#(\d+);", lambda found: chr(int(found[1])), text))
