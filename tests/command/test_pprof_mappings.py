"""What a pprof file says of the program itself must come through unharmed."""

from pprof_files import COMMENT, DURATION, PERIOD, TIME, Decoded, Line, Location, Mapping, encode
from support import CommandTest

APP = Mapping("/bin/app", 0x400000, 0x480000, 0x1000, "c0ffee", "FNLI")
LIBC = Mapping("/lib/libc.so", 0x10000, 0x30000, 0, "beef")
VDSO = Mapping("[vdso]", 0x7000, 0x8000)
MAIN = Line("main", 12, 10, "a.go")
WORK = Line("work", 25, 20, "a.go")
STEP = Line("step", 3, 1, "b.go")
CALLER = Location((MAIN,), 0x400100, APP)
INLINED = Location((STEP, WORK), 0x400200, APP)
SAMPLES = {
    (INLINED, CALLER): 1,
    (INLINED._replace(address=0x400204), CALLER): 2,
    (Location((WORK,), 0x400200, APP), CALLER): 4,
    (Location((), 0x10040, LIBC), INLINED, INLINED, CALLER): 8,
    (Location((), 0xFFFFFFFF81000000),): 16,
}


class Mappings(CommandTest):
    def merge(self, *files, options=()):
        names = [self.write(f"in{i}", content) for i, content in enumerate(files)]
        self.quern("merge", "-o", "out", *options, *names)
        return Decoded(self.folder / "out")

    def test_one_file_comes_through(self):
        header = {TIME: 1700, DURATION: 30, PERIOD: 10}
        found = self.merge(encode(SAMPLES, [APP, VDSO, LIBC], header={**header, COMMENT: "hello"}))
        self.assertEqual(found.samples, SAMPLES)
        self.assertEqual(found.mappings, [APP, VDSO, LIBC])
        self.assertEqual((found.header, found.comments), (header, ["hello"]))

    def test_times_add_up(self):
        headers = {DURATION: 1, PERIOD: 5}, {TIME: 900, DURATION: 2, PERIOD: 7}, {TIME: 800}
        found = self.merge(*(encode(SAMPLES, [APP, LIBC], header=one) for one in headers))
        self.assertEqual(found.header, {TIME: 800, DURATION: 3, PERIOD: 7})
        self.assertEqual(found.samples, {stack: 3 * value for stack, value in SAMPLES.items()})

    def test_runs_at_other_addresses_add_up_in_any_order(self):
        moved = APP._replace(start=0x900000, limit=0x980000)
        caller = Location((MAIN,), 0x900100, moved)
        files = encode({(CALLER,): 1}, [APP]), encode({(caller,): 2}, [moved])
        for order in files, files[::-1]:
            found = self.merge(*order)
            self.assertEqual((found.samples, found.mappings), ({(CALLER,): 3}, [APP]))

    def test_two_builds_stay_apart_but_are_one_function(self):
        newer = APP._replace(build_id="a1")
        caller = Location((MAIN._replace(line=17, start=15),), CALLER.address, newer)
        found = self.merge(encode({(CALLER,): 1}, [APP]), encode({(caller,): 2}, [newer]))
        self.assertEqual(found.samples, {(CALLER,): 1, (caller,): 2})
        self.assertEqual(found.mappings, [APP, newer])
        (row,) = self.report("out")["rows"]
        self.assertEqual(row["self"], {"samples": 3})

    def test_a_placeholder_does_not_become_the_main_mapping(self):
        self.quern("convert", "-o", "plain.pb", stdin="a 1\n")
        plain = (self.folder / "plain.pb").read_bytes()
        self.assertEqual(self.merge(plain, encode({(CALLER,): 1}, [APP])).mappings, [APP])

    def test_hiding_takes_a_line_out_of_its_location(self):
        file = encode({(INLINED, INLINED, CALLER): 1}, [APP])
        for hidden, left in ("work", STEP), ("step", WORK):
            rest = INLINED._replace(lines=(left,))
            found = self.merge(file, options=["--hide", hidden])
            self.assertEqual(found.samples, {(rest, rest, CALLER): 1})

    def test_renames(self):
        location = INLINED._replace(lines=(STEP._replace(system_name="s"), WORK))
        options = ["--mod-funcname=s/step/hop/", "--mod-filename=s/bin/opt/"]
        found = self.merge(encode({(location,): 1}, [APP]), options=options)
        lines, moved = (STEP._replace(name="hop"), WORK), APP._replace(file="/opt/app")
        self.assertEqual(found.samples, {(Location(lines, 0x400200, moved),): 1})

    def test_a_mangled_name_stays_as_the_system_name(self):
        mangled = "_ZN4kiln4heatEi"
        found = self.merge(encode({(Location((Line(mangled, system_name=mangled),)),): 1}))
        line = Line("kiln::heat", system_name=mangled)
        self.assertEqual(found.samples, {(Location((line,)),): 1})

    def test_addresses_do_not_pass_for_xray_ids(self):
        file = encode({(CALLER,): 1}, [APP])
        self.refuses("ids", "convert", "--to=xray-profile", stdin=file)
