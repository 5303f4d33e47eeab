// The program behind calc.callgrind: it makes up formulas, evaluates them and sorts the results.
//
//     cc -O1 -g -fno-inline -fdebug-prefix-map="$PWD"=. examples/calc.c -o /tmp/calc
//     valgrind --tool=callgrind --cache-sim=yes
//         --callgrind-out-file=examples/calc.callgrind /tmp/calc
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(misc-no-recursion): the example is here to show recursion

enum { FORMULAS = 2000, DEPTH = 5 };

static const char *const names[] = {"width", "height", "depth", "mass", "speed", "time", "price"};
enum { NAME_COUNT = sizeof names / sizeof names[0] };

static unsigned next_random(unsigned *state)
{
    *state = *state * 1103515245 + 12345;
    return *state >> 16;
}

static char *write_formula(char *at, int depth, unsigned *state)
{
    if (depth == 0 || next_random(state) % 5 == 0) {
        if (next_random(state) % 4)
            return stpcpy(at, names[next_random(state) % NAME_COUNT]);
        return at + sprintf(at, "%u", next_random(state) % 100);
    }
    *at++ = '(';
    at = write_formula(at, depth - 1, state);
    *at++ = "+-*"[next_random(state) % 3];
    at = write_formula(at, depth - 1, state);
    return stpcpy(at, ")");
}

static double look_up(const char *name, size_t size)
{
    for (int i = 0; i < NAME_COUNT; i++)
        if (strlen(names[i]) == size && !strncmp(names[i], name, size))
            return i + 1;
    return 0;
}

static double parse_sum(char **at);

static double parse_atom(char **at)
{
    if (**at == '(') {
        ++*at;
        double value = parse_sum(at);
        ++*at;
        return value;
    }
    size_t size = strspn(*at, "abcdefghijklmnopqrstuvwxyz");
    if (!size)
        return strtod(*at, at);
    *at += size;
    return look_up(*at - size, size);
}

static double parse_product(char **at)
{
    double value = parse_atom(at);
    while (**at == '*') {
        ++*at;
        value *= parse_atom(at);
    }
    return value;
}

static double parse_sum(char **at)
{
    double value = parse_product(at);
    while (**at == '+' || **at == '-')
        value += *(*at)++ == '+' ? parse_product(at) : -parse_product(at);
    return value;
}

// NOLINTEND(misc-no-recursion)

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void)
{
    double results[FORMULAS];
    unsigned state = 1;
    for (int i = 0; i < FORMULAS; i++) {
        char formula[16 << DEPTH], *at = formula;
        write_formula(formula, DEPTH, &state);
        results[i] = parse_sum(&at);
    }
    qsort(results, FORMULAS, sizeof results[0], by_value);
    printf("the median is %g\n", results[FORMULAS / 2]);
    return 0;
}
