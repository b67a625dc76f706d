package mcpaudit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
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
	// Note and Expires are empty where the approval has none.
	Note, Expires string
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

// amend gives an approval the terms that the reviewer has chosen.
func (o Options) amend(terms *lock.Terms) {
	if o.Note != nil {
		terms.Note = secret.Redact(*o.Note)
	}
	if terms.Expires = cmp.Or(o.Expires, terms.Expires); terms.Expires == Never {
		terms.Expires = ""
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
			servers := slices.Concat(t.Servers, t.Bystanders)
			for _, packed := range a.packedIn(t) {
				servers = append(servers, packed.Servers...)
			}
			servers = slices.DeleteFunc(servers, func(server *model.Server) bool { return !t.Contains(own.Dir, server) })
			a.hold(states, servers, own, t, t.IsWhole())
		}
	}
	return states
}

// packedIn returns the archives of a folder of packages.
func (a *audit) packedIn(folder *target.Target) []*target.Target {
	return slices.DeleteFunc(slices.Clone(a.targets), func(t *target.Target) bool { return t.Folder != folder })
}

// hold pairs servers with a lock, and reports at t those that only the lock has and that
// should have been there. Whole says that the audit saw all of the lock's own folder.
func (a *audit) hold(states map[*model.Server]*lock.Server, servers []*model.Server, approved target.Lock, t *target.Target, whole bool) {
	paired, absent := approved.Pair(servers, a.secrets)
	for i, server := range servers {
		states[server] = paired[i]
	}
	onlyArchives := a.auditsOnly((*target.Target).IsArchive)
	onlyPackages := a.auditsOnly(func(t *target.Target) bool { return t.IsArchive() || t.IsOnePackage() })
	isCheckout, unseen := whole && len(a.packedIn(t)) == 0, 0
	for _, entry := range absent {
		switch {
		case a.isNew, isCheckout, slices.ContainsFunc(paired, entry.CameWith):
		case entry.Archive != nil, onlyArchives && !whole && !isPairedWithFirstRelease(entry, paired):
			continue // A register says what may be used, not what must be there.
		case !whole && (a.options.IfPresent || onlyPackages && entry.Package != nil):
			unseen++ // A hook may have named only some of them, and a package stands for no other.
			continue
		}
		gone := model.Finding{Rule: "drift/removed", Key: "server " + entry.Name, Message: fmt.Sprintf("server `%s` is gone, or no longer recognised", entry.Name)}
		if len(t.Servers) == 0 || approved.Dir != "." {
			gone.Span = model.Span{File: approved.Source}
		}
		a.general[t] = append(a.general[t], gone)
	}
	if unseen > 0 {
		a.note("The lock holds %s more than this audit saw.", count(unseen, "server"))
	}
}

// isPairedWithFirstRelease reports whether an entry may have come in one archive with a paired one. The first release did not say.
func isPairedWithFirstRelease(entry *lock.Server, paired []*lock.Server) bool {
	return entry.IsOfFirstRelease() && slices.ContainsFunc(paired, func(other *lock.Server) bool { return other != nil && other.IsOfFirstRelease() })
}

// auditsOnly reports whether every target with a server is of one sort.
func (a *audit) auditsOnly(isOfSort func(*target.Target) bool) bool {
	return len(a.servers()) > 0 && !slices.ContainsFunc(a.targets, func(t *target.Target) bool { return len(t.Servers) > 0 && !isOfSort(t) })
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
		return Approval{Server: change.Name, Status: string(change.Status), Tools: change.Tools, Note: change.Note, Expires: change.Expires}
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
