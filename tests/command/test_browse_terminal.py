"""How `quern browse` treats its terminal."""

import random
import re
import signal

from support import DATA, QUERN, ROOT, without_color
from tmux import BrowserTest

CALC = ROOT / "examples/calc.callgrind"
JFR = DATA / "jfr/ap-all.jfr.zst"


class Terminal(BrowserTest):
    def test_without_a_terminal_it_names_report(self):
        self.refuses("needs a terminal.*quern report", "browse", CALC, status=2)
        for kind in "dumb", "no-such-terminal":
            self.shell(f"TERM={kind} {QUERN} browse {CALC}")
            self.assertRegex(self.ended(1), f"type '{kind}'.*quern report")

    def test_it_is_restored_after_an_error_and_after_each_signal(self):
        self.shell(f"{QUERN} browse {self.write('cut', 'events: Ir')}/none")
        self.assertIn("cannot open", self.ended(1))
        for number in signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGABRT:
            self.browse(CALC, before="ulimit -c 0;")
            self.kill(number)
            self.ended(128 + number)
        self.browse(CALC)
        self.send("C-c")
        self.wait(r"^\$")
        self.assert_restored()

    def test_a_suspend_gives_it_back_until_the_job_goes_on(self):
        self.browse(CALC)
        screen = self.press("j", "Enter")
        self.send("C-z")
        self.ended(128 + signal.SIGTSTP)
        self.send("=clear; fg; echo ended $?", "Enter")
        self.wait("1 Functions")
        self.assertEqual(self.press(), screen)
        self.assertEqual(self.tmux("display", "-p", "#{mouse_any_flag}"), "1\n")
        self.quit()

    def test_every_view_follows_a_resize_to_any_size(self):
        self.browse("--base", JFR, JFR, "-e", "wall")
        for columns, rows in (80, 24), (31, 11), (250, 70), (60, 12):
            self.resize(columns, rows)
            self.wait(f"^.{{{columns - 7}}}q quit$")
            for view in "123567":
                lines = self.press(view, "End", "NPage").split("\n")[:-1]
                self.assertEqual(len(lines), rows)
                self.assertEqual(len(lines[-1]), columns - 1)
        self.resize(12, 3)
        self.wait("too")
        self.send(*"1j5k6l7l?jq")
        self.resize(80, 24)
        self.wait("1 Functions")
        self.quit()

    def test_names_and_source_never_act_on_it(self):
        attack = "\033]2;owned\007\033[?1049l\x9b31m\u202e"
        self.write("a.c", f"int x; // {attack}\n")
        self.write(
            "a", f"events: Ir\nfl=a.c\nfn=top\ncfn=f{attack}\ncalls=1 1\n1 5\nfn=f{attack}\n1 5\n"
        )
        self.browse("a")
        for keys in "F", "2", "3", "5", "6":
            self.assertIn("�]2;owned��[?1049l�31m�", self.press(*keys))
        self.press("2")
        command = re.search("quern calls.*", self.quit("Q"))[0]
        self.assertNotIn("owned", self.tmux("display", "-p", "#{pane_title}"))
        shown = self.tool("bash", "-c", command.replace("quern", QUERN, 1))
        self.assertRegex(shown, r"Inclusive +~5 .* f�\]2;owned")

    def test_ascii_and_few_colours_or_none(self):
        for setting, allowed in (
            ("LC_ALL=C NO_COLOR=1", r"\d|39|49"),
            ("LC_ALL=C TERM=screen", r"\d|[34][0-79]"),
        ):
            self.browse(JFR, before=setting, columns=80, rows=24)
            codes = set()
            for view in "123567":
                self.press(view, "F")
                screen = self.screen("-e")
                self.assertTrue(screen.isascii(), screen)
                self.assertNotIn(
                    "?", without_color(screen).replace("? help", "").replace("???", "")
                )
                codes.update(";".join(re.findall(r"\033\[([\d;]*)m", screen)).split(";"))
            self.assertEqual([code for code in codes if not re.fullmatch(allowed, code)], [])
            self.assertEqual("36" in codes, "NO_COLOR" not in setting)
            self.quit()

    def test_a_long_name_is_whole_under_the_list_or_one_key_away(self):
        names = ["a::run<" + ",".join(f"T{i}" for i in range(size)) + ">()" for size in (80, 250)]
        screen = self.browse(self.write("a", f"{names[0]} 2\n{names[1]} 1\n"), columns=80, rows=24)
        self.assertEqual("".join(self.pointed(screen)[:-1]), names[0])
        self.assertIn("w shows the whole name", self.press("j"))
        self.send("w")
        lines = re.findall(r"│ (?:Name|    )  (\S+) *│", self.wait("Esc close"))
        self.assertEqual("".join(lines), names[1])

    def test_any_keys_in_any_order_leave_it_running(self):
        keys = [*"1234567jklhnNzr0isgxXFSDRuUtTeEwmp!aHLGb/f", *["Enter"] * 5, "BSpace", "Tab"]
        keys += ["Escape", "Home", "NPage", "PPage", "DC", "C-d", "C-u"]
        shop = DATA / "callgrind/shop-instr-jumps.out.zst"
        for seed, words in enumerate(
            [
                [shop],
                ["--base", CALC, "--normalize", shop],
                [JFR, "--threads"],
                [JFR, "--base-time", "..50%"],
                [DATA / "xray/fdr-plain.xray"],
                [DATA / "pprof/negative-values.pb"],
                [DATA / "callgrind/cg-rec.out"],
                [CALC, "--focus", "nothing"],
            ]
        ):
            with self.subTest(words):
                self.browse(*words, columns=80 + seed % 2 * 80, rows=24 + seed % 2 * 20)
                # The last keys leave a search or a menu.
                self.tmux("send-keys", *random.Random(seed).choices(keys, k=300), "Enter", "C-g")
                self.press()
                self.quit()

    def test_report_hints_at_it_and_fits_a_pager(self):
        self.assertIn("quern browse", self.on_terminal("report", CALC).splitlines()[-1])
        self.assertNotIn("browse", self.quern("report", CALC))
        self.write("a", f"main;{'long_scope::' * 20}leaf(int) 1\n")
        for command in "report", "tree":
            fitted = self.quern(command, "--width", 70, "a")
            self.assertLessEqual(max(map(len, fitted.splitlines())), 70)
            self.assertIn("leaf", fitted)
        self.assertIn("long_scope::" * 20, self.on_terminal("report", "--width", 0, "a"))
