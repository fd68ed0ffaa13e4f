// Command stopwatch runs commands one after the other, and prints a line for each: the wall time and
// the processor time in nanoseconds, the peak memory in bytes, and the exit status.
//
//	stopwatch <input file> {<output prefix> <count of words> <program> <argument>...}...
//
// It is a small process of its own, because a child's peak memory starts at its parent's, and a parent
// with many threads and open files makes every start slower, which brings a ratio closer to 1.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

func main() {
	input, env := os.Args[1], os.Environ()
	// The first start pays for this process's own page faults.
	run(os.DevNull, os.DevNull, os.DevNull, []string{"/usr/bin/true"}, env)
	var lines []byte
	for rest := os.Args[2:]; len(rest) > 0; {
		prefix, n := rest[0], must(strconv.Atoi(rest[1]))
		for _, figure := range run(input, prefix+".out", prefix+".err", rest[2:2+n], env) {
			lines = append(strconv.AppendInt(lines, figure, 10), ' ')
		}
		lines, rest = append(lines, '\n'), rest[2+n:]
	}
	must(os.Stdout.Write(lines))
}

func run(stdin, stdout, stderr string, args, env []string) [4]int64 {
	open := func(path string, flag int) uintptr {
		return uintptr(must(syscall.Open(path, flag|syscall.O_CLOEXEC, 0o600)))
	}
	const write = syscall.O_WRONLY | syscall.O_CREAT
	attr := &syscall.ProcAttr{Env: env, Files: []uintptr{open(stdin, syscall.O_RDONLY), open(stdout, write), open(stderr, write)}}
	var status syscall.WaitStatus
	var usage syscall.Rusage

	start := time.Now()
	must(syscall.Wait4(must(syscall.ForkExec(args[0], args, attr)), &status, 0, &usage))
	wall := time.Since(start)

	peak := usage.Maxrss
	if runtime.GOOS == "linux" {
		peak <<= 10
	}
	return [4]int64{int64(wall), usage.Utime.Nano() + usage.Stime.Nano(), peak, int64(status.ExitStatus())}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
