package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"mcpaudit": main}) }

func TestTranscripts(t *testing.T) { runTranscripts(t, "testdata/script") }

func runTranscripts(t *testing.T, dir string) {
	t.Helper()
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"encode": encode,
			"exits":  exits,
			"expand": expand,
			"mode":   mode,
			"pack":   pack,
			"shows":  shows,
		},
		Setup: func(env *testscript.Env) error {
			// In two halves, so that no scanner takes this file for a leak.
			env.Setenv("TOKEN", "q3Zt8LmW1xRb6YpK"+"4NcV9sHf2JdA7uGe")
			return nil
		},
	})
}

// exits is "exits CODE PROGRAM ARG...", which requires that very exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, exited := errors.AsType[*exec.ExitError](err)
		if !exited {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// expand is "expand FILE...", which replaces the variables in the files.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
	}
}

// encode is "encode ENCODING FILE...", which saves the files again in windows-1252 or utf-16.
func encode(ts *testscript.TestScript, _ bool, args []string) {
	scheme := map[string]encoding.Encoding{"windows-1252": charmap.Windows1252, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}[args[0]]
	for _, file := range args[1:] {
		data, err := scheme.NewEncoder().String(ts.ReadFile(file))
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(data), 0o600))
	}
}

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("out of \x1b[2Jorder") }

func TestPanicIsNoVerdict(t *testing.T) {
	var stdout, stderr bytes.Buffer
	code := run(t.Context(), []string{"-"}, panickingReader{}, &stdout, &stderr)
	if got := stderr.String(); code != exitNoVerdict || stdout.Len() > 0 || !strings.Contains(got, "internal fault") || strings.Contains(got, "\x1b") {
		t.Errorf("exit %d, stdout %q, stderr %q", code, &stdout, got)
	}
}

func TestInterruptionKeepsTheOldReport(t *testing.T) {
	dir := t.TempDir()
	report := filepath.Join(dir, "report.txt")
	if err := os.WriteFile(report, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stderr bytes.Buffer
	code := run(ctx, []string{"--example", "--output", report}, nil, io.Discard, &stderr)
	content, _ := os.ReadFile(report)
	left, _ := os.ReadDir(dir)
	if code != exitNoVerdict || string(content) != "old" || len(left) != 1 || stderr.String() != "mcpaudit: interrupted\n" {
		t.Errorf("exit %d, report %q, folder %v, stderr %q", code, content, left, &stderr)
	}
}

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var quick, slow bytes.Buffer
		startProgress(&quick, time.Second).stop()
		line := startProgress(&slow, time.Second)
		line.set("reading \x07bell")
		time.Sleep(1500 * time.Millisecond)
		line.stop()
		if want := eraseLine + "reading <U+0007>bell (1 s)" + eraseLine; quick.Len() > 0 || slow.String() != want {
			t.Errorf("a quick audit shows %q, a slow one %q; want nothing and %q", &quick, &slow, want)
		}
	})
}

func TestAllowlistWords(t *testing.T) {
	for args, want := range map[string][]string{
		"--allowlist a b,c --strict x":       {"a", "b", "c"},
		"--allowlist a -- --allowlist b":     {"a"},
		"--allowlist=a x --allowlist b -":    {"a", "b"},
		"--allowlist {get,list}_*,garden::*": {"{get,list}_*", "garden::*"},
	} {
		a := &app{}
		if err := a.commands().ParseFlags(spreadAllowlist(strings.Fields(args))); err != nil {
			t.Fatal(err)
		}
		if options, err := a.auditOptions(); err != nil || !slices.Equal(options.Allowlist, want) {
			t.Errorf("%s: got %q, %v; want %q", args, options.Allowlist, err, want)
		}
	}
}
