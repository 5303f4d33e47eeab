"""An output harms no input, no terminal and no file that it is added to or replaces."""

import json
import os
import shutil
import struct
import subprocess
import unittest

from support import DATA, QUERN, CommandTest, without_color
from test_html import parts_of

PROFILE = "events: Ir\nfl=app.c\nfn=main\n1 5\n"
VIEWS = [["report"], ["info"], ["calls", "main"], ["tree"], ["annotate"], ["flame"], ["graph"]]
FOLD = ["convert", "--to", "folded"]
# Bidi_Control, in Unicode's PropList.txt.
BIDI = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
CONTROLS = "\033\a\b\x7f\x9b" + BIDI
NOBODY = 65534


class OutputTest(CommandTest):
    def shell(self, line, status=0):
        done = subprocess.run(
            ["bash", "-c", line, QUERN], cwd=self.folder, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, f"{line}: {done.stderr}")
        return done.stderr


class Inputs(OutputTest):
    def setUp(self):
        super().setUp()
        self.files = {"in": PROFILE, "other": PROFILE, "list": "in\n", "app.c": "int main;\n"}
        for name, text in self.files.items():
            self.write(name, text)

    def spares(self, words):
        self.assertIn("is also the output", self.shell(f'"$0" {words}', status=2))
        self.assertEqual({name: self.read(name) for name in self.files}, self.files)

    def test_no_view_replaces_its_profile(self):
        for view in *VIEWS, ["html"], ["latency"], ["diff", "other"]:
            self.spares(" ".join(view) + " -o in in")

    def test_an_input_is_known_by_any_name(self):
        (self.folder / "soft").symlink_to("in")
        os.link(self.folder / "in", self.folder / "hard")
        for name in "soft", "hard", "./in", self.folder / "in":
            self.spares(f"report -o {name} other in")
            self.spares(f"report -o in {name}")

    def test_every_kind_of_input_counts(self):
        for words in (
            "diff -o in in other",
            "html -o in --base in other",
            "flame -o in --base @list other",
            "diff -o list --base @list other",
            "report -o in @list",
            "report -o list @list",
            "report -o other --binary other in",
            "report -o other --instr-map other in",
            "annotate -o app.c in",
            "html -o app.c in",
        ):
            self.spares(words)

    def test_redirections_count(self):
        for words in "-o in <in", "-o in /dev/stdin <in", "in >>in", "-o /dev/fd/3 in 3>>in":
            self.spares(f"report {words}")
        self.spares("report -o list @- <list")

    def test_merge_and_convert_replace_a_profile_but_nothing_else(self):
        self.quern("merge", "-o", "in", "in", "other")
        self.quern(*FOLD, "-o", "in", "in")
        self.assertEqual(self.read("in"), "main 10\n")
        self.write("in", PROFILE)
        self.spares("merge -o list @list")
        self.spares("convert --to folded -o other --binary other in")


class Terminals(OutputTest):
    def test_binary_output_is_refused(self):
        trace = DATA / "xray/prof-plain.xray"
        self.quern("convert", "-o", "in.pb", self.write("in", "main 1\n"))
        for name in "a.gz", "a.zst", "a.png", "a.pdf":
            (self.folder / name).symlink_to("/proc/self/fd/1")
        for words in (
            ["convert", "--to", "pprof", "missing"],
            ["convert", "--to", "xray-profile", "-o", "-", trace],
            ["merge", "in.pb"],
            ["merge", trace],
            *(["graph", "-o", name, "in"] for name in ("a.gz", "a.zst", "a.png", "a.pdf")),
        ):
            process, screen = self.start_on_terminal(*words)
            self.assertEqual(process.wait(), 2, words)
            self.assertRegex(os.read(screen, 4096), rb"^quern: .* is binary.* file or a pipe\r\n$")

    def write_hostile(self, name, cost):
        text = f"x{CONTROLS}y"
        self.write(f"{text}.c", f"{text}\n")
        header = f"creator: {text}\ncmd: {text}\ndesc: {text}: {text}\nevent: E{BIDI} : {text}\n"
        places = f"ob={text}\nfl={text}.c\nfn=main{text}\n1 {cost}\n"
        call = f"cfn={text}\ncalls=1 1\n1 2\nfn={text}\n1 2\n"
        return self.write(name + text, f"{header}events: E{BIDI}\n{places}{call}")

    def test_no_text_acts_on_a_terminal(self):
        base, new = self.write_hostile("a", 1), self.write_hostile("b", 5)
        for words in (
            *VIEWS,
            ["html", "-o", "-"],
            ["report", "--csv"],
            ["report", "--json"],
            ["report", "--by", "line"],
            *(["diff", *form, base] for form in ([], ["--markdown"], ["--to", "cachegrind"])),
            ["diff", "--to", "folded", base],
            *(["convert", "--to", to] for to in "callgrind cachegrind folded speedscope".split()),
        ):
            shown = without_color(self.on_terminal(*words, new, columns=500))
            self.assertRegex(shown, r"(?i)x(\ufffd|\\u001b)", words)
            self.assertEqual(set(shown) & set(CONTROLS), set(), words)

    def test_nor_do_the_names_of_threads_events_and_units(self):
        text = f"x{CONTROLS}y"
        thread = {"type": "sampled", "name": text, "unit": text, "samples": [[0]], "weights": [1]}
        profile = {
            "$schema": "https://www.speedscope.app/file-format-schema.json",
            "name": text,
            "exporter": text,
            "shared": {"frames": [{"name": f"main{text}", "file": text, "line": 1}]},
            "profiles": [thread, thread],
        }
        name = self.write("in", json.dumps(profile))
        base = self.write("base", json.dumps({**profile, "profiles": [thread]}))
        for words in *VIEWS, ["report", "--by", "thread"], ["report", "--csv"], ["diff", base]:
            shown = without_color(self.on_terminal(*words, "--threads", name, columns=500))
            self.assertIn("speedscope" if words == ["info"] else "x\ufffd", shown, words)
            self.assertEqual(set(shown) & set(CONTROLS), set(), words)

    def test_a_character_is_whole_across_buffers(self):
        for pad in "", "a", "aa":
            name = self.write("in", f"{pad}{'€' * 50000}\u202e 1\n")
            self.assertEqual(self.on_terminal(*FOLD, name), f"{pad}{'€' * 50000}\ufffd 1\n")

    def test_views_hold_no_bidi_control_even_in_a_file(self):
        name = self.write_hostile("a", 1)
        for words in *VIEWS, ["report", "--csv"], ["report", "--json"]:
            self.assertEqual(set("".join(self.run_quern(*words, name))) & set(BIDI), set(), words)
        data = json.dumps(parts_of(self.quern("html", name)), ensure_ascii=False)
        self.assertIn("\ufffd" * len(BIDI), data)
        self.assertEqual(set(data) & set(BIDI), set())
        self.assertIn(r"a\\u202e", json.dumps(parts_of(self.quern("html", stdin="a\\u202e 1\n"))))

    def test_profiles_and_json_keep_a_name_exactly(self):
        name = self.write_hostile("a", 1)
        for to in "callgrind", "cachegrind":
            self.assertIn(f"mainx{CONTROLS}y\n", self.run_quern("convert", "--to", to, name)[0])
        self.assertIn(f"mainx{CONTROLS}y", [row["name"] for row in self.report(name)["rows"]])


