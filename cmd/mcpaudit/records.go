package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/escape"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/render"
)

func (a *app) inventory(cmd *cobra.Command, args []string) error {
	document, err := a.record(func(options mcpaudit.Options) (mcpaudit.Document, error) {
		return mcpaudit.Inventory(cmd.Context(), args[0], options)
	})
	if !document.Complete {
		a.exitCode = exitReview
	}
	return err
}

func (a *app) lock(cmd *cobra.Command, args []string) error {
	targets, err := a.targets(args)
	if err != nil {
		return err
	}
	a.output = cmp.Or(a.output, lock.DefaultName)
	_, err = a.record(func(options mcpaudit.Options) (mcpaudit.Document, error) {
		return mcpaudit.Lock(cmd.Context(), targets, options)
	})
	return err
}

// record writes a document, and its notes to standard error.
func (a *app) record(produce func(mcpaudit.Options) (mcpaudit.Document, error)) (document mcpaudit.Document, err error) {
	if _, err = a.chooseFormat("json"); err != nil {
		return document, err
	}
	if document, err = observed(a, produce); err != nil {
		return document, err
	}
	err = a.emit(func(w io.Writer, _ render.Options) error {
		_, err := w.Write(document.JSON)
		return err
	})
	if err != nil {
		return document, err
	}
	for _, note := range document.Notes {
		fmt.Fprintln(a.stderr, "note:", escape.Prose(note))
	}
	if a.writesFile() {
		fmt.Fprintln(a.stderr, "wrote", escape.Text(a.output))
	}
	return document, nil
}
