"""quern record, with real programs under each profiler."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import unittest

from support import QUERN, CommandTest, by_name
from tmux import BrowserTest

PROGRAM = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
volatile long sink;
#define APART __attribute__((noipa))
APART void steady(void) { for (int i = 0; i < 100000; i++) sink += i; }
APART void planted(void) { for (int i = 0; i < ROUNDS; i++) sink += i; }
APART void work(void) { steady(); planted(); sink++; }
APART void spin(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC) work(); }
int main(int count, char **words) {
    const char *mode = count > 1 ? words[1] : "";
    work();
    if (!strcmp(mode, "spin") || !strcmp(mode, "fail")) spin(0.2);
    if (!strcmp(mode, "fork") && (fork() ? wait(NULL) < 0 : (planted(), 1))) return 0;
    if (!strcmp(mode, "endless")) { spin(0.1); puts("ready"); fflush(stdout); spin(100); }
    return !strcmp(mode, "fail") * 7;
}
"""
# Long enough to be sampled.
BUSY = "i=0; while [ $i -lt 8000 ]; do i=$((i + 1)); done"
FORBIDDEN = (
    "#!/bin/sh\necho 'Consider adjusting /proc/sys/kernel/perf_event_paranoid' >&2\nexit 255\n"
)


def perf_is_allowed():
    words = "perf stat -e cpu-clock true".split()
    return shutil.which("perf") and not subprocess.run(words, capture_output=True).returncode


needs_perf = unittest.skipUnless(perf_is_allowed(), "the kernel does not allow perf here")
needs_valgrind = unittest.skipUnless(shutil.which("valgrind"), "needs valgrind")


