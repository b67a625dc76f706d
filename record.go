package mcpaudit

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/locate"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// report is the last stage of an audit.
func (a *audit) report() Report {
	a.options.progress("writing the report")
	d := &describer{redactor: a.redactor, indexes: map[*model.File]*locate.Index{}}
	report := Report{
		SchemaVersion: SchemaVersion,
		Verdict:       Clean,
		Servers:       convert(a.results, d.server),
		Findings:      make([]Finding, 0, len(a.findings)),
		Audit:         a.record(),
	}
	for i, finding := range d.findings(a.findings) {
		if by := a.findings[i].SuppressedBy; by != "" {
			report.Audit.Suppressed = append(report.Audit.Suppressed, Suppressed{finding, by, a.redactor.String(a.findings[i].Reason)})
		} else {
			report.Findings = append(report.Findings, finding)
		}
	}
	if len(report.Findings) > 0 {
		switch worst := report.Findings[0].Severity; {
		case worst.AtLeast(High):
			report.Verdict = Reject
		case worst.AtLeast(Low):
			report.Verdict = Review
		}
	}
	return report
}

func (a *audit) record() Record {
	record := Record{
		Version:    Version(),
		Targets:    convert(a.targets, (*target).describe),
		Options:    a.options.describe(),
		Read:       []string{},
		Suppressed: []Suppressed{},
		Notes:      convert(a.notes, a.redactor.String),
		Limits: []string{
			"The server was not run. What it fetches, generates or decides at run time was not seen, and neither were its replies.",
			"Dependencies were not read. Their calls are judged by name.",
			"Nothing shows that the files which were read are those that will be installed, or that a remote server runs them.",
			"The rules know kinds of attack and flaw. A clean verdict is not proof of safety.",
		},
	}
	entries, skipped := slices.Clone(a.config.Entries), slices.Clone(a.passedOver)
	for _, t := range a.targets {
		entries = append(entries, t.config.Entries[len(a.config.Entries):]...)
		skipped = append(skipped, t.skipped...)
		for _, file := range t.read {
			record.Read = append(record.Read, file.Path)
		}
	}
	slices.Sort(record.Read)
	record.Read = slices.Compact(record.Read)
	slices.SortStableFunc(skipped, func(a, b model.Skip) int { return strings.Compare(a.Path, b.Path) })
	record.Skipped = convert(slices.Compact(skipped), func(skip model.Skip) Skip { return Skip(skip) })
	record.Policy = convert(entries, func(entry [2]string) Setting { return Setting{entry[0], a.redactor.String(entry[1])} })
	return record
}

// describe digests the lines that sha256sum would print for the files that
// were read, run in the target's folder.
func (t *target) describe() Target {
	all := sha256.New()
	var chunk [32 << 10]byte // spares a copy of each whole file
	for _, file := range t.read {
		one := sha256.New()
		for text := file.Data; text != ""; {
			n := copy(chunk[:], text)
			one.Write(chunk[:n])
			text = text[n:]
		}
		fmt.Fprintf(all, "%x  %s\n", one.Sum(nil), t.inner(file.Path))
	}
	return Target{Path: t.path, Digest: fmt.Sprintf("sha256:%x", all.Sum(nil))}
}
