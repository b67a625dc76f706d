// Package analysis defines the shape of a check, after go/analysis.
package analysis

import (
	"time"

	"github.com/mcpaudit/mcpaudit/internal/lock"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/text/judge"
)

// An Analyzer is one family of rules. It sees only the model, which it must
// not change, and it never prints, filters or exits. Run is called once for
// each server, and may be called for several servers at a time.
type Analyzer struct {
	// Name is the part of its rules' ids before the slash.
	Name string
	Run  func(*Pass)
}

// A Pass is one analyzer's view of one server, and collects what it finds.
type Pass struct {
	Server *model.Server
	// Peers are the other servers that will be connected to the same agent. Connect sets them.
	Peers []*model.Server
	agent *agent
	seat  int
	// Policies are all that govern the server. Each holds by itself.
	Policies []model.Policy
	// Secrets shortens audited text for a message without cutting through a secret.
	Secrets *secret.Set
	// Judges read the words that are meant for the model.
	Judges judge.Panel
	// Locked is true where the server is held to a lock. Approved is its state
	// there, and nil where the lock does not know it.
	Locked   bool
	Approved *lock.Server
	// Today is the day by which an approval expires. It is zero in a diff, whose old side approves no release.
	Today time.Time

	Findings []model.Finding
	// Undisclosed holds the effects that their tool's words do not cover.
	Undisclosed []*model.Effect
	// Routine holds those that need no mention.
	Routine  []*model.Effect
	Defences []model.Defence
}

// Report records a finding.
func (p *Pass) Report(finding model.Finding) { p.Findings = append(p.Findings, finding) }
