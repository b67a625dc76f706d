package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// mode is "mode FILE OCTAL", which requires that very mode, or "mode FILE link".
func mode(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Lstat(ts.MkAbs(args[0]))
	ts.Check(err)
	got := fmt.Sprintf("%o", info.Mode().Perm())
	if info.Mode()&os.ModeSymlink != 0 {
		got = "link"
	}
	if got != args[1] {
		ts.Fatalf("%s has the mode %s, want %s", args[0], got, args[1])
	}
}

func TestLockThatAnotherRunWroteMeanwhileStays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.lock")
	d := destination{path: path, isExtended: true}
	for _, other := range []string{"created", "and changed"} {
		if err := os.WriteFile(path, []byte(other), 0o600); err != nil {
			t.Fatal(err)
		}
		err := d.replace([]byte("ours"), func() bool { return false })
		if got, _ := os.ReadFile(path); err == nil || string(got) != other {
			t.Errorf("the file holds %q, with the error %v", got, err)
		}
		d.old, _ = os.Stat(path)
	}
}
