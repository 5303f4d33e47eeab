"""quern as its users get it: installed, packaged, and built into their programs."""

import os
import pty
import re
import select
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import IS_SANITIZED, QUERN, ROOT, CommandTest, totals

BUILD = Path(QUERN).parent
EXAMPLES = re.findall(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)
STACKS = "main 1\nmain;f 2\nmain;f;f 4\nmain;g 3\n"
WALKED = "f 6 6\ng 3 3\nmain 1 10\n4 exact stacks\n"
TRACED = """[tid=1];serve 500\n[tid=1];serve;parse 120\n[tid=2];serve 500\n[tid=2];serve;parse 280
serve 1000\nserve;parse 400\n"""
RELEASE = "53bba04"
# Programs depend on these. Add to the list, and never take from it.
SYMBOLS = """
    quern_buffer_free quern_compare quern_comparison_draw_flame_graph quern_comparison_draw_page
    quern_comparison_free quern_comparison_gates quern_comparison_rows quern_comparison_verdict
    quern_comparison_write quern_error_errno quern_error_free quern_error_kind_of
    quern_error_message quern_event_add quern_event_count quern_event_default
    quern_event_has_inclusive quern_event_name quern_event_scale quern_event_total
    quern_event_unit quern_path_add quern_path_expand quern_path_intern quern_profile_bound
    quern_profile_calls quern_profile_costs quern_profile_draw_call_graph
    quern_profile_draw_flame_graph quern_profile_draw_page quern_profile_free quern_profile_merge
    quern_profile_new quern_profile_read quern_profile_read_files quern_profile_read_memory
    quern_profile_select quern_profile_stacks quern_profile_take_warnings quern_profile_timeline
    quern_profile_walk_functions quern_profile_walk_stacks quern_profile_write quern_table_column
    quern_table_column_count quern_table_find quern_table_free quern_table_row_count quern_version
""".split()


