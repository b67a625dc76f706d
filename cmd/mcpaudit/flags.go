package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/config"
)

// flags holds the values of all flags. Those that the Go API takes as they are go straight into options.
type flags struct {
	options mcpaudit.Options

	format, output, failOn       string
	allowlist                    []string
	strict, noStrict             bool
	version                      bool
	outputJSON, noColor, verbose bool
}

func (f *flags) addOutputFlags(set *pflag.FlagSet) {
	set.StringVar(&f.format, "format", "", "write a report as `FORMAT`: text (default), json, sarif, markdown, html, baseline, github or cyclonedx")
	set.StringVarP(&f.output, "output", "o", "", "write to `FILE`, and a summary to standard error")
	set.BoolVar(&f.noColor, "no-color", false, "use no colour, as with NO_COLOR")
}

// addReadingFlags adds the flags that decide which files are read.
func (f *flags) addReadingFlags(set *pflag.FlagSet) {
	f.addSourceFlag(set)
	f.addConfigFlags(set)
}

func (f *flags) addSourceFlag(set *pflag.FlagSet) {
	set.StringArrayVar(&f.options.Sources, "source", nil, "the `DIR` with the source of a definition, where it does not lie beside it; may be repeated")
}

func (f *flags) addMachineFlag(set *pflag.FlagSet) {
	set.BoolVar(&f.options.ThisMachine, "this-machine", false, "take the configs of your MCP clients, with the packages in your npx and uv caches")
}

func (f *flags) addDayFlag(set *pflag.FlagSet) {
	set.StringVar(&f.options.Today, "today", "", "judge the expiry of approvals and ignores by `DAY`, such as 2030-01-31")
}

func (f *flags) addLockFlags(set *pflag.FlagSet) {
	f.addReadingFlags(set)
	f.addMachineFlag(set)
	f.addDayFlag(set)
	set.StringArrayVar(&f.options.Drop, "drop", nil, "take the server `NAME` out of the lock; needs no target, and may be repeated")
	set.StringVar(&f.options.Expires, "expires", "", "the last `DAY` of the approval, such as 2030-01-31, or never")
	set.Func("note", "keep `TEXT` with the approval, such as who gave it and why", func(text string) error {
		f.options.Note = &text
		return nil
	})
}

// addConfigFlags adds the flags of every command that reads a target.
func (f *flags) addConfigFlags(set *pflag.FlagSet) {
	set.StringArrayVar(&f.options.Installed, "installed", nil, "also look for packages in `DIR`: a node_modules, a virtual environment or a cache; may be repeated")
	set.StringArrayVar(&f.options.Configs, "config", nil, "obey the policy in `FILE`; may be repeated")
	set.BoolVar(&f.options.TrustTarget, "trust-target", false, "also obey the target's own .mcpaudit.yml, mcpaudit.lock and ignore comments")
}

// addGateFlags adds the flags of every command that gives a verdict.
func (f *flags) addGateFlags(set *pflag.FlagSet) {
	f.addConfigFlags(set)
	set.StringVar(&f.failOn, "fail-on", "", "exit 0 unless a finding reaches `LEVEL`: low (default), medium, high or critical")
	set.BoolVar(&f.options.RequireSource, "require-source", false, "reject a server whose source was not audited")
	set.BoolVar(&f.options.Dependencies, "dependencies", false, "also sweep the installed dependencies for theft and implants")
	set.StringVar(&f.options.Advisories, "advisories", "", "hold each package against the OSV records at `PATH`, a folder or a ZIP")
	set.StringVar(&f.options.Model, "model", "", "also have the encoder in `DIR` read the descriptions")
	set.BoolVar(&f.options.Together, "together", false, "the servers will be connected to one agent")
	set.StringArrayVar(&f.allowlist, "allowlist", nil, "deny every tool but `NAME...`: names, globs or server::tool")
	set.BoolVar(&f.strict, "strict", false, "a tool off the allowlist is high (default)")
	set.BoolVar(&f.noStrict, "no-strict", false, "a tool off the allowlist is medium")
	set.StringVar(&f.options.Baseline, "baseline", "", "set aside the findings of an earlier JSON `REPORT`")
	f.addDayFlag(set)
	set.BoolVar(&f.outputJSON, "output-json", false, "print the JSON shape of MCP Core Defense's mcp_audit.py")
	set.BoolVarP(&f.verbose, "verbose", "v", false, "also show info findings and what was skipped")
}

func (f *flags) addScanFlags(set *pflag.FlagSet) {
	f.addSourceFlag(set)
	f.addGateFlags(set)
	f.addMachineFlag(set)
	set.StringVar(&f.options.Lock, "lock", "", "report what differs from the lock in `FILE`")
	set.BoolVar(&f.options.IfPresent, "if-present", false, "skip unrelated files, and exit 0 with nothing to audit")
	set.BoolVar(&f.options.Example, "example", false, "audit a bundled server with deliberate flaws")
}

// auditOptions returns the options of the Go API.
func (f *flags) auditOptions() (mcpaudit.Options, error) {
	options := f.options
	if f.strict && f.noStrict {
		return options, errors.New("--strict and --no-strict contradict each other")
	}
	if f.strict || f.noStrict {
		options.Strict = &f.strict
	}
	for _, names := range f.allowlist {
		options.Allowlist = append(options.Allowlist, splitNames(names)...)
	}
	if f.allowlist != nil && options.Allowlist == nil {
		return options, errors.New("--allowlist needs at least one name")
	}
	return options, nil
}

// splitNames splits at commas, except in the braces of a glob.
func splitNames(list string) []string {
	depth := 0
	return strings.FieldsFunc(list, func(r rune) bool {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
		}
		return depth <= 0 && (r == ',' || r == ' ')
	})
}

// spreadAllowlist repeats --allowlist for each word up to the next flag, since
// pflag gives a flag only one. A bare one gets an empty value, not the next flag.
func spreadAllowlist(args []string) []string {
	const flag = "--allowlist"
	spread := make([]string, 0, len(args))
	inList := false
	for i, arg := range args {
		switch {
		case arg == "--":
			return append(spread, args[i:]...)
		case arg == flag:
			inList, arg = true, flag+"="
		case strings.HasPrefix(arg, "-"):
			inList = false
		case inList:
			arg = flag + "=" + arg
		}
		spread = append(spread, arg)
	}
	return spread
}

// chooseFormat returns --format if it is among those that the command has, of which the first is the default.
func (f *flags) chooseFormat(formats ...string) (string, error) {
	if f.format == "" {
		return formats[0], nil
	}
	if !slices.Contains(formats, f.format) {
		return "", config.Unknown("format", f.format, formats)
	}
	return f.format, nil
}

func flagError(cmd *cobra.Command, err error) error {
	if name, unknown := strings.CutPrefix(err.Error(), "unknown flag: "); unknown {
		var known []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
		err = config.Unknown("flag", name, known)
	}
	return fmt.Errorf("%w (see \"%s --help\")", err, cmd.CommandPath())
}
