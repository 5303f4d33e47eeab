"""The flame graph as SVG, and the tree as text."""

import re
import xml.etree.ElementTree as ElementTree
from collections import Counter, namedtuple

from programs import Run
from support import DATA, CommandTest

Box = namedtuple("Box", "name title x y width height fill")
STACKS = "m;a 1\nm;a.b 2\nm;a;c 3\nm;z;c 14\n"


def boxes_of(text):
    boxes = []
    for group in ElementTree.fromstring(text).find("{*}g"):
        title, rect = group[0].text, group[1].attrib
        sizes = [float(rect[key]) for key in ("x", "y", "width", "height")]
        boxes.append(Box(title.rpartition(" (")[0], title, *sizes, rect["fill"]))
    return boxes


class Flame(CommandTest):
    def boxes(self, *options, stdin=STACKS):
        return boxes_of(self.quern("flame", *options, stdin=stdin))

    def names(self, *options, stdin=STACKS):
        return " ".join(box.name for box in self.boxes(*options, stdin=stdin))

    def test_boxes_are_those_of_flamegraph_pl(self):
        text = "".join(f"{stack};end {cost}\n" for stack, cost in Run(1).stacks("Dr").items())
        theirs = self.tool(
            "perl", "/usr/share/perl5/Devel/NYTProf/flamegraph.pl", self.write("in", text)
        )
        pattern = r'<title>(\w+) \(([\d,]+) samples.*?</title>\s*<rect x="([\d.]+)"'
        expected = sorted((name, count, float(x)) for name, count, x in re.findall(pattern, theirs))
        found = sorted(
            (name, count, float(x))
            for name, count, x in re.findall(pattern, self.quern("flame", "in"))
        )
        self.assertGreater(len(expected), 100)
        self.assertEqual(Counter(box[:2] for box in found), Counter(box[:2] for box in expected))
        for ours, other in zip(found, expected):
            self.assertAlmostEqual(ours[2], other[2], delta=0.1)

    def test_order_and_least_width(self):
        self.assertEqual(self.names(), "all m a c a.b z c")
        self.assertEqual(self.names("--left-heavy"), "all m z c a c a.b")
        self.assertEqual(self.names("--minwidth", "15"), "all m a c z c")
        self.assertEqual(self.boxes("--minwidth=15%")[-1].x, self.boxes()[-1].x)

    def test_reverse_and_inverted(self):
        self.assertEqual(self.names("--reverse"), "all a m a.b m c a m z m")
        led = "[CPU-1];[SCHED_OTHER];[w tid=3];f;g 1\n"
        self.assertEqual(
            self.names("--reverse", stdin=led), "all [CPU-1] [SCHED_OTHER] [w tid=3] g f"
        )
        for options, root_is_on_top in ("", False), ("-r", True), ("-i", True), ("-r -i", False):
            root, child = self.boxes(*options.split())[:2]
            self.assertEqual(root.y < child.y, root_is_on_top)

    def test_sizes_and_texts(self):
        text = self.quern(
            "flame",
            "--width=420",
            "--height=30",
            "--countname=bytes",
            "--title=T<",
            "--subtitle=S&",
            stdin=STACKS,
        )
        self.assertEqual(
            boxes_of(text)[0][1:],
            (
                "all (20 bytes, 100.00%)",
                10,
                boxes_of(text)[1].y + 30,
                400,
                29,
                boxes_of(text)[0].fill,
            ),
        )
        self.assertLessEqual({"T<", "S&"}, {node.text for node in ElementTree.fromstring(text)})
        self.assertIn("Flame graph: samples (count)", self.quern("flame", stdin=STACKS))
        self.assertIn(
            "Estimated from a call graph",
            self.warns("estimate", "flame", DATA / "callgrind/rec.out"),
        )

    def test_colours(self):
        def strongest(box):
            return max(zip(bytes.fromhex(box.fill[1:]), "rgb"))[1]

        for palette, channel in (
            ("hot", "r"),
            ("mem", "g"),
            ("io", "b"),
            ("red", "r"),
            ("green", "g"),
            ("blue", "b"),
        ):
            self.assertEqual({strongest(box) for box in self.boxes("--colors", palette)}, {channel})
        self.assertEqual(
            [
                strongest(box)
                for box in self.boxes("--color=java", stdin="read;java/io/File.open 1")
            ],
            list("rrg"),
        )
        self.assertEqual(self.boxes()[3].fill, self.boxes(stdin="c 1")[1].fill)
        self.assertEqual(*(box.fill for box in self.boxes("--hash", stdin="parse_a;parse_b 1")[1:]))

    def test_the_jvms_tiers_are_one_box(self):
        _, run, kernel = self.boxes(stdin="run_[j] 3\nrun_[i] 4\nrun_[0] 2\nrun_[1] 1\nrun_[k] 5\n")
        self.assertEqual(
            run.title, "run (10 samples, 66.67%, 40.00% inlined, 10.00% C1, 20.00% interpreted)"
        )
        self.assertEqual(run.fill, self.boxes(stdin="run_[i] 1")[1].fill)
        self.assertNotEqual(run.fill, kernel.fill)

    def test_any_bytes_and_any_depth(self):
        self.assertEqual(
            self.names(stdin=b"]]></script>&\x01\xff\xef\xbf\xbf 1\n"),
            "all ]]></script>&\ufffd\ufffd\ufffd",
        )
        self.assertEqual(
            self.quern("flame", stdin="f;" * 300000 + "g 1\n").count("<g data-box"), 300002
        )


class Tree(CommandTest):
    def rows(self, *options):
        return self.quern("tree", *options, stdin=STACKS).split("\n\n")[1].splitlines()

    def test_top_down(self):
        self.assertEqual(
            self.rows(),
            [
                "Inclusive        %  Self       %  Function",
                "       20  100.00%     0   0.00%  m",
                "       14   70.00%     0   0.00%  ├ z",
                "       14   70.00%    14  70.00%  │ c",
                "        4   20.00%     1   5.00%  ├ a",
                "        3   15.00%     3  15.00%  │ c",
                "        2   10.00%     2  10.00%  └ a.b",
            ],
        )

    def test_reversed_and_cut(self):
        self.assertEqual(
            [
                row.split("%")[1].strip()
                for row in self.rows("-r", "--depth=2", "--threshold=15")[1:]
            ],
            ["c", "├ z", "└ a"],
        )


class NarrowBoxes(CommandTest):
    def test_they_are_counted_where_they_leave_much_room(self):
        threads = "".join(f"[worker tid={number}];work 1\n" for number in range(15000))
        picture, notes = self.run_quern("flame", "--threads", stdin=threads)
        for text in picture, notes:
            self.assertIn("15,000 boxes are too narrow to draw, with 100.00% of the width", text)
        picture, notes = self.run_quern("flame", stdin=threads + "main 45000\n")
        self.assertIn("with 25.00% of the width", picture)
        self.assertNotIn("narrow", notes)
        self.assertNotIn("too narrow", self.quern("flame", stdin=threads + "main 4500000\n"))
