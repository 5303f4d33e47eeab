"""Names, lines, inlined frames and stacks from binaries. binutils and perf give the answers."""

import os
import random
import re
import shutil
import subprocess
from collections import Counter

import perf_files as perf
import pprof_files as pprof
from perf_files import Event, Recording, words
from support import ROOT, CommandTest, by_name, totals

BASE = 0x7F0000000000
HEADER = """static inline __attribute__((always_inline)) long mix(volatile long *x) {
    return *x * 7 + *x / 3;
}
"""
SOURCE = """#include "util.h"
int puts(const char *);
volatile long x;
static inline __attribute__((always_inline)) void step(void) {
    x = mix(&x);
    x += mix(&x) > 5;
}
__attribute__((noinline)) void work(long n) {
    while (n--)
        step();
}
int main(int count, char **words) {
    work(count * 30000000L);
    return puts(words[0]) < 0;
}
"""
# `inner` is 3 words below its return address. `middle` is found by BP, which `inner` has saved.
ASSEMBLY = """
    .text
    .globl outer, middle, inner, stub, bare
outer: .cfi_startproc; .cfi_undefined rip; call middle; .cfi_endproc
middle: .cfi_startproc; .cfi_def_cfa rbp, 16; .cfi_offset rbp, -16; call inner; .cfi_endproc
inner: .cfi_startproc; .cfi_def_cfa_offset 32; .cfi_offset rbp, -24; nop; nop; .cfi_endproc
    # The frame's address is the word at SP + (3 & 1) * 8.
stub: .cfi_startproc; .cfi_escape 0x0f, 9, 0x77, 0, 0x33, 0x31, 0x1a, 0x33, 0x24, 0x22, 0x06
    nop; .cfi_endproc
bare: nop
"""


