"""Runs that are cut short, and outputs that are no plain files."""

import os
import signal
import subprocess

from support import QUERN, CommandTest

# Far more than a pipe holds.
STACKS = "".join(f"main;f{i} {i + 1}\n" for i in range(100000))
FOLD = ["convert", "--to", "folded"]


class Endings(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in", STACKS)
        self.write("out", "old")

    def start(self, *words, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen([QUERN, *words], cwd=self.folder, **{**pipes, **options})

    def assert_untouched(self):
        self.assertEqual(
            (sorted(os.listdir(self.folder)), self.read("out")), (["in", "out"], "old")
        )

    def test_a_closed_pipe_ends_it_quietly(self):
        with self.start(*FOLD, "in") as process:
            process.stdout.read(1)
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", -signal.SIGPIPE))

    def test_a_closed_pipe_is_an_error_where_its_signal_is_ignored(self):
        with self.start(*FOLD, "in", restore_signals=False) as process:
            process.stdout.close()
            self.assertIn(b"standard output: cannot write", process.stderr.read())
            self.assertEqual(process.wait(), 1)

    def test_a_full_disk(self):
        for command in ["report"], ["flame"], ["html"], FOLD:
            self.refuses("/dev/full: cannot write: No space", *command, "-o", "/dev/full", "in")

    def test_an_unwritable_folder_is_refused_before_anything_is_read(self):
        # Not even root can write there.
        self.refuses("/sys/out: cannot write", "html", "-o", "/sys/out", "missing")
        self.refuses("none/out: cannot write", "html", "-o", "none/out", "missing")
        self.assert_untouched()

    def test_ctrl_c(self):
        def as_in_a_terminal():
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        with self.start("html", "-o", "out", "-", preexec_fn=as_in_a_terminal) as process:
            process.stdin.write(STACKS.encode())
            process.stdin.flush()
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
        self.assert_untouched()

    def test_dev_stdout_appends_to_what_the_shell_opened(self):
        with open(self.folder / "out", "a") as log:
            self.start(*FOLD, "-o", "/dev/stdout", stdout=log).communicate(b"a 1\n")
        self.assertEqual(self.read("out"), "olda 1\n")

    def test_a_named_pipe(self):
        os.mkfifo(self.folder / "pipe")
        with self.start(*FOLD, "-o", "pipe", "in") as process:
            self.assertEqual(sorted(self.read("pipe").splitlines()), sorted(STACKS.splitlines()))
        self.assertEqual(process.returncode, 0)
        self.assertTrue((self.folder / "pipe").is_fifo())
