// Command mcpaudit audits MCP servers before they are connected. Run it with
// --help for its commands and flags.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/mcpaudit/mcpaudit/internal/render/escape"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// The exit codes.
const (
	exitClean     = 0
	exitReview    = 1
	exitReject    = 2
	exitNoVerdict = 3
)

func main() {
	// Go ends a fatal error with 2, which would read as a verdict. This makes it a signal.
	debug.SetTraceback("crash")
	tuneCollector()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole command, and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			complain(stderr, fmt.Errorf("internal fault: %v", cause))
			if os.Getenv("MCPAUDIT_DEBUG") != "" {
				stderr.Write(debug.Stack())
			}
			code = exitNoVerdict
		}
	}()
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.commands()
	root.SetArgs(spreadAllowlist(args))
	if err := root.ExecuteContext(ctx); err != nil {
		complain(stderr, err)
		return exitNoVerdict
	}
	return a.exitCode
}

// complain writes an error as one line, which may quote the target.
func complain(stderr io.Writer, err error) {
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(stderr, "mcpaudit:", escape.Prose(secret.Redact(err.Error())))
}
