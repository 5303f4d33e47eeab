#include "base/utf8.h"
#include "symbols/name.h"
#include "symbols/name_labels.h"
#include "unit/support.h"

static void assert_span(struct span actual, const char *expected, const char *name)
{
    if (!span_is(actual, expected))
        fail_msg("%s: '%.*s' is not '%s'", name, SPAN_ARGS(actual), expected);
}

TEST(each_language_has_its_parts)
{
    static const struct {
        const char *name, *type, *owner, *base, *arguments, *parameters;
    } cases[] = {
        {"eval.lto_priv.0", "", "", "eval", "", ""},
        {"eval.lto_priv.0+0x12", "", "", "eval", "", ""},
        {"eval.isra.0@plt", "", "", "eval", "", ""},
        {"forces._omp_fn.0", "", "", "forces", "", ""},
        {"-[NSView draw:in:]", "", "-[NSView ", "draw:in:", "", ""},
        {"py::load:/usr/lib/json.py", "", "", "load", "", "json.py"},
        {"If<(3)<(4), int>::type A::f<3>()", "If<(3)<(4), int>::type ", "A::", "f", "3", ""},
        {"memcpy@@GLIBC_2.14", "", "", "memcpy", "", ""},
        {"0x00000000004011d0", "", "", "4011d0", "", ""},
        {"run'2", "", "", "run", "", ""},
        {"void a::B<int>::run<long>(char) const", "void ", "B", "run", "long", "char"},
        {"T const* a::get<T, (1>2)>() [clone .cold]", "T const* ", "a::", "get", "T, (1>2)", ""},
        {"decltype (f(x)) call<F>(F&&)", "decltype (f(x)) ", "", "call", "F", "F&&"},
        {"a::(anonymous namespace)::f[abi:cxx11](int)", "", "a::", "f", "", "int"},
        {"S& operator<< <int>(S&, int)", "S& ", "", "operator<<", "int", "S&, int"},
        {"V::operator<(V)", "", "V::", "operator<", "", "V"},
        {"V::operator()<int>(int)", "", "V::", "operator()", "int", "int"},
        {"V::operator->", "", "V::", "operator->", "", ""},
        {"V::operator unsigned long() const", "", "V::", "operator unsigned long", "", ""},
        {"operator delete[](void*)", "", "", "operator delete[]", "", "void*"},
        {"operators::add", "", "operators::", "add", "", ""},
        {"A::f(int) const::{lambda(int)#1}::operator()(int) const", "", "A::", "f", "", ""},
        {"std::sort<std::vector<in", "", "std::", "sort", "vector<in", ""},
        {"libjvm.so`Node::clone() const", "", "Node::", "clone", "", ""},
        {"<a::Vec<T> as core::Drop>::drop::h0123456789abcdef", "", "Vec", "drop", "", ""},
        {"<&mut T as Read>::read", "", "&mut T", "read", "", ""},
        {"life::apply::<fn(u8) -> u8>", "", "life::", "apply", "fn(u8) -> u8", ""},
        {"life::main::{closure#0}", "", "life::", "main", "", ""},
        {"byte[] a.B$C.copy(int[], long)", "byte[] ", "B$C.", "copy", "", "int[], long"},
        {"java/util/List.<init>(I)V", "", "List.", "<init>", "", "I"},
        {"Main$$Lambda/0x7f3a.apply", "", "Main$$Lambda/0x7f3a.", "apply", "", ""},
        {"net/http.(*conn).serve.func1", "", "(*conn).", "serve", "", ""},
        {"main.Sum[int]", "", "main.", "Sum", "int", ""},
        {"run (app.py:3)", "", "", "run", "", "app.py:3"},
        {"/lib/libz.so.1.2", "", "/lib/", "libz.so.1.2", "", ""},
        {"<module> (lib/app.py:3)", "", "", "<module>", "", "app.py:3"},
        {"Cart.add /srv/cart.js:39", "", "Cart.", "add", "", "cart.js:39"},
        {"src/io/input.c", "", "io/", "input.c", "", ""},
        {"load config.json", "", "", "load config.json", "", ""},
        {"void java.util.Map.put", "void ", "Map.", "put", "", ""},
        {"[worker tid=7]", "", "", "[worker tid=7]", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct name name;
        name_parse(&name, span_of(cases[i].name));
        assert_span(name_section(&name, PART_RETURN_TYPE), cases[i].type, cases[i].name);
        assert_span(name_section(&name, PART_OWNER), cases[i].owner, cases[i].name);
        assert_span(name_section(&name, PART_BASE), cases[i].base, cases[i].name);
        assert_span(name_section(&name, PART_ARGUMENTS), cases[i].arguments, cases[i].name);
        assert_span(name_section(&name, PART_PARAMETERS), cases[i].parameters, cases[i].name);
    }
}

static void assert_labels(size_t room, const char *first, const char *first_label,
                          const char *second, const char *second_label)
{
    SCOPED_ARENA(arena);
    struct name_label labels[] = {{span_of(first), room}, {span_of(second), room}};
    assert_succeeds(name_labels_fit(labels, COUNT_OF(labels), &arena));
    assert_span(labels[0].text, first_label, first);
    assert_span(labels[1].text, second_label, second);
}

static void assert_label(size_t room, const char *name, const char *label)
{
    assert_labels(room, name, label, name, label);
}

TEST(the_base_goes_last)
{
    const char *name =
        "void geo::Grid<float>::insert<long>(std::string const&, int) [clone .isra.0]";
    assert_label(strlen(name), name, name);
    assert_label(59, name, "geo::Grid<float>::insert<long>(std::string const&, int)");
    assert_label(50, name, "geo::Grid<float>::insert<long>(string const&, int)");
    assert_label(34, name, "geo::Grid<float>::insert<long>(…)");
    assert_label(22, name, "…Grid<…>::insert<…>(…)");
    assert_label(12, name, "Grid::insert");
    assert_label(8, name, "insert");
    assert_label(5, name, "inse…");
    assert_label(20, "main::{lambda(int, int)#1}::operator()(int, int) const", "main::{lambda#1}");
    assert_label(5, "関数の名前", "関数…");
}

TEST(labels_show_where_names_differ)
{
    assert_labels(20, "ParseDeclarationSpecifiers", "ParseDecl…Specifiers",
                  "ParseDeclarationSpecialCase", "ParseDec…SpecialCase");
    assert_labels(14, "long score<Table, long>(int)", "score<…long>",
                  "float score<Table, float>(int)", "score<…float>");
    assert_labels(16, "void T.visit(boolean, java.util.List)", "T.visit(…List)",
                  "void T.visit(boolean, com.sun.Type)", "T.visit(…Type)");
    assert_labels(19, "compress", "compress", "compress.constprop.0", "compress.constprop…");
}

static struct span random_name(uint64_t *seed, struct arena *arena)
{
    static const char *const pieces[] = {
        "a",   "Type", "long_word", "::", "::", ".",  "/",       " ",        "<",      ">",
        "(",   ")",    "[",         "]",  ", ", "->", " as ",    "operator", " const", "{lambda(",
        "#1}", "`",    ".cold",     "é",  "関", ":7", "[abi:x]", "\xff",     "@",      "func1",
    };
    struct span name = SPAN("");
    for (size_t count = next_random(seed) % (next_random(seed) % 50 ? 14 : 300); count--;)
        assert_succeeds(arena_format(arena, &name, "%s%s", name.data,
                                     pieces[next_random(seed) % COUNT_OF(pieces)]));
    return name;
}

TEST(any_bytes_have_parts_and_labels_that_fit_and_differ)
{
    enum { NAMES = 200, ROOM_TO_DIFFER = 12 };
    uint64_t seed = 1;
    for (size_t round = 0; round < 200; round++) {
        SCOPED_ARENA(arena);
        struct name_label labels[NAMES];
        size_t room = 1 + round % 40;
        for (size_t i = 0; i < NAMES; i++) {
            struct name name;
            labels[i] = (struct name_label){random_name(&seed, &arena), room};
            name_parse(&name, labels[i].name);
            size_t end = 0;
            for (size_t part = 0; part < name.count; end = name.parts[part++].end)
                assert_true(name.parts[part].start == end && name.parts[part].end > end);
            assert_int_equal(end, labels[i].name.size);
        }
        assert_succeeds(name_labels_fit(labels, NAMES, &arena));
        for (size_t i = 0; i < NAMES; i++) {
            assert_in_range(utf8_width(labels[i].text), labels[i].name.size > 0, room);
            for (size_t j = 0; j < i && room >= ROOM_TO_DIFFER; j++)
                assert_true(span_equals(labels[i].text, labels[j].text) ==
                            span_equals(labels[i].name, labels[j].name));
        }
    }
}

TEST(instances_that_differ_in_many_places_get_different_labels)
{
    SCOPED_ARENA(arena);
    struct name_label labels[256];
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        labels[i] = (struct name_label){SPAN("void sort<"), 16};
        for (size_t bit = 0; bit < 8; bit++)
            assert_succeeds(arena_format(&arena, &labels[i].name, "%s%s%s", labels[i].name.data,
                                         i >> bit & 1 ? "true" : "false", bit < 7 ? ", " : ">()"));
    }
    assert_succeeds(name_labels_fit(labels, COUNT_OF(labels), &arena));
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        assert_true(span_starts_with(labels[i].text, SPAN("sort")));
        for (size_t j = 0; j < i; j++)
            assert_false(span_equals(labels[i].text, labels[j].text));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_language_has_its_parts),
        cmocka_unit_test(the_base_goes_last),
        cmocka_unit_test(labels_show_where_names_differ),
        cmocka_unit_test(any_bytes_have_parts_and_labels_that_fit_and_differ),
        cmocka_unit_test(instances_that_differ_in_many_places_get_different_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
