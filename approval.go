package mcpaudit

import (
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/target"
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
	a.approved = target.Lock{}
	for _, t := range a.targets {
		t.Locks = nil
	}
}

// approvedStates has a key for each server that is held to a lock: the
// reviewer's, or else the nearest of its target's own.
func (a *audit) approvedStates() map[*model.Server]*lock.Server {
	states := map[*model.Server]*lock.Server{}
	if a.approved.File != nil && len(a.targets) > 0 {
		var servers []*model.Server
		home, whole := a.targets[0], false
		for _, t := range a.targets {
			servers = slices.Concat(servers, t.Servers, t.Bystanders)
			if source := a.approved.Source; !whole && source != nil && t.IsWhole() && t.Holds(source.Path) {
				home, whole = t, true
			}
		}
		a.hold(states, servers, a.approved, home, whole)
		return states
	}
	for _, t := range a.targets {
		for _, own := range t.Locks {
			servers := slices.DeleteFunc(slices.Concat(t.Servers, t.Bystanders), func(server *model.Server) bool { return !t.Contains(own.Dir, server) })
			a.hold(states, servers, own, t, t.IsWhole())
		}
	}
	return states
}

// hold pairs servers with a lock, and reports at t those that only the lock has.
// A hook may have named only some of them, unless it saw the lock's whole folder.
func (a *audit) hold(states map[*model.Server]*lock.Server, servers []*model.Server, approved target.Lock, t *target.Target, whole bool) {
	paired, absent := approved.Pair(servers, a.secrets)
	for i, server := range servers {
		states[server] = paired[i]
	}
	if a.options.IfPresent && !whole && len(absent) > 0 {
		a.note("The lock holds %s more than this audit saw.", count(len(absent), "server"))
		return
	}
	for _, name := range absent {
		gone := model.Finding{Rule: "drift/removed", Key: "server " + name, Message: fmt.Sprintf("server `%s` is gone, or no longer recognised", name)}
		if len(t.Servers) == 0 || approved.Dir != "." {
			gone.Span = model.Span{File: approved.Source}
		}
		a.general[t] = append(a.general[t], gone)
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
		paths = append(paths, convert(t.Read, func(file *model.File) string { return file.Path })...)
	}
	return paths
}