class Descriptors(OutputTest):
    def test_any_path_to_one_writes_where_the_shell_set_it_up(self):
        self.write("in", "a 1\n")
        for name, target in ("link", "/dev/stdout"), ("chain", "link"), ("fds", "/dev/fd"):
            (self.folder / name).symlink_to(target)
        for path in "link", "chain", "fds/1", "/dev/./stdout", "/proc/thread-self/fd/1":
            for redirection, kept in (">>", "old\n"), (">", ""):
                self.write("log", "old\n")
                fold = f'"$0" convert --to folded -o {path} in'
                self.shell(f"{{ echo before; {fold}; echo after; }} {redirection}log")
                self.assertEqual(self.read("log"), f"{kept}before\na 1\nafter\n", path)

    def test_that_of_the_shell_itself(self):
        self.write("log", "old\n")
        self.shell('exec 3>>log; echo a 1 | "$0" convert --to folded -o /proc/$$/fd/3; echo b >&3')
        self.assertEqual(self.read("log"), "old\na 1\nb\n")

    def test_one_that_is_open_for_reading_is_refused(self):
        self.write("log", "old\n")
        words = f'"$0" report -o /dev/stdin {self.write("in", PROFILE)} <log'
        self.assertIn("cannot write", self.shell(words, status=1))
        self.assertEqual(self.read("log"), "old\n")


class Permissions(OutputTest):
    def setUp(self):
        super().setUp()
        self.out = self.folder / self.write("out", "old")

    def replace(self, program=QUERN, **options):
        self.tool(program, *FOLD, "-o", "out", input="a 1\n", **options)
        self.assertEqual(self.read("out"), "a 1\n")
        status = self.out.stat()
        return status.st_uid, status.st_gid, status.st_mode & 0o7777

    def test_the_mode_stays(self):
        for mode in 0o600, 0o666, 0o751:
            self.out.chmod(mode)
            self.assertEqual(self.replace()[2], mode)

    def test_the_access_list_stays(self):
        # As in linux/posix_acl_xattr.h: the owner, one user, the group, the mask and others.
        entries = (1, 6, -1), (2, 6, os.getuid()), (4, 0, -1), (16, 6, -1), (32, 0, -1)
        acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
        try:
            os.setxattr(self.out, "system.posix_acl_access", acl)
        except OSError:
            self.skipTest("the file system has no access lists")
        self.replace()
        self.assertEqual(os.getxattr(self.out, "system.posix_acl_access"), acl)

    def give_away(self, owner, group, mode):
        self.out.chmod(mode)
        try:
            os.chown(self.out, owner, group)
        except OSError:
            self.skipTest("not even root can give a file away here")

    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_root_keeps_the_owner_and_the_group(self):
        self.give_away(1234, 5678, 0o640)
        self.assertEqual(self.replace(), (1234, 5678, 0o640))

    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_a_user_keeps_the_group_or_else_gives_the_new_one_nothing_more(self):
        self.folder.chmod(0o777)
        program = shutil.copy(QUERN, self.folder)
        for groups, expected in ([5678], (5678, 0o664)), ([], (NOBODY, 0o644)):
            self.give_away(NOBODY, 5678, 0o664)
            found = self.replace(program, user=NOBODY, group=NOBODY, extra_groups=groups)
            self.assertEqual(found, (NOBODY, *expected))
