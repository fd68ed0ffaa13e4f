// Package quick reads and writes small files with the fewest system calls. An os.File spends five more
// on each, to learn that it cannot be polled, and a tick reads thousands.
package quick

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// ReadFile returns a file's content. Hint is a size that most such files stay under.
func ReadFile(path string, hint int) ([]byte, error) {
	fd, err := open(path, syscall.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd) //nolint:errcheck // Only read.
	return readAll(fd, path, hint)
}

// ReadRegular is ReadFile for a path that someone else chose: it takes only a regular file of at most limit bytes.
func ReadRegular(path string, limit int) ([]byte, error) {
	fd, err := open(path, syscall.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd) //nolint:errcheck // Only read.
	var stat syscall.Stat_t
	switch err = syscall.Fstat(fd, &stat); {
	case err != nil:
	case stat.Mode&syscall.S_IFMT != syscall.S_IFREG:
		err = errors.New("not a regular file")
	case stat.Size <= int64(limit):
		return readAll(fd, path, int(stat.Size)+1)
	case limit >= 1<<20:
		err = fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	default:
		err = fmt.Errorf("larger than the limit of %d KiB", limit>>10)
	}
	return nil, &fs.PathError{Op: "read", Path: path, Err: err}
}

func readAll(fd int, path string, hint int) ([]byte, error) {
	data := make([]byte, 0, hint)
	for {
		n, err := retry(func() (int, error) { return syscall.Read(fd, data[len(data):cap(data)]) })
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		// A short read of a file is its end.
		if data = data[:len(data)+n]; len(data) < cap(data) {
			return data, nil
		}
		data = slices.Grow(data, 3*len(data))
	}
}

// WriteFile creates or opens a file with further flags, writes data, and with sync waits for the disk.
func WriteFile(path string, flag int, mode uint32, data []byte, sync bool) error {
	fd, err := open(path, syscall.O_WRONLY|syscall.O_CREAT|flag, mode)
	if err != nil {
		return err
	}
	if err = WriteAll(fd, data); err == nil && sync {
		_, err = retry(func() (int, error) { return 0, syscall.Fsync(fd) })
	}
	if closeErr := syscall.Close(fd); err == nil {
		err = closeErr
	}
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}

// WriteAll writes to a descriptor. Unlike os.Stdout, it returns an error for a broken pipe and does not end the process.
func WriteAll(fd int, data []byte) error {
	for len(data) > 0 {
		n, err := retry(func() (int, error) { return syscall.Write(fd, data) })
		if errors.Is(err, syscall.EAGAIN) {
			_, err = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, -1)
		}
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return err
		}
		data = data[max(n, 0):]
	}
	return nil
}

// open never waits on a pipe.
func open(path string, flag int, mode uint32) (int, error) {
	fd, err := retry(func() (int, error) { return syscall.Open(path, flag|syscall.O_CLOEXEC|syscall.O_NONBLOCK, mode) })
	if err != nil {
		return 0, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return fd, nil
}

func retry(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}
