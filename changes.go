package mcpaudit

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/decide"
	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules"
)

// Changes sum up how a server differs from its old version or its lock.
type Changes struct {
	// IsNew marks a server that the old side does not have. The lists are then empty.
	IsNew bool `json:"is_new"`
	// From is the old package, where it is known.
	From *Package `json:"from,omitempty"`
	// Approval is set where the lock's entry has an archive, a note or a last day.
	Approval     *Standing `json:"approval,omitempty"`
	ToolsAdded   []string  `json:"tools_added"`
	ToolsRemoved []string  `json:"tools_removed"`
	// ToolsChanged are those whose words, schema or effects differ.
	ToolsChanged []string `json:"tools_changed"`
	// NewHosts and NewPowers are the hosts and the kinds of effect that none of the old code had.
	NewHosts  []string `json:"new_hosts"`
	NewPowers []string `json:"new_powers"`
	// Fixed are the old findings that no longer hold, and Introduced the new ones that are
	// more than a change. Both are empty against a lock that recorded no findings.
	Fixed      []Flaw `json:"fixed"`
	Introduced []Flaw `json:"introduced"`
}

// A Standing says whether a server is the release that a lock approves. What it says and does is a matter for the findings.
type Standing struct {
	// State is "approved", "other-version", "other-archive", "expired", or "unchecked" where an archive was approved and none was audited.
	State string `json:"state"`
	Note  string `json:"note"`
	// Expires is the approval's last day, or empty.
	Expires string `json:"expires"`
}

// A Flaw is a rule with the tools for which it holds.
type Flaw struct {
	Rule    string   `json:"rule"`
	Summary string   `json:"summary"`
	Tools   []string `json:"tools"`
}

// A Rewording is one text of a definition, whole, before and after a change.
type Rewording struct {
	// Label is its place in the definition, such as "description".
	Label  string `json:"label"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// approval returns a server as a lock keeps it.
func (a *audit) approval(server *model.Server, findings []*decide.Finding) lock.Server {
	recorded := lock.RecordServer(server, a.secrets)
	recorded.Findings = a.flaws(findings)
	return recorded
}

// flaws returns "RULE" or "RULE: TOOL" for what is wrong with the server itself, whatever the
// reviewer's policy makes of it. A rule that is info by default is a remark, and no flaw.
func (a *audit) flaws(findings []*decide.Finding) []string {
	keys := []string{}
	for _, finding := range findings {
		rule, _ := rules.Lookup(finding.Rule)
		family, _, _ := strings.Cut(rule.ID, "/")
		if max(rule.Severity, finding.AtLeast) == model.Info || slices.Contains([]string{"drift", "coverage", "policy", "supply"}, family) {
			continue
		}
		if len(finding.Tools) == 0 {
			keys = append(keys, rule.ID)
		}
		for _, tool := range finding.Tools {
			keys = append(keys, rule.ID+": "+a.secrets.Redact(tool))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// changes is given all of the server's findings. Old is nil for a server that is new.
func (a *audit) changes(server *model.Server, old *lock.Server, findings []*decide.Finding) *Changes {
	c := &Changes{
		IsNew: old == nil, ToolsAdded: []string{}, ToolsRemoved: []string{}, ToolsChanged: []string{},
		NewHosts: []string{}, NewPowers: []string{}, Fixed: []Flaw{}, Introduced: []Flaw{},
	}
	if old == nil {
		return c
	}
	current := a.approval(server, findings)
	if old.Package != nil {
		c.From = new(Package(*old.Package))
	}
	if old.Archive != nil || old.Terms != (lock.Terms{}) {
		state := old.Standing(&current)
		if old.HasExpired(a.now) && (state == lock.Approved || state == lock.Unchecked) {
			state = lock.Expired
		}
		c.Approval = &Standing{string(state), a.secrets.Redact(old.Note), old.Expires}
	}
	name := func(entry lock.Entry) string { return entry.Name }
	if !old.SawNothing() {
		c.ToolsAdded = without(convert(current.Tools, name), convert(old.Tools, name))
	}
	c.ToolsRemoved = without(convert(old.Tools, name), convert(current.Tools, name))
	for _, finding := range findings {
		if strings.HasPrefix(finding.Rule, "drift/") && finding.Severity > model.Info {
			c.ToolsChanged = append(c.ToolsChanged, convert(finding.Tools, a.secrets.Redact)...)
		}
	}
	c.ToolsChanged = without(c.ToolsChanged, slices.Concat(c.ToolsAdded, c.ToolsRemoved))
	if old.StartupEffects != nil {
		oldHosts, oldPowers := old.Reach()
		hosts, powers := current.Reach()
		c.NewHosts, c.NewPowers = without(hosts, oldHosts), without(powers, oldPowers)
	}
	if old.Findings != nil {
		c.Introduced = groupFlaws(without(current.Findings, old.Findings))
		c.Fixed = groupFlaws(slices.DeleteFunc(without(old.Findings, current.Findings), func(key string) bool { return !canShowFix(key, old, server) }))
	}
	return c
}

// canShowFix reports whether a flaw that is no longer found was looked for. Unseen is not fixed.
func canShowFix(key string, old *lock.Server, server *model.Server) bool {
	if old.StartupEffects != nil && !server.HasAuditedSource() || old.ToolsComplete && !server.ToolsComplete {
		return false
	}
	_, name, _ := strings.Cut(key, ": ")
	return !slices.ContainsFunc(server.Gaps, func(gap model.Gap) bool {
		return gap.Tool == name && gap.Kind != model.GapHarmlessParseError && gap.Kind != model.GapNoSource
	})
}

// groupFlaws is given sorted keys.
func groupFlaws(keys []string) []Flaw {
	flaws := []Flaw{}
	for _, key := range keys {
		id, tool, hasTool := strings.Cut(key, ": ")
		rule, declared := rules.Lookup(id)
		if !declared {
			continue
		}
		if len(flaws) == 0 || flaws[len(flaws)-1].Rule != id {
			flaws = append(flaws, Flaw{id, rule.Summary, []string{}})
		}
		if last := &flaws[len(flaws)-1]; hasTool {
			last.Tools = append(last.Tools, tool)
		}
	}
	return flaws
}

// without returns the items that others lacks, sorted and once each. It never returns nil.
func without(items, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	left := slices.DeleteFunc(append([]string{}, items...), func(item string) bool {
		_, found := slices.BinarySearch(others, item)
		return found
	})
	slices.Sort(left)
	return slices.Compact(left)
}
