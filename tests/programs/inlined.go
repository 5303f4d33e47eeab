// Records itself into the file that its argument names. Some of its hot calls are inlined.
package main

import (
	"os"
	"runtime/pprof"
	"time"
)

var sink uint64

//go:noinline
func mix(value uint64) uint64 {
	for i := 0; i < 100; i++ {
		value = value*6364136223846793005 + 1
	}
	return value
}

func once(value uint64) uint64 {
	return mix(value)
}

//go:noinline
func work() {
	for i := 0; i < 1000; i++ {
		sink = once(sink)
		sink = mix(sink)
	}
}

func main() {
	file, err := os.Create(os.Args[1])
	if err != nil {
		panic(err)
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		panic(err)
	}
	for start := time.Now(); time.Since(start) < time.Second; {
		work()
	}
	pprof.StopCPUProfile()
}
