"""Long names keep their base in every output, and commands find a function by it."""

import html
import re
from xml.etree import ElementTree

from support import CommandTest, without_color

PACKAGE = "com.sun.tools.javac.code."
JAVA = f"{PACKAGE}Type {PACKAGE}Types.erasure({PACKAGE}Type, boolean)"
TABLE = "std::vector<std::pair<int, int>, std::allocator<std::pair<int, int> > >"
ALIKE = [
    f"long score<{TABLE}, long>({TABLE} const&)",
    f"float score<{TABLE}, float>({TABLE} const&)",
    f"Parser::{'Parse' * 16}Specifiers(int)",
    f"Parser::{'Parse' * 16}Statement(int)",
]
DIFFERENCES = ["score.*long", "score.*float", "Parse.*Spec", "Parse.*Stat"]


def folded(names, cost=10):
    return "".join(f"main;{name} {cost}\n" for name in names)


class Labels(CommandTest):
    def assert_told_apart(self, labels):
        for pattern in DIFFERENCES:
            found = [label for label in labels if re.search(pattern, label)]
            self.assertEqual(len(found), 1, (pattern, labels))

    def flame_labels(self, stacks, *options):
        self.quern("flame", "-o", "a.svg", *options, stdin=stacks)
        boxes = ElementTree.fromstring(self.read("a.svg")).find("*[@id='boxes']")
        return [text.text for text in boxes.findall("*/{*}text")]

    def test_a_flame_graph_keeps_the_base(self):
        # Each box has 80 pixels, which hold 11 characters.
        stacks = folded([JAVA, "evaluate.lto_priv.0"])
        labels = self.flame_labels(stacks, "--width", 180)
        self.assertEqual(labels, ["all", "main", "erasure", "evaluate"])

    def test_a_flame_graph_tells_names_apart(self):
        self.assert_told_apart(self.flame_labels(folded(ALIKE), "--width", 700))

    def test_a_call_graph_tells_names_apart(self):
        drawn = self.quern("graph", stdin=folded(ALIKE))
        self.assert_told_apart(re.findall(r'n\d+ \[label="(.*?)"', drawn))

    def test_a_terminal_tells_names_apart(self):
        path = self.write("a.folded", folded(ALIKE))
        for command in ["report"], ["tree"], ["calls", "main"]:
            for columns in 60, 80:
                with self.subTest(command=command, columns=columns):
                    shown = without_color(self.on_terminal(*command, path, columns=columns))
                    self.assert_told_apart(shown.splitlines())
                    self.assertLessEqual(max(map(len, shown.splitlines())), columns)

    def test_markdown_keeps_the_method_and_tells_names_apart(self):
        before = self.write("before.folded", folded([JAVA, *ALIKE]))
        after = self.write("after.folded", folded([JAVA, *ALIKE], 20))
        text = self.quern("diff", "--markdown", before, after)
        labels = [html.unescape(code) for code in re.findall("<code>(.*?)</code>", text)]
        self.assertIn(f"{PACKAGE}Types.erasure(Type, boolean)", labels)
        self.assert_told_apart(labels)

    def test_namesakes_get_their_files(self):
        text = "events: A\nfl=a.c\nfn=init\n1 {0}\nfn=main\n1 {0}\nfl=b.c\nfn=init\n1 {0}\n"
        before, after = self.write("before", text.format(1)), self.write("after", text.format(2))
        labels = re.findall(r'n\d+ \[label="(.*?)\\n\d', self.quern("graph", before))
        self.assertCountEqual(labels, [r"init\na.c", r"init\nb.c", "main"])
        table = self.quern("diff", "--markdown", before, after)
        rows = re.findall(r"^\| (<code>.*?) \|", table, re.M)
        self.assertCountEqual(
            [re.sub("</?code>", "", row) for row in rows], ["init in a.c", "init in b.c", "main"]
        )


class Finding(CommandTest):
    NAMES = [
        "do_lookup_x",
        "lookup(int)",
        "lookup(int) [clone .cold]",
        "Cache::lookup(char)",
        "db::Table<int>::find(int)",
        "db::Table<int>::find(int)::{lambda()#1}::operator()() const",
        "db::MyTable::find_all()",
        "long score<long>(long)",
        "float score<float>(float)",
        "void std::sort<int*>(int*, int*)",
        "std::string describe<int>(int)",
        JAVA,
    ]

    def test_the_base_name_wins(self):
        for typed, name in {
            "lookup": "lookup(int)",
            "Cache::lookup": "Cache::lookup(char)",
            "find": "db::Table<int>::find(int)",
            "Table::find": "db::Table<int>::find(int)",
            "score<long>": "long score<long>(long)",
            "Types.erasure": JAVA,
            "do_look": "do_lookup_x",
        }.items():
            with self.subTest(typed):
                shown = self.quern("calls", typed, "-", stdin=folded(self.NAMES))
                self.assertEqual(shown, self.quern("calls", name, "-", stdin=folded(self.NAMES)))

    def test_overloads_are_listed(self):
        listed = r"2 functions.*\n.*score<float>.*\n.*score<long>"
        self.refuses(listed, "calls", "score", "-", stdin=folded(self.NAMES), status=2)

    def test_filters_try_the_name_without_its_return_type(self):
        sort = "void std::sort<int*>(int*, int*)"
        stacks = folded([sort, "mystd::sort()", JAVA])
        self.assertEqual(
            self.stacks("--hide", "^std::", stdin=stacks),
            {"main": 10, "main;mystd::sort()": 10, f"main;{JAVA}": 10},
        )
        self.assertEqual(self.stacks("-I", "std::*", stdin=stacks), {f"main;{sort}": 10})
        focused = self.stacks("--focus", r"^com\S*Types\.", stdin=stacks)
        self.assertEqual(focused, {f"main;{JAVA}": 10})
