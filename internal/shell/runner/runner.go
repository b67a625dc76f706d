// Package runner works out which packages a launch has npx, uvx, docker or
// their like fetch and start.
package runner

import (
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/shell"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var known = sync.OnceValue(func() map[string]table.Set { return table.Sets("launch.txt") })

// registries maps the words of a runner, joined by "+", to its registry.
var registries = sync.OnceValue(func() map[string]string {
	byCommand := map[string]string{}
	for _, row := range table.Rows("launch.txt") {
		for _, command := range row.Words[1:] {
			if row.Section == "runners" {
				for _, spelled := range table.Expand(command) {
					byCommand[spelled] = row.Words[0]
				}
			}
		}
	}
	return byCommand
})

// CommandLine analyzes what a launch runs.
func CommandLine(launch *model.Launch) shell.Analysis {
	command := launch.Command
	switch {
	case command.Value == "" && launch.Package == nil:
		return shell.Analysis{}
	case command.Value == "":
		// The client picks the runner for the package's registry.
		command = model.Text{Value: "runner", Span: launch.Span}
	case isLine(command.Value):
		var line model.TextBuilder
		line.AddText(command)
		for _, argument := range launch.Args {
			line.Add(" ", model.Span{File: argument.Span.File, Start: argument.Span.Start, End: argument.Span.Start})
			line.AddText(argument)
		}
		return shell.Line(line.Text(command.Span))
	}
	return shell.Argv(append([]model.Text{command}, launch.Args...))
}

// isLine tells a whole command line, which some clients accept, from a path with spaces in it.
func isLine(command string) bool {
	first, _, spaced := strings.Cut(strings.TrimSpace(command), " ")
	return strings.ContainsAny(command, "|;`") || strings.Contains(command, "$(") || strings.Contains(command, "&&") ||
		spaced && (!strings.ContainsAny(first, `/\`) || strings.Contains(command, " -"))
}

// Of returns the registry that a command fetches from, if any, and the arguments after the runner's own words.
func Of(command shell.Command) (registry string, args []model.Text) {
	const longestRunner = 3 // words
	spelled := shell.Program(command[0].Value)
	for n := 1; n <= min(len(command), longestRunner); n++ {
		if n > 1 {
			spelled += "+" + command[n-1].Value
		}
		if registry := registries()[spelled]; registry != "" {
			return registry, command[n:]
		}
	}
	return "", command[1:]
}

// Specs returns the words by which a runner's arguments name packages. Where options
// name them, the program is what is then run, which need not be one of theirs.
func Specs(registry string, args []model.Text) (specs []model.Text, program string) {
	if registry == model.RegistryOCI {
		for len(args) > 0 {
			option, _, width := ContainerOption(args)
			if option == "" {
				return args[:1], ""
			}
			args = args[width:]
		}
		return nil, ""
	}
	if registry == model.EcosystemGo {
		// Without a version it is a part of the module that the command is run in.
		if i := GoOperand(args); i < len(args) && strings.Contains(args[i].Value, "@") {
			return args[i : i+1], ""
		}
		return nil, ""
	}
	for i := 0; i < len(args); i++ {
		option, _, attached := strings.Cut(args[i].Value, "=")
		namesPackage := known()["package-options"][option] || option == "-p" && registry == model.RegistryNPM
		switch {
		case known()["offline-options"][option], registry == model.RegistryNPM && (option == "-c" || option == "--call"):
			return specs, option
		case namesPackage && attached:
			specs = append(specs, Part(args[i], len(option)+1, len(args[i].Value)))
		case namesPackage && i+1 < len(args):
			i++
			specs = append(specs, args[i])
		case (known()["runner-options"][option] || option == "-p") && !attached:
			i++
		case strings.HasPrefix(option, "-"):
		case specs != nil || known()["local-tools"][option]:
			return specs, option
		default:
			return args[i : i+1], ""
		}
	}
	return specs, ""
}

// GoOperand returns where the arguments of "go run" name a package, or their number or more if they name none.
func GoOperand(args []model.Text) (i int) {
	for ; i < len(args) && strings.HasPrefix(args[i].Value, "-"); i++ {
		if known()["go-options"][strings.ToLower(strings.TrimLeft(args[i].Value, "-"))] {
			i++
		}
	}
	return i
}

// Part is Text.Slice with a Span that covers only the part.
func Part(text model.Text, start, end int) model.Text {
	sliced := text.Slice(start, end)
	sliced.Span = text.SpanOf(start, end)
	return sliced
}

// ContainerOption returns the option that args begin with, its value, and how many words the two take.
func ContainerOption(args []model.Text) (option string, value model.Text, width int) {
	first := args[0]
	if !strings.HasPrefix(first.Value, "-") || first.Value == "-" {
		return "", model.Text{}, 1
	}
	option, attachedAt := first.Value, strings.IndexAny(first.Value, "= ")
	if !strings.HasPrefix(option, "--") {
		// Short switches may be run together, and the first letter that is none takes the rest as its value.
		letter := 1 + len(option[1:]) - len(strings.TrimLeft(option[1:], "itdPq"))
		if letter == len(option) {
			return option, model.Text{}, 1
		}
		option, attachedAt = "-"+option[letter:letter+1], -1
		if rest := strings.TrimLeft(first.Value[letter+1:], "= "); rest != "" {
			attachedAt = len(first.Value) - len(rest) - 1
		}
	} else if attachedAt >= 0 {
		option = option[:attachedAt]
	}
	switch {
	case attachedAt >= 0:
		return option, Part(first, attachedAt+1, len(first.Value)), 1
	case known()["container-switches"][option] || len(args) == 1 || strings.HasPrefix(args[1].Value, "-"):
		return option, model.Text{}, 1
	}
	return option, args[1], 2
}
