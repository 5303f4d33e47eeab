"""The other programs that quern starts."""

import os

from support import CommandTest


class Children(CommandTest):
    def script(self, name, text):
        path = self.folder / self.write(name, f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def browse(self, browser, **env):
        """The arguments that reached a browser. Its output is read until it ends."""
        words = ["html", "--open", "-o", "a $(b) %s;.html"]
        return self.quern(*words, stdin="a 1\n", env={"BROWSER": browser, **env}).splitlines()

    def test_browser_is_a_list_of_commands(self):
        show = self.script("show", 'printf "%s\\n" "$@"')
        spaced = self.script("my browser", 'echo "$1"')
        page = str(self.folder.resolve() / "a $(b) %s;.html")
        for browser, expected in (
            (f"{show} --new-tab", ["--new-tab", page]),
            (f"{show}  --app=%s 100%% last ", [f"--app={page}", "100%", "last"]),
            (f":/missing::false:{show} first:{show} second:", ["first", page]),
            (f"{show} $HOME; `id` >x *", ["$HOME;", "`id`", ">x", "*", page]),
            (str(spaced), [page]),
        ):
            self.assertEqual(self.browse(browser), expected)
        self.script("xdg-open", 'echo "default $1"')
        for browser in "", " : ":
            self.assertEqual(self.browse(browser, PATH=str(self.folder)), [f"default {page}"])

    def test_all_of_an_error_is_shown(self):
        lines = [f"reason {i}" for i in range(1000)]
        self.write("said", "\n" + "\n\n".join(lines) + "\n\0\033[2Jend\n")
        path = f"{self.folder}:{os.environ['PATH']}"
        for ending, verdict in ("exit 1", "failed"), ("kill -9 $$", "was ended by signal 9"):
            self.script("dot", f"cat said >&2; {ending}")
            _, errors = self.run_quern(
                "graph", "-o", "a.svg", stdin="a 1\n", env={"PATH": path}, status=1
            )
            quote = "\n    ".join([*lines, " \ufffd[2Jend"])
            self.assertEqual(errors, f"quern: a.svg: dot {verdict}: {quote}\n")
