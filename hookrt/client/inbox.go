package client

import (
	"encoding/json"
	"errors"
	"os"
	"syscall"
)

// Post sends text to the inbox of the session that runs this hook, and never waits.
// It does without package net, which would slow the start of every hook.
func Post(getenv func(string) string, text string) error {
	path := getenv("CLAUDE_CODE_MESSAGING_SOCKET")
	if path == "" {
		return errors.New("the session has no inbox")
	}
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	socket := os.NewFile(uintptr(fd), path)
	defer func() { _ = socket.Close() }()
	if err := errors.Join(syscall.SetNonblock(fd, true), syscall.Connect(fd, &syscall.SockaddrUnix{Name: path})); err != nil {
		return err
	}
	type object = map[string]any
	lines := json.NewEncoder(socket)
	return errors.Join(
		lines.Encode(object{"type": "auth", "token": getenv("CLAUDE_CODE_MESSAGING_TOKEN")}),
		lines.Encode(object{"type": "user", "message": object{"role": "user", "content": text}}))
}
