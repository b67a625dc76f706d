package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpaudit/mcpaudit"
)

const rootHelp = `mcpaudit checks that an MCP server does what it tells the model, and nothing else.
It reads definitions and source. It never starts the server or opens a socket.

A TARGET is a folder, a source file, an archive or a folder of them, a server.json
or other manifest, a client config or a saved tools/list reply. "-" or a pipe is
standard input.

Exit codes:
  0  clean
  1  review: a low or medium finding
  2  reject: a high or critical finding
  3  no verdict: wrong usage, an unreadable target or nothing to audit`

const rootExamples = `  mcpaudit --example                      audit a bundled server with three flaws
  mcpaudit path/to/server                 audit its source and manifests
  mcpaudit server.json --source src       join a manifest to its source
  mcpaudit .mcp.json --installed DIR      audit each entry of a config with its package
  mcpaudit --this-machine                 the same for all your clients
  mcpaudit --format sarif --output a.sarif .
  mcpaudit tools.json --allowlist 'list_*' show_plot
  mcpaudit lock . && mcpaudit --lock mcpaudit.lock .
  mcpaudit diff server-1.0.0.tgz server-1.1.0.tgz`

// An app is one run of the command.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	flags
	destination destination
	exitCode    int
}

func (a *app) commands() *cobra.Command {
	root := &cobra.Command{
		Use:               "mcpaudit [flags] TARGET...",
		Long:              rootHelp,
		Example:           rootExamples,
		Args:              cobra.ArbitraryArgs,
		RunE:              a.scan,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	scan := &cobra.Command{
		Use:   "scan [flags] TARGET...",
		Short: "Audit the targets (the default command)",
		RunE:  a.scan,
	}
	inventory := &cobra.Command{
		Use:     "inventory [flags] TARGET",
		Short:   "Print the server's tools/list result, worked out from source",
		Long:    "Print the server's tools/list result as JSON, worked out from source.\nWords that only a running server knows are shown as {…}. The exit code is 1\nwhere more tools may exist than are listed.",
		Example: "  mcpaudit inventory path/to/server > tools.json",
		Args:    exactly("TARGET"),
		RunE:    a.inventory,
	}
	lock := &cobra.Command{
		Use:     "lock [flags] TARGET...",
		Short:   "Record the approved definitions and effects in mcpaudit.lock",
		Long:    "Record each tool's definition and effects, and the launch settings, in\nmcpaudit.lock or at --output. It approves whatever is there, so audit first.\nThe other servers in that lock keep their approval.",
		Example: "  mcpaudit lock .\n  mcpaudit --lock mcpaudit.lock .\n  mcpaudit lock --note 'ticket 41' --expires 2030-01-31 garden-1.0.0.tgz\n  mcpaudit lock --drop garden",
		RunE:    a.lock,
	}
	diff := &cobra.Command{
		Use:     "diff [flags] OLD NEW",
		Short:   "Report what a new version says and does differently",
		Long:    "Report what NEW says and does differently from OLD, and the findings that\nonly NEW has. Each may be any kind of target.",
		Example: "  mcpaudit diff server-1.0.0.tgz server-1.1.0.tgz",
		Args:    exactly("OLD", "NEW"),
		RunE:    a.diff,
	}
	rules := &cobra.Command{Use: "rules", Short: "List the rules, as text or with --format json", Args: exactly(), RunE: a.rules}
	explain := &cobra.Command{
		Use:     "explain RULE",
		Short:   "Explain a rule, with its fix and examples",
		Example: "  mcpaudit explain drift/new-behavior",
		Args:    exactly("RULE"),
		RunE:    a.explain,
	}

	a.addOutputFlags(root.PersistentFlags())
	a.addScanFlags(root.Flags())
	a.addScanFlags(scan.Flags())
	a.addReadingFlags(inventory.Flags())
	a.addLockFlags(lock.Flags())
	a.addGateFlags(diff.Flags())
	root.Flags().BoolVar(&a.version, "version", false, "print the version")
	root.AddCommand(scan, inventory, lock, diff, rules, explain, a.completionCommand())
	addCompletions(root, explain)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(flagError)
	return root
}

// exactly requires one argument for each name.
func exactly(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == len(names) {
			return nil
		}
		return fmt.Errorf("usage: %s", strings.Join(append([]string{cmd.CommandPath()}, names...), " "))
	}
}

func (a *app) scan(cmd *cobra.Command, targets []string) error {
	if a.version {
		_, err := fmt.Fprintln(a.stdout, "mcpaudit", mcpaudit.Version())
		return err
	}
	targets, err := a.targets(targets)
	if err != nil {
		return err
	}
	if err := a.claimOutput(cmd, aReport, targets); err != nil {
		return err
	}
	return a.gate(func(options mcpaudit.Options) (mcpaudit.Report, error) {
		return mcpaudit.Audit(cmd.Context(), targets, options)
	})
}

func (a *app) diff(cmd *cobra.Command, args []string) error {
	if err := a.claimOutput(cmd, aReport, args); err != nil {
		return err
	}
	return a.gate(func(options mcpaudit.Options) (mcpaudit.Report, error) {
		return mcpaudit.Diff(cmd.Context(), args[0], args[1], options)
	})
}

// targets fills in the target that the command line implies.
func (a *app) targets(named []string) ([]string, error) {
	switch {
	case len(named) > 0 || a.options.Example || a.options.ThisMachine:
		return named, nil
	case a.hasPipedInput():
		return []string{"-"}, nil
	case a.allowlist != nil:
		return nil, errors.New("no target: --allowlist takes all the words after it, so name the target first or after \"--\"")
	}
	return nil, errors.New("no target: name a file or folder, or try \"mcpaudit --example\" or \"mcpaudit --help\"")
}

// hasPipedInput reports whether a pipe or a file on standard input has content.
// Many CI runners hand every step an empty pipe.
func (a *app) hasPipedInput() bool {
	if a.stdin == nil {
		return false
	}
	if file, isFile := a.stdin.(*os.File); isFile {
		if info, err := file.Stat(); err != nil || info.Mode()&fs.ModeCharDevice != 0 {
			return false
		}
	}
	buffered := bufio.NewReader(a.stdin)
	a.stdin = buffered
	_, err := buffered.Peek(1)
	return err == nil
}