class Symbols(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("src/util.h", HEADER)
        self.write("src/app.c", SOURCE)
        self.app = str(self.folder.resolve() / "app")

    def build(self, *flags, compiler="gcc"):
        self.tool(compiler, "-O2", "-g", "-Wl,--build-id", *flags, "src/app.c", "-o", "app")

    def build_id(self):
        return re.search(r"Build ID: (\w+)", self.tool("readelf", "-n", "app"))[1]

    def instructions(self, function):
        text = self.tool("objdump", f"--disassemble={function}", "--no-show-raw-insn", "app")
        return {int(at, 16): rest for at, rest in re.findall(r"^ +(\w+):\t(.*)", text, re.M)}

    def code_segment(self):
        line = re.search(r"LOAD +(\w+) (\w+) .* R E", self.tool("readelf", "-lW", "app"))
        return int(line[1], 16), int(line[2], 16)

    def start(self, *events):
        """A recording in which the linker's address A is at BASE + A."""
        offset, address = self.code_segment()
        made = Recording(*events).map(BASE + address, 1 << 20, self.app, offset)
        return made.build_id(self.app, bytes.fromhex(self.build_id()))

    def sample_all(self, function="work"):
        made, addresses = self.start(), list(self.instructions(function))
        for address in addresses:
            made.sample(BASE + address)
        self.write("data", made.file())
        return addresses

    def addr2line(self, address):
        """Pairs of function and line, the innermost first."""
        lines = self.tool("addr2line", "-fie", "app", hex(address)).splitlines()
        return [(name, place.split()[0]) for name, place in zip(lines[::2], lines[1::2])]

    def test_frames_and_lines_are_addr2lines(self):
        for compiler, *flags in (
            ("gcc", "-gdwarf-4", "-no-pie"),
            ("gcc", "-gdwarf-5", "-gz"),
            ("clang", "-gdwarf-4", "-Wl,-z,noseparate-code"),
        ):
            self.build(*flags, compiler=compiler)
            places = [self.addr2line(address) for address in self.sample_all()]
            expected = Counter(";".join(name for name, _ in reversed(p)) for p in places)
            self.assertIn("work;step;mix", expected)
            self.assertEqual(self.stacks("-q", "--inline", "data"), expected)
            self.assertEqual(self.stacks("-q", "data"), {"work": len(places)})
            lines = Counter()
            for row in self.report("--by", "line", "data")["rows"]:
                lines[f"{row['file']}:{row['line'] or '?'}"] += row["self"]["samples"]
            self.assertEqual(lines, Counter(os.path.normpath(p[0][1]) for p in places))

    def test_a_converted_recording_needs_no_binary(self):
        self.build()
        places = [self.addr2line(address) for address in self.sample_all()]
        listing = self.json("annotate", "--instructions", "-q", "data")
        self.quern("convert", "--inline", "-o", "inlined.pb.gz", "data")
        self.quern("convert", "-o", "plain.pb.gz", "data")
        self.assertEqual(self.json("annotate", "--instructions", "-q", "plain.pb.gz"), listing)
        os.remove(self.app)
        expected = Counter(";".join(name for name, _ in reversed(p)) for p in places)
        self.assertEqual(self.stacks("-e", "samples", "inlined.pb.gz"), expected)
        hosts = self.stacks("-e", "samples", "--no-inline", "inlined.pb.gz")
        self.assertEqual(hosts, {"work": len(places)})
        lines = Counter()
        for row in self.report("--by", "line", "plain.pb.gz")["rows"]:
            lines[f"{row['file']}:{row['line'] or '?'}"] += row["self"]["samples"]
        self.assertEqual(lines, Counter(os.path.normpath(p[0][1]) for p in places))

    def test_clangs_dwarf_5_gives_what_its_dwarf_4_does(self):
        results = []
        for version in "-gdwarf-4", "-gdwarf-5":
            self.build(version, compiler="clang")
            self.sample_all()
            results.append([self.report("--inline", "--by", by, "data") for by in ("line", "file")])
        self.assertEqual(*results)

    def test_inlined_functions_are_marked(self):
        self.build()
        self.sample_all()
        rows = self.report("--inline", "data")["rows"]
        marks = {row["name"]: row.get("inlined") for row in rows}
        self.assertEqual(marks, {"work": None, "step": "always", "mix": "always"})
        self.assertRegex(self.quern("--inline", "data"), r"mix +yes")
        self.assertRegex(self.quern("tree", "--inline", "data"), r"yes +mix")
        self.assertRegex(self.quern("flame", "--inline", "data"), r"<title>mix \(.*, inlined\)")
        self.refuses("exclude", "--inline", "--no-inline", "data", status=2)

    def test_only_another_file_is_inlined_from(self):
        self.build()
        self.sample_all()
        source = self.folder.resolve() / "src"
        titles = re.findall(r"^(?:inlined from )?/.*", self.quern("annotate", "data"), re.M)
        self.assertEqual(titles, [f"{source}/app.c", f"inlined from {source}/util.h"])
        self.assertNotIn("inlined from", self.quern("annotate", "--inline", "data"))
        files = self.report("--by", "file", "data")["rows"]
        self.assertEqual([row["name"] for row in files], [f"{source}/app.c"])

    def test_static_functions_of_one_name_keep_their_files(self):
        for name in "ab":
            self.write(f"{name}/util.c", f"static void twin(void) {{}}\nvoid *{name} = twin;\n")
        self.build("a/util.c", "b/util.c", "-fno-ipa-icf")
        made, expected = self.start(), {}
        for period, line in enumerate(re.findall(r"(\w+) t twin", self.tool("nm", "app")), 1):
            made.sample(BASE + int(line, 16), period=period)
            expected[self.addr2line(int(line, 16))[0][1].partition(":")[0]] = period
        self.quern("convert", self.write("data", made.file()), "-o", "out.pb.gz")
        for name in "data", "out.pb.gz":
            rows = self.report("--by", "file", name)["rows"]
            self.assertEqual((len(rows), by_name(rows, "self", "cycles")), (2, expected))

    def test_a_sampled_call_stands_at_its_instruction_and_is_named(self):
        self.build()
        code = list(self.instructions("main").items())
        call, after = next((a, b) for (a, text), (b, _) in zip(code, code[1:]) if "<work>" in text)
        leaf = min(self.instructions("work"))
        self.write("data", self.start().sample(BASE + leaf, BASE + after).file())
        self.assertRegex(
            self.quern("annotate", "--instructions", "--function", "main", "data"),
            rf"{call:#x} +\w+ +{leaf:#x} <work>\n +1 +100.00% +→ work",
        )
        self.quern("convert", "-q", "data", "-o", "out.callgrind")
        for source in ["out.callgrind"], ["--hide", "^work$", "data"]:
            listing = self.quern("annotate", "--instructions", "--function", "main", *source)
            self.assertRegex(listing, rf"{call:#x} +\w+ +{leaf:#x} <work>")

    def test_a_stub_is_named_after_its_function(self):
        for flags in [], ["-fcf-protection", "-Wl,-z,ibtplt"]:
            self.build(*flags)
            stub = re.search(r"^(\w+) <puts@plt>:", self.tool("objdump", "-d", "app"), re.M)
            self.write("data", self.start().sample(BASE + int(stub[1], 16) + 4).file())
            self.assertEqual(self.stacks("-q", "data"), {"puts@plt": 1})

    def test_debug_files_and_binaries_are_found_where_tools_put_them(self):
        self.build()
        self.sample_all()
        expected, name = self.stacks("-q", "--inline", "data"), self.build_id()
        cache, folder = f".debug/.build-id/{name[:2]}/{name[2:]}", os.path.dirname(self.app)
        self.tool("objcopy", "--only-keep-debug", "app", "app.dbg")
        self.tool("objcopy", "--strip-all", "--add-gnu-debuglink=app.dbg", "app", "stripped")
        os.remove(self.app)
        for number, (binary, debug) in enumerate(
            (
                (self.app, f"{folder}/app.dbg"),
                (self.app, f"{folder}/.debug/app.dbg"),
                (self.app, f"usr/lib/debug/{folder}/app.dbg"),
                (self.app, f"usr/lib/debug/.build-id/{name[:2]}/{name[2:]}.debug"),
                (f"{cache}/elf", f"{cache}/debug"),
                (f"{cache}/elf", self.app),
            )
        ):
            self.write(f"{number}/{binary}", (self.folder / "stripped").read_bytes())
            self.assertEqual(list(self.stacks("-q", "--symfs", number, "data")), ["[app]"])
            self.write(f"{number}/{debug}", (self.folder / "app.dbg").read_bytes())
            self.assertEqual(self.stacks("-q", "--inline", "--symfs", number, "data"), expected)
        self.assertEqual(self.stacks("-q", "--inline", "data", env={"HOME": "4"}), expected)

    def test_another_build_is_never_used(self):
        self.build()
        self.sample_all()
        self.build("-O0")
        self.assertIn("[app]", self.warns("another build at .*app.*--symfs", "data"))
        os.remove(self.app)
        self.warns("no readable binary at .*app.*--symfs", "data")
        os.mkfifo(self.app)
        self.warns("no readable binary", "data")

    def test_a_newer_binary_without_a_recorded_id_is_doubted(self):
        self.build()
        made = self.start().sample(BASE + min(self.instructions("work")))
        del made.features[2]
        os.utime(self.folder / self.write("data", made.file()), (1000, 1000))
        self.assertIn("work", self.warns("app is newer", "data"))

    def test_stacks_are_unwound_by_the_rules(self):
        if os.uname().machine != "x86_64":
            self.skipTest("the assembly is for x86-64")
        for table in ".eh_frame", ".debug_frame":
            self.write("a.s", f".cfi_sections {table}\n{ASSEMBLY}")
            self.tool("gcc", "-nostdlib", "-static", "-Wl,--build-id,-e,outer", "a.s", "-o", "app")
            symbols = (line.split() for line in self.tool("nm", "app").splitlines())
            at = {name: BASE + int(address, 16) for address, _, name in symbols}
            top = 0x7FFC0000
            stack = words(0, top + 48, 0, at["inner"], 0, 0, 0, at["middle"])
            made = self.start(Event("a", perf.USUAL | perf.REGISTERS | perf.DUMP))
            for period, leaf, dump in (
                (1, "inner", stack),
                (2, "inner", stack[:-1]),
                (4, "bare", stack),
                (8, "stub", words(0, top + 24, at["middle"])),
                (16, "middle", stack),
            ):
                made.sample(period=period, registers=(top - 64, top, at[leaf]), dump=dump)
            self.assertEqual(
                self.stacks("-q", self.write("data", made.file())),
                {
                    "outer;middle;inner": 1,
                    "[unknown];middle;inner": 2,
                    "bare": 4,
                    "outer;stub": 8,
                    "middle": 16,
                },
            )

    def test_a_damaged_binary_loses_only_names(self):
        self.build()
        made = self.start(Event("a", perf.USUAL | perf.REGISTERS | perf.DUMP))
        addresses, dice = [BASE + at for at in self.instructions("work")], random.Random(2)
        for address in addresses:
            made.sample(registers=(0, 64, address), dump=words(*addresses))
        self.write("data", made.file())
        sound = (self.folder / "app").read_bytes()
        used = [at for at in range(len(sound)) if any(sound[at:at + 8])]
        for turn in range(150):
            damaged = bytearray(sound)
            for at in dice.sample(used, 25):
                damaged[at] = dice.choice((0, 1, 0x7F, 0xFF, dice.randrange(256)))
            self.write("app", bytes(damaged[: None if turn % 10 else dice.randrange(len(sound))]))
            report = self.report("-q", "--by", "line", "data")
            self.assertEqual(totals(report)["a"], len(addresses))

    def test_pprof_gets_addresses_and_gives_names_back(self):
        self.build()
        addresses, (offset, start) = self.sample_all(), self.code_segment()
        expected = self.stacks("-q", "--inline", "data")
        self.quern("convert", "data", "-o", "out.pb.gz")
        written = pprof.Decoded(self.folder / "out.pb.gz")
        mapping = pprof.Mapping(
            self.app, BASE + start, BASE + start + (1 << 20), offset, self.build_id()
        )
        self.assertEqual({leaf.address - BASE for leaf, in written.samples}, set(addresses))
        self.assertEqual({leaf.mapping[:5] for leaf, in written.samples}, {mapping[:5]})
        bare = {(pprof.Location((), BASE + at, mapping),): 1 for at in addresses}
        self.write("bare.pb", pprof.encode(bare, [mapping]))
        self.assertEqual(self.stacks("bare.pb"), expected)
        self.assertEqual(self.stacks("--no-inline", "bare.pb"), {"work": len(addresses)})

    def test_no_inline_holds_for_formats_that_name_inlined_frames(self):
        lines = (pprof.Line("mix"), pprof.Line("work"))
        self.write("a.pb", pprof.encode({(pprof.Location(lines),): 3}))
        self.assertEqual(self.stacks("--no-inline", "a.pb"), {"work": 3})
        self.assertEqual(self.stacks("--no-inline", stdin="work;mix_[i] 3\n"), {"work": 3})
        text = "a 1 1.000000: 3 e: \n\t9 mix (inlined)\n\t9 alias (inlined)\n\t5 main (/a)\n\n"
        self.assertEqual(self.stacks("-q", "--no-inline", stdin=text), {"main;alias": 3})

    def test_callgrind_shows_inlined_functions_with_exact_costs(self):
        shutil.copy(ROOT / "examples/calc.c", self.folder)
        self.tool("gcc", "-O1", "-g", "calc.c", "-o", "app")
        self.tool("valgrind", "--tool=callgrind", "--dump-instr=yes", "--compress-pos=no",
                  "--compress-strings=no", "--callgrind-out-file=out", "./app")  # fmt: skip
        records, function, is_call = [], None, False
        for line in self.read("out").splitlines():
            function = line[3:].split("'")[0] if line.startswith("fn=") else function
            if function == "parse_atom" and line.startswith("0x"):
                records.append((line.split()[0], is_call, int(line.split()[2])))
            is_call = line.startswith("calls=")
        inside = {at for at, *_ in set(records) if "look_up" in dict(self.addr2line(int(at, 16)))}
        own = sum(cost for at, is_call, cost in records if at in inside and not is_call)
        whole = sum(cost for at, _, cost in records if at in inside)
        plain, shown = (
            {row["name"]: row for row in self.report("--top", 0, *words, "out")["rows"]}
            for words in ([], ["--inline"])
        )
        found = shown["look_up"]
        self.assertEqual((found["self"]["Ir"], found["inclusive"]["Ir"]), (own, whole))
        self.assertTrue(found["exact"] and 0 < own < whole and "look_up" not in plain)
        self.assertEqual(shown["parse_atom"]["self"]["Ir"], plain["parse_atom"]["self"]["Ir"] - own)
        for name in "main", "parse_atom", "parse_sum":
            self.assertEqual(shown[name]["inclusive"], plain[name]["inclusive"])
        self.assertRegex(self.quern("-q", "--inline", "--focus", "main", "out"), "look_up +yes")
        self.quern("convert", "--inline", "out", "-o", "split.callgrind")
        rows = self.report("--top", 0, "--inline", "split.callgrind")["rows"]
        self.assertEqual(by_name(rows, "inclusive", "Ir")["look_up"], whole)
        self.write("calc.c", "\n" * 9 + self.read("calc.c"))
        self.tool("gcc", "-O1", "-g", "calc.c", "-o", "app")
        self.assertNotIn("look_up", self.warns("another build", "--inline", "--top", 0, "out"))
        self.warns("--dump-instr=yes", "--inline", stdin="events: Ir\nfn=f\n1 1\n")

    def test_real_recordings_agree_with_perf_report(self):
        self.build()
        for flags in "-g", "--call-graph dwarf -z", "-g --threads":
            name = "./-" + flags.replace(" ", "")
            command = f"perf record -qN -e cpu-clock:u {flags} -o {name} ./app".split()
            if subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL).returncode:
                self.skipTest("the kernel does not allow perf record here")
            options = "--stdio --no-children --no-inline -g none -F period,sym".split()
            theirs = self.tool("perf", "report", "-i", name, *options)
            report = self.report("--no-inline", name, env={"PATH": "/none"})
            self.assertEqual(
                (totals(report)["cpu-clock"], by_name(report["rows"], "self", "cpu-clock")["work"]),
                tuple(int(re.search(p, theirs)[1]) for p in (r"x.\): (\d+)", r"(\d+) .* work")),
            )
            if "dwarf" in flags:
                hottest = max(self.stacks("-q", name).items(), key=lambda item: item[1])[0]
                self.assertRegex(hottest, "^_start;.*;main;work")
