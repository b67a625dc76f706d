package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/rules"
)

func (a *app) rules(*cobra.Command, []string) error {
	if _, err := a.chooseFormat("text"); err != nil {
		return err
	}
	return a.emit(render.Rules)
}

func (a *app) explain(_ *cobra.Command, args []string) error {
	if _, err := a.chooseFormat("text"); err != nil {
		return err
	}
	rule, declared := rules.Lookup(args[0])
	if !declared {
		return config.UnknownRule(args[0])
	}
	return a.emit(func(w io.Writer, style render.Options) error { return render.Explain(w, rule, style) })
}
