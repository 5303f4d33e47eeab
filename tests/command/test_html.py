"""What `quern html` puts into a page. tests/browser looks at the page itself."""

import base64
import json
import re
import subprocess
import time
import zlib

from programs import Run
from support import CommandTest

PROFILE = "events: Ir\nfl=app.c\nfn=main\n10 5\n20 1\n100 2\n"


def parts_of(page):
    found = re.findall(r'<script id="([^"]+)" type="application/octet-stream">([^<]*)', page)
    return {name: json.loads(zlib.decompress(base64.b64decode(text))) for name, text in found}


class Html(CommandTest):
    def test_only_the_lines_near_a_cost_are_embedded(self):
        self.write("app.c", "".join(f"line {i}\n" for i in range(1, 201)))
        page, notes = self.run_quern("html", stdin=PROFILE)
        self.assertRegex(notes, r"1 source file.*\n +/.*/app.c")
        ((_, lines),) = parts_of(page)["code"]["sources"]
        self.assertEqual(lines, {str(i): f"line {i}" for i in [*range(6, 25), *range(96, 105)]})
        self.assertNotIn("code", parts_of(self.quern("html", "--no-source", stdin=PROFILE)))

    def test_a_long_line_is_whole_up_to_a_limit(self):
        self.write("app.c", "é" * 10000 + "\n" + "é" * 10001 + "\n")
        page = self.quern("html", stdin="events: Ir\nfl=app.c\nfn=main\n1 5\n")
        ((_, lines),) = parts_of(page)["code"]["sources"]
        self.assertEqual(lines, {"1": "é" * 10000, "2": "é" * 10000 + "…"})

    def test_instructions_are_those_of_objdump(self):
        self.write("a.c", "int main(void) { return 0x1234; }\n")
        subprocess.run(["cc", "-O1", "-o", "app", "a.c"], cwd=self.folder, check=True)
        dump = subprocess.check_output(
            ["objdump", "--disassemble=main", "--no-show-raw-insn", self.folder / "app"], text=True
        )
        code = [list(pair) for pair in re.findall(r"^ +(\w+):\t(.*)", dump, re.M)]
        costs = "".join(f"0x{address} 1\n" for address, _ in code)
        page = self.quern("html", stdin=f"positions: instr\nevents: Ir\nob=app\nfn=main\n{costs}")
        self.assertEqual(parts_of(page)["code"]["disassembly"], {"0": code})

    def test_the_instructions_of_a_line_add_up(self):
        blocks = {
            "one": [(7, 1), (7, 2), (7, 3), (7, 4)],
            "two": [(7, 1), (7, 2), (8, 3), (7, 4)],
            "void": [(7, 1), (7, -1), (7, 300), (7, -300)],
        }
        text = "positions: instr line\nevents: Ir\n"
        for name, costs in blocks.items():
            text += f"fn={name}\n"
            text += "".join(f"{16 + i} {line} {cost}\n" for i, (line, cost) in enumerate(costs))
        lines = parts_of(self.quern("html", "-q", stdin=text))["lines/0"]
        found = list(zip(lines["function"], lines["line"], lines["costs"][0]))
        self.assertEqual(found, [(0, 7, 10), (1, 7, 7), (1, 8, 3), (2, 7, 0)])

    def test_the_bytes_do_not_depend_on_the_workers(self):
        name = self.write("in", Run(3).callgrind())
        self.assertEqual(*(self.quern("html", "-q", "-j", jobs, name) for jobs in "15"))

    def test_the_policy_allows_no_request(self):
        policy = re.search(r'Policy" content="([^"]*)', self.quern("html", stdin="a 1\n"))[1]
        self.assertIn("default-src 'none'", policy)
        self.assertNotRegex(policy, r"http|\*|self")

    def test_open_starts_the_browser_on_the_whole_page(self):
        browser = self.folder / self.write("browser", '#!/bin/sh\ncp "$1" copy && mv copy seen\n')
        browser.chmod(0o755)
        self.quern("html", "--open", "-o", "a b.html", stdin="a 1\n", env={"BROWSER": str(browser)})
        for _ in range(1000):
            if not (self.folder / "seen").exists():
                time.sleep(0.01)
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("seen", "a b.html")))
        self.warns("cannot run", "html", "--open", "-o", "a", stdin="a 1\n", env={"BROWSER": "/no"})
