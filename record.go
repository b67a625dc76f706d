package mcpaudit

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/render/locate"
	"github.com/mcpaudit/mcpaudit/internal/target"
)

// report is the last stage of an audit.
func (a *audit) report() Report {
	a.options.progress("writing the report")
	a.findings = decide.Group(a.findings)
	d := &describer{secrets: a.secrets, indexes: map[*model.File]*locate.Index{}, places: map[*model.Server]int{}}
	for i, result := range a.results {
		d.places[result.Server] = i
	}
	report := Report{
		SchemaVersion: SchemaVersion,
		Verdict:       Clean,
		Servers:       convert(a.results, d.server),
		Findings:      make([]Finding, 0, len(a.findings)),
		Audit:         a.record(d),
	}
	for i, finding := range d.findings(a.findings) {
		if by := a.findings[i].SuppressedBy; by != "" {
			report.Audit.Suppressed = append(report.Audit.Suppressed, Suppressed{finding, by, a.secrets.Redact(a.findings[i].Reason)})
		} else {
			report.Findings = append(report.Findings, finding)
		}
	}
	if i := slices.IndexFunc(a.findings, func(f decide.Finding) bool { return f.SuppressedBy == "" }); i >= 0 {
		report.Verdict = verdictOf(a.findings[i].Severity)
	}
	found := a.findingsByServer()
	for i, result := range a.results {
		server, described := result.Server, &report.Servers[i]
		standing := slices.DeleteFunc(slices.Clone(found[server]), func(f *decide.Finding) bool { return f.SuppressedBy != "" })
		if described.Verdict = Clean; len(standing) > 0 {
			described.Verdict = verdictOf(standing[0].Severity)
		}
		if described.Verdict != Reject && isUnaudited(server) {
			described.Verdict = Unaudited
		}
		if described.Profile = d.profile(server, standing); result.Locked {
			described.Changes = a.changes(server, result.Approved, found[server])
		}
	}
	return report
}

func verdictOf(worst model.Severity) Verdict {
	switch {
	case worst >= model.High:
		return Reject
	case worst >= model.Low:
		return Review
	}
	return Clean
}

func (a *audit) record(d *describer) Record {
	record := Record{
		Version:          Version(),
		Targets:          a.describeTargets(),
		Options:          a.options.describe(),
		Policy:           []Setting{},
		Taught:           []TaughtRow{},
		UnknownLibraries: d.unknownLibraries(a.servers()),
		Model:            a.describeModel(),
		FailOn:           a.failOn(),
		Read:             []string{},
		Suppressed:       []Suppressed{},
		Notes:            convert(a.notes, a.secrets.Redact),
		Limits: []string{
			"The server was not run. What it fetches, generates or decides at run time was not seen, and neither were its replies.",
			"Dependencies were not read, unless a server lists them. Their calls are judged by name.",
			"Nothing shows that the files which were read are those that will be installed, or that a remote server runs them.",
			"The rules know kinds of attack and flaw. A clean verdict is not proof of safety.",
		},
	}
	if a.options.Dependencies {
		record.Limits[1] = "Dependencies were only swept for theft and implants. Their calls are judged by name."
	}
	if a.options.Baseline != "" {
		record.Baselines = []string{a.options.Baseline}
	}
	skipped := slices.Clone(a.passedOver)
	for _, t := range a.targets {
		skipped = append(skipped, t.Skipped...)
		for _, file := range t.Read {
			record.Read = append(record.Read, file.Path)
		}
	}
	slices.Sort(record.Read)
	record.Read = slices.Compact(record.Read)
	slices.SortStableFunc(skipped, func(a, b model.Skip) int { return strings.Compare(a.Path, b.Path) })
	record.Skipped = convert(slices.Compact(skipped), func(skip model.Skip) Skip { return Skip(skip) })
	for _, layer := range a.layers() {
		if layer.BaselineFile != nil {
			record.Baselines = append(record.Baselines, layer.BaselineFile.Path)
		}
		record.Taught = append(record.Taught, d.taughtRows(layer.Libraries)...)
		for _, entry := range layer.Entries {
			record.Policy = append(record.Policy, Setting{entry[0], a.secrets.Redact(entry[1])})
		}
	}
	return record
}

// describeTargets leaves out a folder of packages of which nothing else was read.
func (a *audit) describeTargets() []Target {
	listed := slices.DeleteFunc(slices.Clone(a.targets), func(t *target.Target) bool { return len(t.Read)+len(t.Servers) == 0 && len(a.packedIn(t)) > 0 })
	return convert(listed, func(t *target.Target) Target { return Target{Path: t.Path, Digest: t.Digest()} })
}