class RecordTest(CommandTest):
    tool_name = "auto"

    def build(self, name="app", rounds=50000, flags="-g"):
        self.write("app.c", PROGRAM)
        options = "-O2", "-fomit-frame-pointer", flags, f"-DROUNDS={rounds}"
        self.tool("gcc", *options, "-o", name, "app.c")
        return "./" + name

    def record(self, *words, **options):
        return self.run_quern("record", "--tool", self.tool_name, *words, **options)

    def script(self, name, text):
        (self.folder / self.write(name, text)).chmod(0o755)
        return "./" + name

    def start(self, *words):
        """Returns once the program has said that it is ready."""
        process = subprocess.Popen(
            [QUERN, "record", "--tool", self.tool_name, *words],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(process.kill)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process


class WithEitherTool:
    def test_the_report_and_its_next_commands(self):
        output, _ = self.record("--", self.build(), "spin")
        self.assertRegex(output, r"Profile +app\.1\.(?s:.*) steady")
        steps = [shlex.split(line) for line in output.split("try:\n")[1].splitlines()]
        self.assertEqual(steps[0][:2], ["quern", "browse"])
        for words in steps[1:]:
            self.run_quern(*words[1:])

    def test_stacks_need_no_frame_pointers(self):
        answer = json.loads(self.record("--json", self.build(), "spin")[0])
        event = answer["events"][0]["name"]
        inclusive = by_name(answer["rows"], "inclusive", event)
        self.assertGreaterEqual(inclusive["work"], inclusive["steady"] + inclusive["planted"])
        self.assertGreaterEqual(inclusive["main"], inclusive["work"])

    def test_the_program_keeps_its_words_and_streams(self):
        line = f'printf "%s|" "$@"; cat; echo aside >&2; {BUSY}'
        words = "-q", "sh", "-c", line, "sh", "$(x) *", "--top", ""
        output, errors = self.record(*words, stdin="fed\n")
        self.assertTrue(output.startswith("$(x) *|--top||fed\n"), output)
        self.assertEqual(errors, "aside\n")

    def test_a_failure_is_reported_and_fails_a_gate(self):
        output, errors = self.record(self.build(), "fail", status=1)
        self.assertIn("Profile", output)
        self.assertIn("./app failed with status 7", errors)
        _, errors = self.record("--base=./app", "--fail-above=99", "./app", "fail", status=1)
        self.assertIn("nothing is compared", errors)

    def test_a_signal_ends_the_program_and_still_gives_the_report(self):
        for send, number in (os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM):
            process = self.start(self.build(), "endless")
            send(process.pid, number)
            output, errors = process.communicate(timeout=60)
            self.assertEqual(process.returncode, 0, errors)
            self.assertIn("steady", output)

    def test_an_interrupted_gate_does_not_pass(self):
        process = self.start("--base", self.build(), "--fail-above=2", "./app", "endless")
        os.killpg(process.pid, signal.SIGINT)
        self.assertIn("interrupted", process.communicate(timeout=60)[1])
        self.assertEqual(process.returncode, 1)

    def test_no_recording_is_overwritten(self):
        self.record("-o", "own.rec", "--", self.build(), "spin")
        self.record("-o", "a.folded", "--into", "100%p", "./app", "spin")
        self.record("-o", "a.html", "--into", "100%p", "./app", "spin")
        self.assertEqual(len(list((self.folder / "100%p").iterdir())), 2)
        self.assertIn("steady", self.read("a.folded"))
        self.assertIn("<!doctype html>", self.read("a.html").lower())
        for name in "own.rec", "a.folded":
            self.assertIn("steady", self.quern("report", name))
            self.assertIn("overwrites no", self.record("-o", name, "./app", status=1)[1])

    def test_the_sides_take_turns_with_the_same_input(self):
        text = '#!/bin/sh\necho {} "$1" $(cat)\n' + BUSY
        old, new = (self.script(name, text.format(name)) for name in ("old", "new"))
        words = "record", "--tool", self.tool_name, "--repeat=2", "--base", old, new, "word"
        with open(self.folder / self.write("input", "fed")) as file:
            from_file = self.tool(QUERN, *words, stdin=file)
        for output in self.run_quern(*words, stdin="fed")[0], from_file:
            self.assertTrue(output.startswith("old word fed\nnew word fed\n" * 2), output)
            self.assertIn("mean of 2 runs", output)

    def test_a_pipe_that_stays_open_holds_up_no_run(self):
        reader, writer = os.pipe()
        words = "record", "--tool", self.tool_name, "--repeat=2", self.build(), "spin"
        self.tool(QUERN, *words, stdin=reader, timeout=60)
        os.close(reader)
        os.close(writer)

    def test_a_binary_without_symbols(self):
        _, errors = self.record(self.build(flags="-s"), "spin")
        self.assertRegex(errors, "app has no symbols.*-g")

    def test_a_wrong_option_of_the_profiler(self):
        _, errors = self.record("--tool-option=--bogus", "true", status=1)
        self.assertIn("bogus", errors)
        self.assertEqual(list(self.folder.iterdir()), [])


@needs_perf
class Perf(WithEitherTool, RecordTest):
    tool_name = "perf"

    def test_attaching(self):
        with subprocess.Popen(
            [self.build(), "endless"], cwd=self.folder, stdout=subprocess.PIPE
        ) as app:
            app.stdout.readline()
            output, _ = self.record("--pid", app.pid, "--duration", "0.5")
            self.assertIsNone(app.poll())
            app.kill()
        self.assertIn("steady", output)
        self.assertIn("no process", self.record("--pid", app.pid, status=1)[1])

    def test_a_failure_before_any_sample_is_still_told(self):
        _, errors = self.record("--tool-option=--count=10000000000", "false", status=1)
        self.assertRegex(errors, "false failed with status 1.*no samples")

    def test_child_processes_count(self):
        self.assertIn("steady", self.record("sh", "-c", f"{self.build()} spin; true")[0])

    def test_options_are_passed_on(self):
        words = "--tool-option=-epage-faults", "--tool-option=--count=1", "--json", "true"
        self.assertIn("page-faults", json.loads(self.record(*words)[0])["events"][-1]["name"])

    @unittest.skipIf(os.getuid(), "only root can become another user")
    def test_a_user_who_may_not_see_the_kernel(self):
        self.folder.chmod(0o777)
        nobody = {"user": 65534, "group": 65534, "extra_groups": [], "capture_output": True}
        if subprocess.run("perf stat -e cpu-clock true".split(), **nobody).returncode:
            self.skipTest("the kernel allows perf to root alone")
        words = shutil.copy(QUERN, self.folder), "record", "--tool=perf", self.build(), "spin"
        done = subprocess.run(words, cwd=self.folder, env=os.environ | {"HOME": "."}, **nobody)
        self.assertIn(b"steady", done.stdout, done.stderr)


@needs_valgrind
class Callgrind(WithEitherTool, RecordTest):
    tool_name = "callgrind"

    def test_a_planted_regression_fails_and_is_named(self):
        gate = "--base", self.build("old"), "--fail-above=2", "-o", "comment.md"
        self.assertIn("Held: ", self.record(*gate, self.build("now"))[0])
        output, _ = self.record(*gate, self.build("now", rounds=70000), status=3)
        self.assertRegex(output, r"Function.*\n.* planted(?s:.*)Regressed: ")
        self.assertRegex(self.read("comment.md"), r"Regressed(?s:.*)--:\|\n\| <code>planted")

    def test_a_child_does_not_count_its_parent_again(self):
        def costs(*words):
            return by_name(json.loads(self.record("--json", *words)[0])["rows"], "self", "Ir")

        alone, forked = costs(self.build()), costs("./app", "fork")
        self.assertEqual(forked["steady"], alone["steady"])
        self.assertEqual(forked["planted"], 2 * alone["planted"])

    def test_instructions_jumps_and_the_events_that_are_named(self):
        self.assertIn("CEst", self.quern("record", "-e", "CEst", self.build()))
        self.assertIn("D1mr", self.quern("info", "app.1.callgrind"))
        self.assertIn(
            "taken", self.quern("annotate", "--instructions", "--top=1", "app.1.callgrind")
        )

    def test_it_stands_in_for_a_forbidden_perf(self):
        self.script("bin/perf", FORBIDDEN)
        env = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        output, errors = self.run_quern("record", self.build(), env=env)
        self.assertRegex(errors, "note: .*perf_event_paranoid=2.*Callgrind")
        self.assertIn("(callgrind)", output)
        self.refuses("perf_event_paranoid=2", "record", "--tool=perf", "./app", env=env)


class Refusals(RecordTest):
    def test_a_missing_profiler_or_program(self):
        program, env = self.script("app", "#!/bin/sh\n"), {"PATH": str(self.folder / "none")}
        self.refuses("apt install linux-perf.*apt install valgrind", "record", program, env=env)
        self.refuses("apt install valgrind", "record", "--tool=callgrind", program, env=env)
        self.refuses(r"write \./app", "record", "app", env=env)
        self.refuses("No such file", "record", "--base=./old", program)

    def test_a_wrong_command_line_runs_nothing(self):
        program = self.script("app", "#!/bin/sh\ntouch ran\n")
        for words in [
            ["--fail-above=2"],
            ["--duration=1"],
            ["--pid=1"],
            ["--repeat=0"],
            ["--focus=("],
            ["-o", "a.png"],
            ["--repeat=2", "-o", "a.data"],
            ["--browse"],
        ]:
            self.refuses("", "record", *words, program, status=2)
        self.refuses("no/a.html", "record", "-o", "no/a.html", program)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["app"])


@needs_valgrind
class InTerminal(BrowserTest, RecordTest):
    def test_ctrl_c_and_then_the_browser(self):
        self.shell(f"{QUERN} record --browse {self.build()} endless")
        self.wait("(?m)^ready$")
        self.send("C-c")
        self.wait("(?s)1 Functions.*steady")
        self.send("q")
        self.wait("(?s)Next, try.*ended 0")
