"""Files as people save and name them."""

import bz2
import gzip
import lzma
import os
import subprocess
import time

from programs import Run
from support import DATA, QUERN, CommandTest, totals

RUN = Run(5)
TEXT = RUN.callgrind().encode()


class Inputs(CommandTest):
    def test_the_way_a_file_was_saved_changes_nothing(self):
        expected = self.report(stdin=TEXT)
        zstd = subprocess.run(["zstd"], input=TEXT, capture_output=True, check=True).stdout
        for saved in (
            TEXT.replace(b"\n", b"\r\n"),
            b"\xef\xbb\xbf" + TEXT,
            TEXT.replace(b"\n", b" \n\n"),
            TEXT.decode().encode("utf-16"),
            b"\xfe\xff" + TEXT.decode().encode("utf-16-be"),
            gzip.compress(TEXT),
            gzip.compress(TEXT[:99]) + gzip.compress(TEXT[99:]),
            gzip.compress(TEXT) + bytes(512),
            zstd,
            *(bytes([0x50 + n]) + b"\x2a\x4d\x18\2\0\0\0hi" + zstd for n in (0, 7, 15)),
            gzip.compress(TEXT.decode().encode("utf-16")),
        ):
            self.assertEqual(self.report(self.write("any name.json", saved)), expected)
            self.assertEqual(self.report("-", stdin=saved), expected)

    def test_a_broken_stream_is_refused(self):
        packed = gzip.compress(TEXT)
        self.refuses("cut.gz: .*gzip", self.write("cut.gz", packed[:-9]))
        self.refuses(
            "sum.gz: .*gzip", self.write("sum.gz", packed[:-8] + b"\0\0\0\0" + packed[-4:])
        )

    def test_lists_and_several_inputs_add_up(self):
        self.write("a b", TEXT)
        self.write("list", "\ufeffa b\r\n\r\na b")
        self.assertEqual(totals(self.report("@list", "a b"))["Ir"], 3 * RUN.total())
        self.refuses("names no file", "@" + self.write("none", "\n"))

    def test_an_empty_file_is_skipped_only_among_others(self):
        self.refuses("empty.out: .*empty", self.write("empty.out", ""))
        self.warns("empty.out: skipped", "empty.out", self.write("full.out", TEXT))

    def test_refusals_say_what_to_do(self):
        self.refuses("gone.out: no such file; check the path", "gone.out")
        self.refuses(r"this is a folder; .*\./\*", ".")
        self.refuses("format is unknown.*Callgrind", self.write("a.txt", "Dear reader,\nhello.\n"))
        self.refuses("no event 'ir'; choose from Ir, Dr, Miss", "-e", "ir", stdin=TEXT, status=2)
        self.refuses("only once", "-", "-", stdin=TEXT, status=2)

    def test_a_file_of_another_kind_is_named(self):
        for content, way_on in (
            (lzma.compress(TEXT), "xz -dc"),
            (b"\4\10{\0", "stackprof --json"),
            (bz2.compress(TEXT), "bzip2 -dc"),
            (self.quern("flame", stdin="a 1\n"), "SVG"),
            (self.quern("html", stdin="a 1\n"), "web page"),
        ):
            self.refuses(f"format is unknown: .*{way_on}", stdin=content)
        self.refuses("program or an object file", QUERN)
        self.assertEqual(self.stacks(stdin="<html>;a 1\n"), {"<html>;a": 1})

    def test_names_are_demangled_in_every_format(self):
        def profiles(name):
            yield f"{name} 1\n", True
            yield f"events: A\nfn={name}\n1 1\n", True
            yield f'[{{"ph":"X","name":"{name}","ts":0,"dur":0.001}}]', True
            yield f"a 1 1.000000: \n\t1 {name}+0x4 (/a)\n", False
            self.quern("convert", "--raw-names", "-o", "a.pprof", stdin=f"{name} 1\n")
            yield (self.folder / "a.pprof").read_bytes(), False

        for name, whole, short in (
            ("_ZN2ns1fEi", "ns::f(int)", "ns::f"),
            ("_ZN2ns1fEi@plt", "ns::f(int)@plt", "ns::f@plt"),
            ("_RNvCs1234_4mill5grind", "mill::grind", "mill::grind"),
            ("_ZN4mill5grind17h0123456789abcdefE", "mill::grind", "mill::grind"),
            ("_Run", "_Run", "_Run"),
        ):
            for text, has_parameters in profiles(name):
                with self.subTest(text):
                    expected = whole if has_parameters else short
                    self.assertEqual(self.stacks(stdin=text), {expected: 1})
                    self.assertEqual(self.stacks("--raw-names", stdin=text), {name: 1})
        self.assertEqual(self.stacks(stdin="_ZN1AC1Ev 1\n_ZN1AC2Ev 2\n"), {"A::A()": 3})

    def test_slow_work_shows_progress_on_a_terminal(self):
        process, screen = self.start_on_terminal("report", "-", stdin=subprocess.PIPE)
        self.assertIn(b"Reading", os.read(screen, 9))
        process.stdin.write(TEXT)
        process.stdin.close()
        self.assertIn("\r\033[K", self.rest_of_screen(process, screen))

    def test_a_broken_stream_is_refused_even_after_a_whole_chunk(self):
        packed = gzip.compress((DATA / "jfr/minimal.jfr").read_bytes() + bytes(1 << 20))
        self.refuses("gzip", stdin=packed[:-8] + bytes(4) + packed[-4:])

    def test_standard_input_may_be_non_blocking(self):
        source, sink = os.pipe()
        os.set_blocking(source, False)
        words = [QUERN, "convert", "--to=folded"]
        with subprocess.Popen(words, stdin=source, stdout=subprocess.PIPE) as process:
            time.sleep(0.2)
            os.write(sink, b"a 1\n")
            os.close(sink)
            os.close(source)
            self.assertEqual(process.stdout.read(), b"a 1\n")

    def test_every_text_format_may_be_saved_in_any_way(self):
        samples = {
            "callgrind/cg-rec.out": "burn",
            "callgrind/rec.out": "burn",
            "folded/py-spy.folded": "<module>",
            "perf/period-weights.txt": "work",
            "json/unsorted.trace.json": None,
            "json/mixed-units.speedscope.json": None,
            "json/negative-deltas.cpuprofile": "a.js",
            "xray/small.trace.yaml": None,
        }
        for name, word in samples.items():
            text = (DATA / name).read_text()
            expected = self.quern("report", "-q", "--json", stdin=text)
            for saved in (
                text.replace("\n", "\r\n"),
                "\ufeff" + text,
                text.replace("\n", "\r\n").encode("utf-16"),
                f"\n\n{text}\n\n",
                text.rstrip("\n"),
            ):
                with self.subTest(name=name, saved=saved[:20]):
                    path = self.write("é ü/my profile.txt", saved)
                    self.assertEqual(self.quern("report", "-q", "--json", path), expected)
            if not name.startswith("json"):
                self.refuses("carriage return", stdin=text.replace("\n", "\r"))
            if word:
                found = self.quern("report", "-q", "--json", stdin=text.replace(word, f"{word}é ü"))
                self.assertEqual(found, expected.replace(word, f"{word}é ü"))
