"""perf script text, and perf.data."""


from support import CommandTest, by_name, totals


def frame(address, text):
    return f"\t{address:16x} {text}\n"


STACK = frame(0x12, "leaf+0x3 (/opt/my app (old)/a)") + frame(0x34, "main+0x1 (/opt/a)") + "\n"


class Perf(CommandTest):
    def test_every_layout_of_a_header(self):
        for header, thread, expected in (
            (
                "Pool 2 Worker 7 189 [001]   734.296317:    2004008 cpu-clock:u: ",
                "[Pool 2 Worker 7 tid=189]",
                {"cpu-clock": 2004008},
            ),
            (
                "gc: 1.5: old 5/6 K  1.000000001: cycles:ppp: ",
                "[gc: 1.5: old tid=6]",
                {"cycles": 1},
            ),
            (
                "dd    42          7 cpu_core/cycles,period=9/u: ",
                "[dd tid=42]",
                {"cpu_core/cycles/": 7},
            ),
            (
                "x 3 [000] 1.000000: sched:sched_switch: prev=a 12 (b)",
                "[x tid=3]",
                {"sched:sched_switch": 1},
            ),
            ("worker ", "[worker]", {}),
        ):
            text = f"# comment\n{header}\n{STACK}"
            self.assertEqual(totals(self.report(stdin=text)), {"samples": 1, **expected})
            self.assertEqual(
                self.stacks("-t", "-e", "samples", stdin=text), {f"{thread};main;leaf": 1}
            )

    def test_frames(self):
        text = (
            "a 1 [002] 1.000000: 5 e: \n"
            + frame(1, "[unknown] (/lib/x.so (deleted))")
            + frame(2, "[unknown] ([vdso])")
        )
        text += (
            frame(3, "f(int)+0x1 (inlined)")
            + "  f.h:7\n"
            + frame(3, "g (/a)")
            + frame(9, "f(int) (/a)")
        )
        text += "\n               a 1 1.000000: 2 e:      555ba144193f one+0x45 (/a)\n  one.c:3\n"
        self.assertEqual(
            self.stacks("--cpus", "-e", "e", stdin=text),
            {"[CPU-2];f(int);g;f(int);[vdso];[x.so]": 5, "one": 2},
        )
        self.assertEqual(by_name(self.report(stdin=text)["rows"], "inclusive", "e")["f(int)"], 5)
        self.assertIn("one.c:3", self.quern("--by", "line", stdin=text))

    def test_fields_that_follow_the_frames(self):
        registers = " ABI:2    AX:0x0  ABI:2    AX:0x3    SP:0x7ffe979aade0 "
        physical, instruction = f"{0x1234f000:16x}", " insn: 48 89 e7"
        for trailing in (
            registers,
            physical,
            " 4K",
            " N/A 2M",
            instruction,
            registers + physical,
            physical + " 4K N/A",
            registers + instruction + physical + " 4K",
        ):
            for header in "a 1 1.000000:          5 e: ", "a 1          5 e: ":
                one_line = f"{header} {0x12:16x} leaf+0x3 (/a)"
                for text, stack in (
                    (f"{one_line}{trailing}\n", "leaf"),
                    (f"{one_line}\n  a.c:3{trailing}\n", "leaf"),
                    (f"{header} {0x12:16x} leaf{trailing}\n", "leaf"),
                    (f"{header} {0x12:16x}{trailing}\n", "[unknown]"),
                    (f"{header}\n{STACK[:-1]}{trailing}\n", "main;leaf"),
                    (f"{header}\n{STACK[:-1]}  a.c:3\n{trailing}\n", "main;leaf"),
                    (f"{header}\n{trailing}\n", "[unknown]"),
                ):
                    with self.subTest(text):
                        words = "--from=perf", "-e"
                        self.assertEqual(self.stacks(*words, "e", stdin=text * 2), {stack: 10})
                        self.assertEqual(self.stacks(*words, "samples", stdin=text * 2), {stack: 2})
            text = f"a\n{STACK[:-1]}{trailing}\n"
            self.assertEqual(self.stacks(stdin=text * 2), {"main;leaf": 2})
            text = f"a 1 1.000000: 5 e: {0x12:16x} leaf (/a)\n  a.c:3{trailing}\n"
            self.assertIn("a.c:3", self.quern("--by", "line", stdin=text))

    def test_trailing_fields_need_no_final_newline(self):
        header, registers = "a 1 1.000000: 5 e: ", " ABI:2    AX:0x0 "
        for text in f"{header} {0x12:16x} f (/a)", f"{header}\n{STACK[:-1]}":
            whole = f"{text}{registers}\n"
            self.assertEqual(totals(self.report(stdin=whole + whole[:-1]))["e"], 10)
            self.refuses("cut short", stdin=f"{whole}{header} {0x12:16x}")

    def test_sixteen_digits_at_the_end_are_no_physical_address(self):
        header, registers = "a 1 1.000000: 5 e: ", " ABI:2    BX:0xffffffffffffff80 "
        text = f"{header}\n{STACK[:-1]}{registers}\n" * 2
        self.assertEqual(self.stacks("-ee", stdin=text), {"main;leaf": 10})
        text = f"{header} {0x12:16x} f (/a){registers} 4K\n{header} {0x12:16x} g_{2**63:x}\n"
        self.assertEqual(self.stacks("-ee", stdin=text), {"f": 5, "g_8000000000000000": 5})

    def test_an_address_alone_is_a_sample(self):
        self.assertEqual(self.stacks("--from=perf", stdin=f" {0x7f12:16x}\n" * 3), {"[unknown]": 3})

    def test_an_object_with_an_offset(self):
        text = "a 1 1.000000: 5 e: \n" + frame(1, "[unknown] (/x.so+0x1)")
        text += frame(2, "f+0x2 (/a+0x2)") + frame(3, "f+0x3 (/a+0x3)")
        self.assertEqual(self.stacks("-ee", stdin=text), {"f;f;[x.so]": 5})
        self.assertEqual(by_name(self.report(stdin=text)["rows"], "inclusive", "e")["f"], 5)

    def test_a_thread_whose_name_starts_as_a_comment_does(self):
        text = f"# sample duration : 1.000000: 5\n#2 worker 7 1.000000: 5 e: \n{STACK}"
        self.assertEqual(self.stacks("-ee", "-t", stdin=text), {"[#2 worker tid=7];main;leaf": 5})

    def test_simpleperf_sets_columns_apart_with_tabs(self):
        text = "Oven\t4 [001] 52.000100:\t\t9 task-clock:u:\n"
        text += "        a410\tknead(int, bool) (/o.so)\n        b100\tstart (/c.so)\n\n"
        expected = {"[Oven tid=4];start;knead(int, bool)": 9}
        self.assertEqual(self.stacks("-etask-clock", "-t", stdin=text), expected)

    def test_a_frame_without_padding(self):
        for header in "a 1 1.000000: e:", "a 1 e:":
            self.assertEqual(self.stacks("-ee", stdin=f"{header} 12 leaf (/a)\n"), {"leaf": 1})

    def test_salvage_is_offered_only_where_it_keeps_something(self):
        header = "a 1 1.000000: 5 e: \n"
        self.assertNotIn("salvage", self.run_quern(stdin=f"{header}\tzz\n", status=1)[1])
        self.refuses("--salvage", stdin=f"{header}{STACK}{header}\tzz\n")

    def test_pieces_and_threads_change_nothing(self):
        text = "".join(
            f"w{i % 3} {i % 3} 1.000000: {i} e: \n{frame(i, f'f{i % 7} (/a)')}{STACK}"
            for i in range(500)
        )
        expected = self.quern("convert", "--to=folded", "-t", "-ee", "-j1", stdin=text)
        for size in "1", "333":
            self.assertEqual(
                self.quern(
                    "convert",
                    "--to=folded",
                    "-t",
                    "-ee",
                    "-j3",
                    stdin=text,
                    env={"QUERN_PIECE_SIZE": size},
                ),
                expected,
            )
        self.assertIn("all (500 samples", self.quern("flame", "--samples", stdin=text))
        self.assertIn(
            f"all ({sum(range(500)):,} e",
            self.quern("flame", "--total", "-e", "samples", stdin=text),
        )

    def test_damage_names_its_line(self):
        whole = "a 1 1.000000: 5 e: \n" + STACK
        for rest, line in (
            (frame(1, "f (/a)"), 5),
            ("Segmentation fault\n", 5),
            (whole[:-9], 7),
            (whole[:20] + "\tzz\n", 6),
        ):
            self.refuses(f"input:{line}: ", stdin=whole + rest)
            self.assertEqual(totals(self.report("-q", "--salvage", stdin=whole + rest))["e"], 5)
        self.refuses("--to", "merge", stdin=whole, status=2)
