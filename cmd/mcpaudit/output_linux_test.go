package main

import (
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func TestNoSignalIsLostDuringAWrite(t *testing.T) {
	// A signal to the calling thread is handled before the call returns.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for _, request := range []syscall.Signal{0, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		want := request != 0 && !signal.Ignored(request)
		got := holdSignals(func(func() bool) {
			if err := syscall.Tgkill(os.Getpid(), syscall.Gettid(), request); err != nil {
				t.Error(err)
			}
		})
		if got != want {
			t.Errorf("%v: reported is %t, want %t", request, got, want)
		}
	}
}

func TestAnInterruptedWriteLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	err := destination{path: filepath.Join(dir, "a.lock")}.replace([]byte("ours"), func() bool { return true })
	if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
		t.Errorf("the folder holds %v, with the error %v", left, err)
	}
}

func TestAFullDiskGivesNoVerdict(t *testing.T) {
	var stderr strings.Builder
	code := run(t.Context(), []string{"--example", "--output", "/dev/full"}, nil, io.Discard, &stderr)
	if want := "mcpaudit: cannot write /dev/full: no space left on device\n"; code != exitNoVerdict || stderr.String() != want {
		t.Errorf("exit %d with %q, want %q", code, &stderr, want)
	}
}
