package mcpaudit

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/config"
	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/load/osv"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/shell/runner"
	"github.com/mcpaudit/mcpaudit/internal/target"
)

// readBaseline returns the baseline that the reviewer's policy at a path names, which lies relative to it.
func readBaseline(policy config.Config, path string) (*model.File, error) {
	if policy.Baseline == "" {
		return nil, nil
	}
	name := filepath.FromSlash(policy.Baseline)
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(path), name)
	}
	file, err := readOption(name, func(file *model.File) (*model.File, error) { return file, nil })
	if err != nil {
		return nil, fmt.Errorf("the baseline of %s: %w", policy.File.Path, err)
	}
	return file, nil
}

// applyBaselines lets each policy's baseline set aside what an ignore in that policy could.
func (a *audit) applyBaselines(findings []decide.Finding, owners map[*model.Server]*target.Target) error {
	decide.Baseline(findings, a.baseline, a.servers(), a.secrets)
	for _, layer := range a.layers() {
		if layer.BaselineFile == nil || a.isOld {
			continue
		}
		known, err := decide.ParseBaseline(layer.BaselineFile)
		if err != nil {
			return err
		}
		var places []int
		for i := range findings {
			finding := &findings[i]
			governing := owners[finding.Server].Governing(finding.Path(), finding.Servers()...)
			if !finding.Outranks(layer.Policy.Rank) && slices.ContainsFunc(governing, func(other config.Layer) bool { return other.File == layer.File }) {
				places = append(places, i)
			}
		}
		governed := convert(places, func(i int) decide.Finding { return findings[i] })
		decide.Baseline(governed, known, a.servers(), a.secrets)
		for n, i := range places {
			findings[i] = governed[n]
		}
	}
	return nil
}

// layers returns the reviewer's policies, and then each target's own.
func (a *audit) layers() config.Stack {
	all := slices.Clone(a.policies)
	for _, t := range a.targets {
		if t.Folder == nil {
			all = append(all, t.Policies[len(a.policies):]...)
		}
	}
	return all
}

// failOn returns the strictest threshold that the policies give a named target, or "".
func (a *audit) failOn() Severity {
	strictest, given := model.Critical, false
	for _, t := range a.targets {
		if t.IsInstalled() {
			continue
		}
		level, named := t.Policies.FailOn()
		strictest, given = min(strictest, level), given || named
	}
	if !given {
		return ""
	}
	return Severity(strictest.String())
}

// consultAdvisories gives each server those on its package.
func (a *audit) consultAdvisories(ctx context.Context) error {
	if a.options.Advisories == "" {
		return nil
	}
	a.options.progress("reading the advisories")
	var all []model.Release
	for _, server := range a.servers() {
		all = append(all, releasesOf(server)...)
	}
	database, err := osv.Read(ctx, a.options.Advisories, all)
	if err != nil {
		return fmt.Errorf("--advisories %w", err)
	}
	unknown := 0
	for _, server := range a.servers() {
		releases := releasesOf(server)
		if len(releases) == 0 {
			unknown++
		}
		for _, release := range releases {
			server.Advisories = append(server.Advisories, database.Affecting(release)...)
		}
	}
	if unknown > 0 {
		a.note("Not held against the advisories, for want of a package: %s.", count(unknown, "server"))
	}
	return nil
}

// releasesOf returns a server's own package, and the others that its launches fetch.
func releasesOf(server *model.Server) []model.Release {
	var releases []model.Release
	for _, own := range []*model.Release{server.Package, server.Core} {
		if own != nil {
			releases = append(releases, *own)
		}
	}
	requests, _ := runner.Requests(server.Launches)
	for _, request := range requests {
		if !slices.ContainsFunc(releases, request.Is) {
			releases = append(releases, request.Release)
		}
	}
	return releases
}
