"""Makes and takes apart pprof files, by the rules of profile.proto."""

import gzip
from collections import Counter, defaultdict, namedtuple

from oversized import field, varint

Mapping = namedtuple("Mapping", "file start limit offset build_id flags", defaults=(0, "", ""))
Line = namedtuple("Line", "name line start file system_name", defaults=(0, 0, "", ""))
Location = namedtuple("Location", "lines address mapping", defaults=(0, None))
FLAGS = {"F": 7, "N": 8, "L": 9, "I": 10}  # has_functions, and so on.
TIME, DURATION, PERIOD, COMMENT = 9, 10, 12, 13


def numbers(pairs):
    return b"".join(varint(number << 3) + varint(value) for number, value in pairs)


def encode(samples, mappings=(), types=("samples",), header=None):
    """`samples` gives a value for each tuple of locations, which starts at the leaf."""
    strings, functions, locations = {"": 0}, {}, {}

    def text(value):
        return strings.setdefault(value, len(strings))

    def record(number, *values, more=b""):
        values = [text(value) if isinstance(value, str) else value for value in values]
        return field(number, numbers(enumerate(values, 1)) + more)

    parts = [record(1, name, "count") for name in types] + [record(11, "cpu", "nanoseconds")]
    for stack, value in samples.items():
        ids = b"".join(varint(locations.setdefault(one, len(locations) + 1)) for one in stack)
        parts.append(field(2, field(1, ids) + numbers([(2, value)] * len(types))))
    for number, one in enumerate(mappings, 1):
        flags = numbers((FLAGS[letter], 1) for letter in one.flags)
        parts.append(record(3, number, *one[1:4], one.file, one.build_id, more=flags))
    for one, number in locations.items():
        lines = b"".join(
            record(4, functions.setdefault(line._replace(line=0), len(functions) + 1), line.line)
            for line in one.lines
        )
        mapping = mappings.index(one.mapping) + 1 if one.mapping else 0
        parts.append(record(4, number, mapping, one.address, more=lines))
    for one, number in functions.items():
        parts.append(record(5, number, one.name, one.system_name, one.file, one.start))
    for number, value in (header or {}).items():
        parts.append(numbers([(number, text(value) if isinstance(value, str) else value)]))
    return b"".join(parts + [field(6, value.encode()) for value in strings])


def take_varint(data, at):
    value = shift = 0
    while data[at] & 128:
        value, shift, at = value | (data[at] & 127) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


def fields(data):
    found, at = defaultdict(list), 0
    while at < len(data):
        tag, at = take_varint(data, at)
        value, at = take_varint(data, at)
        if tag & 7 == 2:
            end = at + value
            value, at = data[at:end], end
        found[tag >> 3].append(value)
    return found


def unpack(values):
    for value in values:
        at = 0
        while isinstance(value, bytes) and at < len(value):
            number, at = take_varint(value, at)
            yield number
        if isinstance(value, int):
            yield value


def last(message, number):
    return (message[number] or [0])[-1]


class Decoded:
    """`samples` holds the first value of each stack, whatever its labels."""

    def __init__(self, path):
        top = fields(gzip.decompress(path.read_bytes()))
        strings = [value.decode() for value in top[6]]
        self.header = {number: last(top, number) for number in (TIME, DURATION, PERIOD)}
        self.comments = [strings[index] for index in unpack(top[COMMENT])]
        mappings, functions, locations = {}, {}, {}
        for one in map(fields, top[3]):
            place = (last(one, number) for number in (2, 3, 4))
            flags = "".join(letter for letter, number in FLAGS.items() if last(one, number))
            file, build_id = strings[last(one, 5)], strings[last(one, 6)]
            mappings[last(one, 1)] = Mapping(file, *place, build_id, flags)
        for one in map(fields, top[5]):
            name, system_name, file = (strings[last(one, number)] for number in (2, 3, 4))
            functions[last(one, 1)] = Line(name, 0, last(one, 5), file, system_name)
        for one in map(fields, top[4]):
            given = map(fields, one[4])
            lines = tuple(functions[last(line, 1)]._replace(line=last(line, 2)) for line in given)
            locations[last(one, 1)] = Location(lines, last(one, 3), mappings.get(last(one, 2)))
        self.mappings = list(mappings.values())
        self.samples = Counter()
        for one in map(fields, top[2]):
            stack = tuple(locations[number] for number in unpack(one[1]))
            self.samples[stack] += next(unpack(one[2]))
