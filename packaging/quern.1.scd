quern(1)

# NAME

quern - read, add up, compare and draw profiles

# SYNOPSIS

*quern* _COMMAND_ [_OPTIONS_] _FILE_...++
*quern* _FILE_...

# DESCRIPTION

quern reads Callgrind, Cachegrind, perf, pprof, JFR, LLVM XRay, folded and JSON
profiles, plain or compressed, and tells them apart by their content. Several
files mean their sum. A _FILE_ of *-* is standard input, and *@*_LIST_ names a
file with one path per line. Without a command, it is *report*.

A function's self cost is that of its own code. Its inclusive cost adds all that
it calls, and counts nothing twice under recursion. A figure that is only an
upper bound or an estimate is marked.

@COMMANDS@

# EXIT STATUS

*0*
	Done, perhaps with warnings.

*1*
	Bad input, or a failed write. An output file is then left as it was.

*2*
	Bad usage.

*3*
	The growth exceeded *diff --fail-above*.

# ENVIRONMENT

*NO_COLOR*
	If it is not empty, a terminal gets no colour.

*BROWSER*
	The program that *html --open* starts.

# SEE ALSO

The full manual is installed in _share/doc/quern/docs_.

*valgrind*(1), *perf*(1), *dot*(1)
