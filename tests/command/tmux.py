"""Drives `quern browse` in a tmux of its own, as a user at a shell would."""

import os
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path

from support import QUERN, CommandTest

PATIENCE = 60


def cells_of(line):
    """The columns of a table's row, without its bars."""
    return re.split(r"  +", re.sub("[━╸]", " ", line).strip())


class BrowserTest(CommandTest):
    def tmux(self, *words):
        socket = self.folder / "tmux"
        env = {**os.environ, "LC_ALL": "C.UTF-8", "TMUX": ""}
        return self.tool("tmux", "-u", "-f", "/dev/null", "-S", socket, *words, env=env)

    def shell(self, line, columns=200, rows=50):
        """Types a command line, after which the shell says how it ended."""
        if not (self.folder / "tmux").exists():
            shell = "env PS1='$ ' HISTFILE= TERM=screen-256color NO_COLOR= bash --norc"
            self.tmux("new-session", "-d", "-c", self.folder, shell)
            self.addCleanup(self.tmux, "kill-server")
        self.resize(columns, rows)
        self.send("=clear; echo ready$?", "Enter")
        self.wait("ready0\n\\$")
        self.send(f"=clear; stty -g >modes; {line}; echo ended $?", "Enter")

    def browse(self, *words, before="", **size):
        self.shell(f"{before} {shlex.join([QUERN, 'browse', *map(str, words)])}", **size)
        self.wait("1 Functions")
        return self.press()

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def send(self, *keys):
        """A key has tmux's name. One that starts with = is text."""
        for key in keys:
            self.tmux("send-keys", *(["-l", "--", key[1:]] if key[0] == "=" else [key]))

    def mouse(self, button, x, y, to=None):
        """Columns and rows count from 0. Buttons 64 and 65 are the wheel."""
        events = [(button, x)] + ([(3, x if to is None else to)] if button < 64 else [])
        for code, column in events:
            values = [0x1B, ord("["), ord("M"), 32 + code, 33 + column, 33 + y]
            self.tmux("send-keys", "-H", *(f"{value:x}" for value in values))
            self.press()

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def wait(self, pattern, is_wanted=True):
        deadline = time.monotonic() + PATIENCE
        while bool(re.search(pattern, screen := self.screen(), re.M)) != is_wanted:
            if time.monotonic() > deadline:
                self.fail(f"waited for {pattern!r} to be {is_wanted} on:\n{screen}")
            time.sleep(0.01)
        return screen

    def press(self, *keys):
        """The screen once the keys are done with, which opening and closing the help shows."""
        self.send(*keys, "?")
        self.wait("Esc close")
        self.send("q")
        self.wait("q quit$")
        return self.screen()

    def rows(self, screen, title):
        """The cells of each row under the titles, up to the next rule."""
        lines = screen.split("\n")
        first = next(i for i, line in enumerate(lines) if i > 1 and re.search(title, line)) + 1
        end = next(i for i, line in enumerate(lines) if i >= first and line.startswith("─"))
        return [cells_of(line) for line in lines[first:end] if line.strip()]

    def pointed(self, screen):
        """The name and the figures under the last rule."""
        lines = re.split(r"^─.*\n", screen, flags=re.M)[-1].split("\n")[:-2]
        return [cells_of(line)[0] for line in lines]

    def quit(self, key="q", status=0):
        self.send(key)
        return self.ended(status)

    def ended(self, status):
        self.wait(r"ended \d+")
        screen = self.screen("-J")
        self.assertIn(f"ended {status}\n", screen)
        self.assert_restored()
        return screen

    def assert_restored(self):
        flags = "#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_cursor_flag}"
        self.assertEqual(self.tmux("display", "-p", flags), "0 1 0 0\n")
        self.send("=stty -g | cmp - modes; echo modes$?", "Enter")
        self.assertIn("modes0", self.wait(r"modes\d"))

    def printed_command(self):
        """Quits with Q, and gives the words after `quern`."""
        return shlex.split(re.search(r"^quern (.*)", self.quit("Q"), re.M)[1])

    def kill(self, number: signal.Signals):
        shell = self.tmux("display", "-p", "#{pane_pid}").strip()
        child = subprocess.check_output(["pgrep", "-P", shell], text=True).split()[0]
        self.assertEqual(Path(f"/proc/{child}/exe").resolve(), Path(QUERN).resolve())
        os.kill(int(child), number)
