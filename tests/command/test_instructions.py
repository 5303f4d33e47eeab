"""The instructions in a page and in `annotate`, held against objdump and construction."""

import os
import platform
import re
import shutil
import unittest

from support import CommandTest
from test_html import parts_of

CALLS = """
#include <stdio.h>
#include <stdlib.h>
int (*volatile pointer)(const char *);
static int plain(void) { return 1; }
static void *choose(void) { return (void *)plain; }
static int chosen(void) __attribute__((ifunc("choose")));
int own(void) { return rand(); }
int main(void) { pointer = puts; puts("a"); return own() + chosen() + atoi("1"); }
"""

JUMPS = """
    .globl main
    .type main, @function
main:
    mov $5, %ecx
.Lagain:
    test %ecx, %ecx
    js .Lrare
    dec %ecx
    jnz .Lagain
    xor %eax, %eax
    ret
.Lrare:
    mov $1, %eax
    ret
    .size main, . - main
    .section .note.GNU-stack, "", @progbits
"""

HEAD = "positions: instr\nevents: Ir\nob=app\n"


def by_function(page, view=0):
    """Each function's listing by instruction, and its disassembly."""
    parts = parts_of(page)
    names = parts["main"]["functions"]["name"]
    return {
        names[int(key)]: (listing, parts["code"]["disassembly"][key])
        for key, listing in parts[f"listings/{view}"]["instructions"].items()
    }


def jumps_of(listing):
    return {listing["address"][int(i)]: tuple(jump) for i, jump in listing["jumps"].items()}


