quern(1)

# NAME

quern - read, add up, compare and draw profiles

# SYNOPSIS

*quern* _COMMAND_ [_OPTIONS_] _FILE_...++
*quern* _FILE_...

# DESCRIPTION

quern reads the files of perf, Callgrind, pprof, JFR, LLVM XRay, heaptrack,
Massif, cProfile, Firefox, Chrome and many other profilers, plain or compressed,
and detects the format from the content. If you
name several files, it adds them up. A _FILE_ of *-* is standard input, and
*@*_LIST_ stands for the paths in the file _LIST_, one per line. If you give no
command, quern runs *report*.

An event is what the profiler measured, such as instructions or samples, and a
cost is an amount of it. A function's self cost is the cost of its own code. Its
inclusive cost adds the cost of all that it calls, and counts nothing twice
under recursion. A bound is marked with ≤ or ≥, and an estimate with ~.

@COMMANDS@

# EXIT STATUS

*0*
	The command succeeded, perhaps with warnings.

*1*
	An input is bad, the output could not be written, or a recorded program
	failed. An existing output file is never left half written.

*2*
	The command line is wrong.

*3*
	The cost grew by more than *--fail-above* allows.

# ENVIRONMENT

*NO_COLOR*
	If it is set and not empty, quern uses no colour unless you give
	*--color always*.

*EDITOR*, *VISUAL*
	The program that *browse* opens a source line with.

*BROWSER*
	The program that *html --open* starts.

# SEE ALSO

The full manual is installed in _share/doc/quern/docs_.

*valgrind*(1), *perf*(1), *dot*(1)
