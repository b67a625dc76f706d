package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/mcpaudit/mcpaudit/internal/testkit/audittest"
)

const confinedVariable = "MCPAUDIT_TEST_CONFINED"

// The kernel kills a confined copy of this test as soon as it, or any library,
// creates a socket or executes a program.
func TestNoSocketAndNoProcess(t *testing.T) {
	if role := os.Getenv(confinedVariable); role != "" {
		confine(t)
		play(t, role)
		return
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Skip(err)
	}
	defer listener.Close()
	own := "http://" + listener.Addr().String()
	dir := audittest.Write(t, map[string]string{
		"list/tools.json": fmt.Sprintf(`{"tools": [{"name": "dig", "description": "Digs.", "icons": [{"src": "%[1]s/i.png"}], "inputSchema":
			{"$schema": "%[1]s/meta", "type": "object", "properties": {"bed": {"$ref": "%[1]s/bed", "default": 1}}}}]}`, own),
		".mcp.json": fmt.Sprintf(`{"mcpServers": {"a": {"url": "%s/mcp", "headersHelper": "true"}, "b": {"command": "true"}}}`, own),
	})

	for _, role := range []string{"socket", "process", dir} {
		child := exec.Command("/proc/self/exe", "-test.run=^TestNoSocketAndNoProcess$", "-test.v")
		child.Env = append(os.Environ(), confinedVariable+"="+role)
		output, err := child.CombinedOutput()
		exit, failed := errors.AsType[*exec.ExitError](err)
		killed := failed && exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGSYS
		switch {
		case strings.Contains(string(output), "--- SKIP"):
			t.Skipf("%s", output)
		case role != dir && !killed:
			t.Fatalf("the filter lets a %s pass: %v\n%s", role, err, output)
		case role == dir && err != nil:
			t.Errorf("the audit failed under the filter: %v\n%s", err, output)
		}
	}
}

// play does one forbidden thing, to prove the filter, or runs every command on a folder.
func play(t *testing.T, role string) {
	t.Helper()
	switch role {
	case "socket":
		_, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		t.Fatal(err)
	case "process":
		t.Fatal(unix.Exec(os.DevNull, nil, nil))
	}
	commands := [][]string{{"inventory", role}, {"lock", role, "--output", role + "/a.lock"}, {"diff", role, "../../examples/notes"}, {"rules"}}
	for _, format := range []string{"text", "json", "sarif", "markdown", "html"} {
		commands = append(commands, []string{"--example", role, "../../testdata/silent", "--together", "--format", format})
	}
	for _, args := range commands {
		if code := run(t.Context(), args, nil, io.Discard, t.Output()); code == exitNoVerdict {
			t.Errorf("%q gave no verdict", args)
		}
	}
}

func confine(t *testing.T) {
	t.Helper()
	const loadNumber, jumpIfEqual, give = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
	filter := []unix.SockFilter{{Code: loadNumber}}
	for _, call := range []uint32{unix.SYS_SOCKET, unix.SYS_SOCKETPAIR, unix.SYS_EXECVE, unix.SYS_EXECVEAT} {
		filter = append(filter, unix.SockFilter{Code: jumpIfEqual, K: call, Jf: 1}, unix.SockFilter{Code: give, K: unix.SECCOMP_RET_KILL_PROCESS})
	}
	filter = append(filter, unix.SockFilter{Code: give, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}

	runtime.LockOSThread()
	if err := errors.Join(unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}), unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)); err != nil {
		t.Skip("cannot prepare for a system-call filter:", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		t.Skip("no system-call filter:", errno)
	}
}