@unittest.skipUnless(platform.machine() == "x86_64", "the programs are for x86-64")
class Instructions(CommandTest):
    def dump(self, *options):
        text = self.tool("objdump", "-d", "--no-show-raw-insn", *options, "app")
        return re.findall(r"^ +(\w+):\t(.*)", text, re.M)

    def symbols(self):
        return {
            name: f"{int(address, 16):x}"
            for address, name in re.findall(r"^(\w+) \w (\S+)", self.tool("nm", "app"), re.M)
        }

    def build_many(self, count, *options):
        """Functions f0, f1 and so on, each of which starts with a move of its number."""
        source = "".join(f"f{i}: mov ${i}, %eax\nret\n" for i in range(count))
        self.tool("cc", "-nostdlib", "-static", *options, "-oapp", self.write("a.s", source))
        symbols = self.symbols()
        return [symbols[f"f{i}"] for i in range(count)]

    def test_a_small_profile_has_all_functions_from_one_run_of_objdump(self):
        starts = self.build_many(300)
        profile = HEAD + "".join(f"fn=f{i}\n0x{at} {i + 1}\n" for i, at in enumerate(starts))
        script = f'#!/bin/sh\necho >>runs\nexec {shutil.which("objdump")} "$@"\n'
        (self.folder / self.write("bin/objdump", script)).chmod(0o755)
        path = f"{self.folder}/bin:{os.environ['PATH']}"
        found = by_function(self.quern("html", stdin=profile, env={"PATH": path}))
        theirs = dict(self.dump())
        self.assertEqual(
            {name: code for name, (_, code) in found.items()},
            {f"f{i}": [[at, theirs[at]]] for i, at in enumerate(starts)},
        )
        self.assertEqual(self.read("runs"), "\n")

    def test_a_large_profile_has_the_hottest_of_every_event(self):
        profile = "positions: instr\nevents: Ir Miss Flat\nfn=misses\n0x10 1 1\n"
        for i in range(6000):
            profile += f"fn=f{i}\n0x{i + 1:x}000 {9000 - i} 0 {100 + (i == 2000)}\n"
            profile += "+4 1\n" * 100
        parts = parts_of(self.quern("html", stdin=profile))
        names = parts["main"]["functions"]["name"]
        for kind in "lines", "instructions":
            listed = {names[int(key)] for key in parts["listings/0"][kind]}
            self.assertEqual({"misses", "f0", "f100", "f2000", "f5999"} - listed, {"f5999"})

    def test_a_function_that_does_not_fit_leaves_the_others_their_code(self):
        first, second, third = (int(at, 16) for at in self.build_many(3))
        profile = HEAD + (
            f"fn=within\n{first} 9\n+1 9\nfn=outside\n0x7000000 8\nfn=f1\n{second} 1\n"
            f"fn=scattered\n{third} 1\n" + "+65536 1\n" * 20
        )
        page, warnings = self.run_quern("html", stdin=profile)
        self.assertRegex(warnings, "built again")
        self.assertRegex(warnings, "too far apart")
        self.assertEqual([name for name, (_, code) in by_function(page).items() if code], ["f1"])

    def test_another_machine_is_left_to_objdump(self):
        starts = self.build_many(40, "-m32")
        profile = HEAD + "".join(f"fn=f{i}\n0x{at} {99 - i}\n" for i, at in enumerate(starts))
        page, notes = self.run_quern("html", stdin=profile)
        self.assertNotIn("warning", notes)
        self.assertIn("only the hottest code", notes)
        theirs = dict(self.dump())
        for i, at in enumerate(starts[:20]):
            self.assertEqual(by_function(page)[f"f{i}"][1], [[at, theirs[at]]])

    def test_calls_are_named(self):
        self.write("a.c", CALLS)
        for options in (
            ["-fpie", "-pie"],
            ["-fno-pie", "-no-pie"],
            ["-fpie", "-pie", "-fno-plt"],
            ["-fcf-protection", "-Wl,-z,ibtplt"],
            ["-fpic", "-shared"],
        ):
            self.tool("cc", *options, "-o", "app", "a.c")
            main = self.dump("--disassemble=main")
            # objdump gives the address of the function that chooses.
            names = {
                at: re.sub(r"@GLIBC.*|@Base", "", found[1]).replace(
                    "*ABS*+0x" + self.symbols()["choose"], "chosen"
                )
                for at, text in main
                if (found := re.search(r"call .*<(.*)>", text))
            }
            self.assertEqual(len(names), 4)
            profile = HEAD + "fn=main\n" + "".join(f"0x{at} 1\n" for at, _ in main)
            for is_stripped in False, True:
                if is_stripped:
                    self.tool("strip", "app")
                _, code = by_function(self.quern("html", stdin=profile))["main"]
                for at, name in names.items():
                    with self.subTest(options=options, is_stripped=is_stripped, name=name):
                        if name == "chosen@plt":
                            self.assertRegex(dict(code)[at], r"<(cho|\*ABS\*).*@plt>$")
                        elif "+" not in name and (name != "own" or not is_stripped):
                            self.assertRegex(dict(code)[at], f" <{name}>$")

    def jumps(self):
        """Some addresses in JUMPS, and the costs of one run of it without its jumps."""
        self.tool("cc", "-o", "app", self.write("a.s", JUMPS))
        addresses = [at for at, _ in self.dump("--disassemble=main")]
        costs = "".join(f"0x{at} {runs}\n" for at, runs in zip(addresses, (1, 5, 5, 5, 5, 1, 1)))
        places = {"again": 1, "never": 2, "often": 4, "rare": 7}
        return {name: addresses[i] for name, i in places.items()}, "fn=main\n" + costs

    def test_untaken_jumps_of_a_recording(self):
        at, _ = self.jumps()
        options = "--dump-instr=yes", "--collect-jumps=yes", "--callgrind-out-file=out"
        self.tool("valgrind", "--tool=callgrind", *options, "./app")
        listing, code = by_function(self.quern("html", "-q", "out"))["main"]
        self.assertEqual(
            jumps_of(listing), {at["never"]: (at["rare"], 0, 5), at["often"]: (at["again"], 4, 5)}
        )
        self.assertEqual([a for a, _ in code], [a for a, _ in self.dump("--disassemble=main")])
        text = self.quern("annotate", "--instructions", "--function=main", "out")
        self.assertRegex(text, rf"js .*\n +↳ 0x{at['rare']}: taken 0 of 5\n")
        self.assertRegex(text, rf"\n +0x{at['rare']} +mov ")

    def test_untaken_jumps_of_each_thread(self):
        at, run = self.jumps()
        run += f"jcnd=4/5 0x{at['again']}\n0x{at['often']}\n"
        names = [self.write(f"out-{i}", f"pid: 1\nthread: {i}\n{HEAD}{run * i}") for i in (1, 2)]
        page = self.quern("html", *names)
        for view, runs in enumerate((15, 10, 5)):
            listing, _ = by_function(page, view)["main"]
            self.assertEqual(jumps_of(listing)[at["never"]], (at["rare"], 0, runs))

    def test_no_jump_is_made_up(self):
        at, run = self.jumps()
        never = f"0x{at['never']}"
        known = f"jcnd=4/5 0x{at['again']}\n0x{at['often']}\n"
        for reason, profile in {
            "no jumps were collected": HEAD + run,
            "no Ir": HEAD.replace("Ir", "Dr") + run + known,
            "it was taken unrecorded": f"{HEAD}{run}{known}{never} 1\n",
            "it is a call": f"{HEAD}{run}{known}cfn=f\ncalls=1 0x{at['rare']}\n{never} 1\n",
        }.items():
            listing, _ = by_function(self.run_quern("html", stdin=profile)[0])["main"]
            self.assertNotIn(at["never"], jumps_of(listing), reason)
