// Package mcpaudit audits MCP servers before they are connected: it reads their
// definitions and source, and reports where they do something other than what
// they tell the model. It never starts a server, opens a socket or calls a model.
//
// A target is the path of a folder, a source file, an archive, a manifest, a
// client config or a saved tool list; "-" is [Options].Stdin. The functions
// write nothing, keep no state and may be called at the same time.
package mcpaudit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/load"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/target"
)

// ErrNothingToAudit is wrapped by the error for a target that was read and holds no MCP server.
var ErrNothingToAudit = load.ErrNothingToAudit

// Audit reads the targets and reports on their servers. An error means that
// there is no verdict; findings, however bad, are not errors.
func Audit(ctx context.Context, targets []string, options Options) (Report, error) {
	a, err := begin(ctx, targets, options)
	if err != nil {
		return Report{}, err
	}
	if err := a.analyze(ctx); err != nil {
		return Report{}, err
	}
	return a.report(), nil
}

// Diff reports what the target current says and does differently from old, and
// the findings that only current has. It takes no Options.Source, Lock or ThisMachine.
func Diff(ctx context.Context, old, current string, options Options) (Report, error) {
	if len(options.sources()) > 0 || options.Lock != "" || options.ThisMachine {
		return Report{}, errors.New("a diff takes no source folder, lock or machine")
	}
	before, err := begin(ctx, []string{old}, options)
	if err != nil {
		return Report{}, err
	}
	before.baseline, before.isOld = nil, true
	before.forgetLocks()
	if err := before.analyze(ctx); err != nil {
		return Report{}, err
	}
	after, err := begin(ctx, []string{current}, options)
	if err != nil {
		return Report{}, err
	}
	state := before.state()
	for i := range state {
		state[i].Archive = nil // The old side is no register: its servers pair whatever their packages are called.
	}
	after.approved, after.secrets, after.isNew = target.Lock{File: &lock.File{Servers: state}, Dir: "."}, after.secrets.With(before.secrets), true
	if err := after.analyze(ctx); err != nil {
		return Report{}, err
	}

	approvedAs := map[*lock.Server]*model.Server{}
	for i, server := range before.servers() {
		approvedAs[&after.approved.Servers[i]] = server
	}
	predecessors := map[*model.Server]*model.Server{}
	for _, result := range after.results {
		predecessors[result.Server] = approvedAs[result.Approved]
	}
	inherited := decide.Inherit(after.findings, before.findings, predecessors)
	if inherited > 0 {
		after.note("Left out: %s that the old version has too. Audit the new version alone to see all.", count(inherited, "finding"))
	}
	report := after.report()
	report.Audit.Targets = slices.Concat(before.describeTargets(), report.Audit.Targets)
	report.Audit.Read = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.filesRead(), report.Audit.Read))))
	return report, nil
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
