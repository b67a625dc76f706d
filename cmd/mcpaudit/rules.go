package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/rules"
)

func (a *app) rules(cmd *cobra.Command, _ []string) error {
	format, err := a.chooseFormat("text", "json")
	if err != nil {
		return err
	}
	if err := a.claimOutput(cmd, aReport, nil); err != nil {
		return err
	}
	if format == "json" {
		return a.emit(render.RulesJSON)
	}
	return a.emit(render.Rules)
}

func (a *app) explain(cmd *cobra.Command, args []string) error {
	if _, err := a.chooseFormat("text"); err != nil {
		return err
	}
	rule, declared := rules.Lookup(args[0])
	if !declared {
		return config.UnknownRule(args[0])
	}
	if err := a.claimOutput(cmd, aReport, nil); err != nil {
		return err
	}
	return a.emit(func(w io.Writer, style render.Options) error { return render.Explain(w, rule, style) })
}
