package main

import (
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/rules"
)

// completionCommand takes the place of cobra's own, which answers an unknown shell with its help and exit code 0.
func (a *app) completionCommand() *cobra.Command {
	scripts := map[string]func(*cobra.Command, io.Writer) error{
		"bash":       func(root *cobra.Command, w io.Writer) error { return root.GenBashCompletionV2(w, true) },
		"fish":       func(root *cobra.Command, w io.Writer) error { return root.GenFishCompletion(w, true) },
		"powershell": (*cobra.Command).GenPowerShellCompletionWithDesc,
		"zsh":        (*cobra.Command).GenZshCompletion,
	}
	shells := slices.Sorted(maps.Keys(scripts))
	return &cobra.Command{
		Use:       "completion SHELL",
		Short:     "Print the completion script for bash, zsh, fish or powershell",
		Example:   "  source <(mcpaudit completion bash)",
		Args:      exactly("SHELL"),
		ValidArgs: shells,
		RunE: func(cmd *cobra.Command, args []string) error {
			script, known := scripts[args[0]]
			if !known {
				return config.Unknown("shell", args[0], shells)
			}
			if err := a.claimOutput(cmd, aReport, nil); err != nil {
				return err
			}
			return a.emit(func(w io.Writer, _ render.Options) error { return script(cmd.Root(), w) })
		},
	}
}

// addCompletions offers rule ids and the words that flags take. Whatever else is typed is a path.
func addCompletions(root, explain *cobra.Command) {
	root.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	explain.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		for _, rule := range rules.All() {
			if len(args) == 0 {
				ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Summary))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
	for _, cmd := range append(root.Commands(), root) {
		for flag, words := range map[string][]string{"format": reportFormats, "fail-on": {"low", "medium", "high", "critical"}} {
			// It fails for a command without the flag, and for one that shares it with an earlier one.
			_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
		}
	}
}
