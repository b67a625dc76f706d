package mcpaudit

import (
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
)

// An Approval is what [Lock] did about one server.
type Approval struct {
	// Server is its name as [Options].Drop takes it: "name#2" is the second of that name.
	Server string
	// Status is "new", "renewed" or "unchanged" for a server of the targets, and
	// "kept" or "dropped" for one that only the earlier lock has.
	Status string
	Tools  []string
	// Findings are those of the state that was approved, worst first. A server
	// that was kept or dropped was not audited, and has none.
	Findings []Finding
}

// forgetLocks makes the audit judge the servers as they are, not by how they have changed.
func (a *audit) forgetLocks() {
	a.approved = nil
	for _, t := range a.targets {
		t.approved = nil
	}
}

// approvals describes changes, of which the first are those of the audit's servers.
func (a *audit) approvals(changes []lock.Change) []Approval {
	found := map[*model.Server][]Finding{}
	reported := a.report().Findings
	for i := range a.findings {
		if finding := &a.findings[i]; finding.SuppressedBy == "" {
			found[finding.Server], reported = append(found[finding.Server], reported[0]), reported[1:]
		}
	}
	approvals := convert(changes, func(change lock.Change) Approval {
		return Approval{Server: change.Name, Status: string(change.Status), Tools: change.Tools}
	})
	for i, server := range a.servers() {
		approvals[i].Findings = found[server]
	}
	return approvals
}

// filesRead lists the files of the targets that were read, as reports spell them.
func (a *audit) filesRead() []string {
	var paths []string
	for _, t := range a.targets {
		paths = append(paths, convert(t.read, func(file *model.File) string { return file.Path })...)
	}
	return paths
}
