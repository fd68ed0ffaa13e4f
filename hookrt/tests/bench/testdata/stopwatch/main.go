// Command stopwatch runs a program, and prints its wall time in nanoseconds and its exit status.
// The program's standard streams are the files in, out and err in the folder.
//
//	stopwatch <folder> <program> <argument>...
//
// It is a small process of its own, because a parent with many threads and open files makes every
// start slower, which brings a ratio closer to 1.
package main

import (
	"fmt"
	"os"
	"syscall"
	"time"
)

func main() {
	dir := os.Args[1]
	// The first start pays for this process's own page faults.
	run(os.DevNull, os.DevNull, os.DevNull, []string{"/usr/bin/true"})
	fmt.Println(run(dir+"/in", dir+"/out", dir+"/err", os.Args[2:]))
}

func run(stdin, stdout, stderr string, args []string) (nanoseconds int64, exit int) {
	open := func(path string, flag int) uintptr {
		return uintptr(must(syscall.Open(path, flag|syscall.O_CLOEXEC, 0o600)))
	}
	const write = syscall.O_WRONLY | syscall.O_CREAT
	attr := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{open(stdin, syscall.O_RDONLY), open(stdout, write), open(stderr, write)}}
	var status syscall.WaitStatus

	start := time.Now()
	must(syscall.Wait4(must(syscall.ForkExec(args[0], args, attr)), &status, 0, nil))
	return time.Since(start).Nanoseconds(), status.ExitStatus()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
