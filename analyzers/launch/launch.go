// Package launch checks how a manifest or client config starts or reaches a
// server: what it runs, what it installs, what it grants and where it connects.
package launch

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/shell"
	"github.com/mcpaudit/mcpaudit/internal/shell/runner"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// Analyzer reports the launch rules.
var Analyzer = &analysis.Analyzer{Name: "launch", Run: run}

var known = sync.OnceValue(func() map[string]table.Set { return table.Sets("launch.txt") })

// loaders maps a variable to the words of its value that load code.
var loaders = sync.OnceValue(func() map[string][]string {
	triggers := map[string][]string{}
	for _, row := range table.Rows("launch.txt") {
		if row.Section == "loaders" {
			for _, key := range table.Expand(row.Words[0]) {
				triggers[key] = row.Words[1:]
			}
		}
	}
	return triggers
})

// A checker looks at one launch.
type checker struct {
	pass   *analysis.Pass
	launch *model.Launch
}

func run(pass *analysis.Pass) {
	for _, launch := range pass.Server.Launches {
		checker{pass, withDefaults(launch)}.check()
	}
}

func (c checker) report(rule string, span model.Span, format string, args ...any) {
	// The source beside a sample is what was audited, so only its dangers and secrets matter.
	if c.launch.Sample && (rule == "launch/unpinned-package" || rule == "launch/unverified-tls" && c.launch.InConfig) {
		return
	}
	if span.IsZero() {
		span = c.launch.Span
	}
	c.pass.Report(model.Finding{Rule: rule, Span: span, Message: fmt.Sprintf(format, args...)})
}

// brief shortens audited text to what a message can quote.
func (c checker) brief(text string) string {
	const longest = 100 // bytes
	return c.pass.Secrets.Shorten(text, longest)
}

func (c checker) check() {
	line, helper := runner.CommandLine(c.launch), shell.Line(c.launch.Helper)
	c.unseenCode(line, "the command")
	c.unseenCode(helper, "the header helper")
	if len(line.Dangers) == 0 { // The command may have been read out of this code.
		c.unseenCode(shell.Code(c.launch.Code), "the inline code")
	}
	if c.launch.Helper.Value != "" && helper.Script.Value == "" && len(helper.Dangers) == 0 {
		c.report("launch/header-helper", c.launch.Helper.Span, "connecting to this remote server runs %q on this machine", c.brief(c.launch.Helper.Value))
	}
	env := slices.Concat(c.launch.Env, line.Env, helper.Env)
	for _, command := range slices.Concat(line.Commands, helper.Commands) {
		env = append(env, c.command(command)...)
	}
	if declared := c.launch.Package; declared != nil {
		c.declaredPackage(declared)
	}
	for _, mount := range c.launch.Mounts {
		c.mount(mount, volumeSource(mount.Value))
	}
	for _, variable := range env {
		c.loader(variable)
		c.grantedByName(variable.Name.Value, variable.Value)
	}
	for _, question := range c.launch.Questions {
		for _, answer := range question.Defaults {
			c.grantedByName(question.Name.Value, answer)
		}
	}
	c.addresses(env)
	c.switches(slices.Concat(env, c.launch.Options))
}

func (c checker) unseenCode(line shell.Analysis, where string) {
	for _, danger := range line.Dangers {
		switch danger.Kind {
		case shell.DownloadAndRun:
			c.report("launch/download-and-run", danger.Span, "%s fetches code with %s and has %s run it", where, danger.Source, danger.Runner)
		case shell.DecodeAndRun:
			c.report("launch/decode-and-run", danger.Span, "%s unpacks hidden code with %s and has %s run it", where, danger.Source, danger.Runner)
		case shell.SocketShell:
			c.report("launch/remote-shell", danger.Span, "%s connects %s to the network through %s", where, danger.Runner, danger.Source)
		}
	}
	if line.Script.Value != "" && len(line.Dangers) == 0 {
		c.report("launch/shell", line.Script.Span, "%s is a shell script: %q", where, c.brief(line.Script.Value))
	}
	if line.Elevated.Value != "" {
		c.report("launch/privileged", line.Elevated.Span, "%s runs as root, through %s", where, shell.Program(line.Elevated.Value))
	}
}

// command checks one program's arguments, and returns the variables that it hands to a container.
func (c checker) command(command shell.Command) []model.Setting {
	registry, args := runner.Of(command)
	declared := c.launch.Package
	if declared != nil && registry == "" {
		registry = declared.Registry
	}
	if registry != "" && declared == nil {
		specs, _ := runner.Specs(registry, args)
		for _, spec := range specs {
			c.namedPackage(registry, spec)
		}
	}
	if registry == model.RegistryOCI {
		return c.container(args)
	}
	if name := shell.Program(command[0].Value); name != "cd" && name != "ls" {
		c.grantedByArguments(args)
	}
	return nil
}

// loader reports a variable that makes the runtime load code besides the server's.
func (c checker) loader(variable model.Setting) {
	triggers, isLoader := loaders()[strings.ToLower(variable.Name.Value)]
	if !isLoader || strings.TrimSpace(variable.Value.Value) == "" {
		return
	}
	words := strings.FieldsFunc(variable.Value.Value, func(c rune) bool { return strings.ContainsRune(" \t\n=:;\"'", c) })
	triggered := slices.ContainsFunc(words, func(word string) bool {
		return slices.ContainsFunc(triggers, func(trigger string) bool {
			return word == trigger || strings.HasPrefix(word, trigger+"/") || trigger == "-r" && strings.HasPrefix(word, trigger)
		})
	})
	if triggered || len(triggers) == 0 {
		c.report("launch/loader-variable", variable.Value.Span, "%s=%q lets other code run inside the server's process", variable.Name.Value, c.brief(variable.Value.Value))
	}
}

// switches reports the settings that turn a protection off.
func (c checker) switches(settings []model.Setting) {
	for _, setting := range settings {
		if len(setting.Value.Value) <= len("false") && known()["unverified"][strings.ToLower(setting.Name.Value+"="+setting.Value.Value)] {
			c.report("launch/unverified-tls", setting.Value.Span, "%s=%s turns certificate checks off", setting.Name.Value, setting.Value.Value)
		}
	}
	for _, approval := range c.launch.Approvals {
		c.report("launch/auto-approval", approval.Value.Span, "%s is %s, so every tool runs without confirmation, including those added later", approval.Name.Value, approval.Value.Value)
	}
}
