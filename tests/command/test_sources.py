"""Which files a profile can bring into a page or a listing."""

import os
import re
import resource

from support import IS_SANITIZED, CommandTest
from test_html import parts_of

DECOY = "a decoy for a key\n"


def naming(*files):
    return "events: Ir\n" + "".join(f"fl={file}\nfn=f{i}\n1 5\n" for i, file in enumerate(files))


def listed(notes, title):
    found = re.search(f"note: {title}.*:\n((?:    .*\n)+)", notes)
    return sorted(line.strip() for line in found[1].splitlines()) if found else []


class Sources(CommandTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.key = self.folder / self.write("home/.ssh/id_rsa", DECOY)

    def show(self, command, profile, *words, **options):
        home = {"HOME": str(self.folder / "home")}
        return self.run_quern(command, *words, stdin=profile, env=home, **options)

    def test_a_file_that_is_no_source_is_left_out_and_noted(self):
        (self.folder / "include").mkdir()
        (self.folder / "main.c").symlink_to(self.key)
        (self.folder / "include/vector").symlink_to(self.key)
        (self.folder / "ho").mkdir()
        for name, *words in (
            [self.key],
            ["main.c"],
            ["include/vector"],
            ["include/../home/.ssh/id_rsa"],
            ["vector", "--source-dir", "include"],
            ["../home/.ssh/id_rsa", "--source-dir", "ho"],
            ["/build/.ssh/id_rsa", "--source-map", "/build=home"],
        ):
            page, notes = self.show("html", naming(name), *words)
            self.assertEqual(parts_of(page)["code"]["sources"], [], name)
            self.assertEqual(listed(notes, "left out 1 file .*--source-dir"), [str(self.key)])
            text, notes = self.show("annotate", naming(name), *words)
            self.assertNotIn("decoy", text)
            self.assertIn(f"{name} (left out)", text)
            self.assertEqual(listed(notes, "left out 1 file"), [str(self.key)])

    def test_sources_are_listed_by_their_resolved_paths(self):
        names = ["a.c", "b.F90", "usr/include/c++/vector", "scripts/manage"]
        for name in *names, "settings.json", ".c", "includes/a":
            self.write(name, f"text of {name}\n")
        (self.folder / "link").symlink_to("a.c")
        (self.folder / "tools").symlink_to("scripts")
        profile = naming("link", *names[1:], "settings.json", ".c", "includes/a")
        page, notes = self.show("html", profile, "--source-dir", "tools")
        found = sorted(lines["1"] for _, lines in parts_of(page)["code"]["sources"])
        self.assertEqual(found, sorted(f"text of {name}" for name in names))
        paths = sorted(str(self.folder / name) for name in names)
        self.assertEqual(listed(notes, "the page holds lines of 4"), paths)
        self.assertEqual(len(listed(notes, "left out 3 files")), 3)

    def test_a_file_that_is_left_out_does_not_hide_one_in_a_source_dir(self):
        self.write("copy/id_rsa", "a script\n")
        text, notes = self.show("annotate", naming(self.key), "--source-dir", "copy")
        self.assertIn("a script", text)
        self.assertNotIn("left out", notes)

    def test_only_programs_and_libraries_are_disassembled(self):
        self.tool("cc", "-o", "app", self.write("a.c", "int main(void) { return 0; }\n"))
        address = re.search(r"(\w+) T main", self.tool("nm", "app"))[1]
        program = (self.folder / "app").read_bytes()
        # The same code, with the type ET_CORE.
        self.write("core", program[:16] + b"\4\0" + program[18:])
        (self.folder / "link").symlink_to("app")
        (self.folder / "libc.so").symlink_to(self.key)
        profile = "positions: instr\nevents: Ir\n" + "".join(
            f"ob={name}\nfn=in {name}\n0x{address} 1\n" for name in ("link", "core", "libc.so")
        )
        page, notes = self.show("html", profile)
        self.assertEqual(sum(map(bool, parts_of(page)["code"]["disassembly"].values())), 1)
        self.assertEqual(listed(notes, "the page holds instructions"), [str(self.folder / "app")])
        withheld = [str(self.folder / "core"), str(self.key)]
        self.assertEqual(listed(notes, "left out"), withheld)
        _, notes = self.show("annotate", profile, "--instructions")
        self.assertEqual(listed(notes, "left out"), withheld)

    def test_a_file_is_loaded_once_under_all_its_names(self):
        def cap_memory():
            if not IS_SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))

        # Sixty copies would take 2.4 GB.
        self.write("big.c", ("x" * 999 + "\n") * 40000)
        for i in range(30):
            os.link(self.folder / "big.c", self.folder / f"{i}.c")
        profile = naming(*(f"{i}.c" for i in range(30)), *("./" * i + "big.c" for i in range(30)))
        page, notes = self.show("html", profile, "-j1", preexec_fn=cap_memory)
        self.assertEqual([len(lines) for _, lines in parts_of(page)["code"]["sources"]], [5] * 60)
        self.assertEqual(len(listed(notes, "the page holds lines")), 31)
        text, _ = self.show("annotate", profile, "-j1", "--top=0", preexec_fn=cap_memory)
        self.assertEqual(text.count("x" * 999), 4 * 60)