@unittest.skipIf(IS_SANITIZED, "only the release build is installed")
class Release(CommandTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.prefix = Path(scratch.name)
        install = ["cmake", "--install", BUILD, "--prefix", cls.prefix]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        cls.libraries = next(cls.prefix.rglob("libquern.a")).parent

    def compile(self, source, compiler="cc", name="app.c"):
        env = {**os.environ, "PKG_CONFIG_PATH": str(self.libraries / "pkgconfig")}
        flags = self.tool("pkg-config", "--cflags", "--libs", "quern", env=env).split()
        strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-Wl,-rpath,{self.libraries}"]
        self.tool(compiler, self.write(name, source), "-o", "app", *strict, *flags)

    def build_with_cmake(self, lines, *options):
        self.write("app.c", EXAMPLES[0])
        self.write(
            "CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.22)
            project(app C)
            {lines}
            foreach(kind quern static)
                add_executable(app_${{kind}} app.c)
                target_link_libraries(app_${{kind}} quern::${{kind}})
            endforeach()""",
        )
        self.tool("cmake", "-G", "Ninja", "-B", "out", *options)
        self.tool("cmake", "--build", "out", "--target", "app_quern", "app_static")
        for kind in "quern", "static":
            self.assertEqual(self.tool(f"out/app_{kind}", self.write("in", STACKS)), WALKED)

    def test_only_the_listed_symbols_are_exported(self):
        for option, name in ("-D", "libquern.so.0"), ("-g", "libquern.a"):
            listed = self.tool("nm", option, "--defined-only", self.libraries / name)
            self.assertEqual(sorted(re.findall(r"^\w+ \w (\S+)", listed, re.M)), SYMBOLS)

    def test_the_examples_of_the_docs(self):
        self.compile(EXAMPLES[0])
        self.assertEqual(self.tool("./app", self.write("in", STACKS)), WALKED)
        self.compile(EXAMPLES[1])
        self.tool("./app")
        self.assertEqual(totals(self.report("profile.pb.gz")), {"samples": 40})
        self.assertRegex(self.read("flame.svg"), r"(?s)Start-up.*parse \(30 samples, 75.00%\)")
        self.assertEqual(self.read("calls.dot").count("->"), 2)
        self.compile(EXAMPLES[2])
        stacks = self.write("g", STACKS + "g 9\n")
        self.assertEqual(self.tool("./app", "in", stacks), "main 6\nf 4\n")
        words = ["./app", "in", self.write("f", STACKS + "main;f 1\n")]
        failed = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(failed.returncode, 3)
        self.assertRegex(failed.stdout, r"(?s)^main 7\n.*grew by 14.29%, from 7 to 8")
        self.assertEqual(len(EXAMPLES), 3)

    def released(self, path):
        shown = subprocess.run(["git", "show", f"{RELEASE}:{path}"], cwd=ROOT, capture_output=True)
        if shown.returncode:
            self.skipTest("this checkout lacks the released commit")
        return shown.stdout.decode()

    def test_programs_built_against_the_released_header_still_run(self):
        self.write("released/quern/quern.h", self.released("include/quern/quern.h"))
        walker, drawer = re.findall(r"```c\n(.*?)```", self.released("docs/library.md"), re.S)
        names = "read_options write_options flame_graph_options call_graph_options function"
        sizes = "".join(f'printf("%zu ", sizeof(quern_{name}));' for name in names.split())
        sizer = f"#include <stdio.h>\n#include <quern/quern.h>\nint main(void) {{ {sizes} }}\n"
        self.compile(sizer)
        for source, words, wanted in (
            (sizer, [], self.tool("./app")),
            (walker, [self.write("in", STACKS)], WALKED),
            (drawer, [], ""),
            (self.released("examples/tracer.c"), [], TRACED),
        ):
            library = [f"-L{self.libraries}", f"-Wl,-rpath,{self.libraries}", "-lquern"]
            self.tool("cc", "-Ireleased", self.write("old.c", source), "-o", "old", *library)
            self.assertEqual(self.tool("./old", *words), wanted)
        self.assertEqual(totals(self.report("profile.pb.gz")), {"samples": 40})
        self.assertRegex(self.read("flame.svg"), r"(?s)Start-up.*parse \(30 samples, 75.00%\)")

    def test_the_header_suits_cplusplus(self):
        source = "#include <quern/quern.h>\nint main() { return !*quern_version(); }\n"
        self.compile(source, "clang++", "app.cc")
        self.tool("./app")

    def test_find_package(self):
        self.build_with_cmake("find_package(quern 0.1)", f"-DCMAKE_PREFIX_PATH={self.prefix}")

    @unittest.skipUnless((ROOT / ".git").exists(), "this is no git checkout")
    def test_fetch_content(self):
        commit = self.tool("git", "rev-parse", "HEAD", cwd=ROOT).strip()
        self.build_with_cmake(
            f"""include(FetchContent)
            FetchContent_Declare(quern GIT_REPOSITORY {ROOT.as_uri()} GIT_TAG {commit})
            FetchContent_MakeAvailable(quern)"""
        )

    @unittest.skipUnless(shutil.which("dpkg-deb"), "this system has no .deb packages")
    def test_the_package_works_outside_the_checkout(self):
        self.tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("*.deb")
        needs = self.tool("dpkg-deb", "--field", package, "Depends")
        for library in "zlib1g", "libzstd1", "libpcre2-8", "libyaml", "libelf", "libdw":
            self.assertIn(library, needs)
        self.tool("dpkg-deb", "--extract", package, "root")
        self.assertIn("libiberty", self.read("root/usr/share/doc/quern/NOTICES"))
        self.assertIn("#compdef", self.read("root/usr/share/zsh/vendor-completions/_quern"))
        for command, part in ("report", "60.00%"), ("flame", "<svg"), ("html", "importmap"):
            self.assertIn(part, self.tool("root/usr/bin/quern", command, input=STACKS))

    def test_the_manual_has_every_option(self):
        page = (self.prefix / "share/man/man1/quern.1").read_text().replace("\\-", "-")
        for command in re.findall(r"^  (\w+)  ", self.quern("--help"), re.M):
            self.assertIn(f"quern {command} [OPTIONS]", page)
            for option in re.findall(r"^ +(?:-\w, )?(--[\w-]+)", self.quern(command, "-h"), re.M):
                self.assertIn(option, page)

    def complete(self, shell, line):
        """Types the line and a tab into a real shell, and gives the words that quern then gets."""
        share = self.prefix / "share"
        start, setup = {
            "bash": (["--norc"], f". {share}/bash-completion/completions/quern"),
            "zsh": (["-f"], f"fpath+={share}/zsh/site-functions; autoload compinit; compinit -uD"),
            "fish": (["--no-config"], f"source {share}/fish/vendor_completions.d/quern.fish"),
        }[shell]
        (self.folder / self.write("bin/quern", '#!/bin/sh\necho "$@" >words\n')).chmod(0o755)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        env = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "HOME": self.folder}
        with subprocess.Popen(
            ["setsid", "--ctty", "--wait", shell, *start],
            cwd=self.folder,
            env={**env, "TERM": "dumb"},
            **dict.fromkeys(["stdin", "stdout", "stderr"], terminal),
        ) as process:
            os.close(terminal)
            os.write(screen, f"{setup}\n{line}\t\nexit\n".encode())
            try:
                while select.select([screen], [], [], 60)[0] and os.read(screen, 4096):
                    pass
                process.kill()
            except OSError:
                pass  # That is how a terminal ends.
        return self.read("words").strip()

    def test_completions(self):
        self.write("profile.out", "")
        for shell in "bash", "zsh", "fish":
            for typed, completed in (
                ("fla", "flame"),
                ("flame --left", "flame --left-heavy"),
                ("convert --to spee", "convert --to speedscope"),
                ("--by=obj", "--by=object"),
                ("info prof", "info profile.out"),
            ):
                with self.subTest(shell=shell, typed=typed):
                    self.assertEqual(self.complete(shell, f"quern {typed}"), completed)
