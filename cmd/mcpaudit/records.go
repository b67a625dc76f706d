package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/render"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

func (a *app) inventory(cmd *cobra.Command, args []string) error {
	if err := a.claimOutput(cmd, anInventory, args); err != nil {
		return err
	}
	document, err := a.record(func(options mcpaudit.Options) (mcpaudit.Document, error) {
		return mcpaudit.Inventory(cmd.Context(), args[0], options)
	})
	if !document.Complete {
		a.exitCode = exitReview
	}
	return err
}

func (a *app) lock(cmd *cobra.Command, targets []string) (err error) {
	if a.options.Drop == nil {
		if targets, err = a.targets(targets); err != nil {
			return err
		}
	}
	a.output = cmp.Or(a.output, lock.DefaultName)
	if err := a.claimOutput(cmd, aLock, targets); err != nil {
		return err
	}
	if a.destination.holds == aLock {
		a.options.Lock = a.output
	} else if a.options.Drop != nil {
		return fmt.Errorf("--drop: there is no lock at %s; name its file with --output", a.output)
	}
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
	if err = a.spareRead(document.Read); err != nil {
		return document, err
	}
	err = a.emit(func(w io.Writer, _ render.Options) error {
		_, err := w.Write(document.JSON)
		return err
	})
	if err != nil {
		return document, err
	}
	printApprovals(a.stderr, document.Approvals)
	for _, note := range document.Notes {
		fmt.Fprintln(a.stderr, "note:", escape.Prose(note))
	}
	if a.writesFile() {
		fmt.Fprintln(a.stderr, "wrote", escape.Text(a.output))
	}
	return document, nil
}
