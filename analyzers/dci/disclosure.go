package dci

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// How the table of effects marks an effect that no row objects to.

// isSpokenOf reports whether the definition has words for an effect that could be
// quoted. The rows tolerate much more than that, and the rest is only routine.
func (a *action) isSpokenOf() bool {
	says, isChosen := &a.says, argumentIn(a.Target) != nil
	switch {
	case a.role != handling || a.Kind == model.Env || a.Kind == model.Opaque:
		return false
	case a.deep && !isChosen && (a.Kind == model.FileRead || a.Kind == model.SecretRead):
		return false // Shared code reads its own files whatever the tool says.
	case a.asset != nil:
		return says.covers(a.asset.Topics)
	}
	switch a.Kind {
	case model.FileRead:
		return a.isNamedFile() && (!says.opening.means("writes", "deletes") || says.opening.means("reads"))
	case model.FileWrite:
		return (a.isNamedFile() && says.means("writes") || a.keepsWhatItIsGiven()) && a.changesUsersData()
	case model.FileDelete:
		return a.isNamedFile() && says.opening.means("deletes") && a.changesUsersData()
	case model.Network:
		return a.isNamedHost() || isChosen && a.destination == chosen && says.means("addresses")
	case model.Process:
		return says.names(a.program()) || isChosen && says.opening.means("spawns")
	case model.Code:
		return isChosen && says.opening.means("runs")
	case model.DBRead:
		return says.means("databases")
	case model.DBWrite:
		return (says.means("databases") && says.opening.means("writes", "deletes", "runs") || a.keepsWhatItIsGiven()) && a.changesUsersData()
	case model.Message:
		return says.opening.means("sends")
	case model.SelfModify:
		return says.opening.means("reconfigures")
	}
	return false
}

// isNamedFile reports whether the words speak of a file that the caller names, or name a fixed one.
func (a *action) isNamedFile() bool {
	if flow := argumentIn(a.Target); flow != nil {
		return a.says.means("files") && !flow.Uncertain && a.isOwnArgument(flow) && flow.After == ""
	}
	name := path.Base(a.target)
	return strings.Contains(name, ".") && !strings.Contains(name, model.HoleMark) && a.says.mentions(name)
}

// keepsWhatItIsGiven reports whether a tool whose verb is one of storing puts an argument away by its own code.
func (a *action) keepsWhatItIsGiven() bool {
	return slices.Contains(senses()[a.says.verb], "stores") && argumentIn(a.Payload) != nil && !a.deep
}

// isNamedHost reports whether the words name the host, or the service that it is named after.
func (a *action) isNamedHost() bool {
	return a.host != "" && a.destination != local && !isTelemetry(a) && (a.says.mentions(a.host) || a.says.names(domainOf(a.host)))
}

func (a *action) isOwnArgument(flow *model.Flow) bool {
	return a.tool == nil || flow.Origin.Owner == a.tool.Name.Value
}

// isUnannouncedPower reports whether the caller can send a request anywhere, by a tool that speaks
// of no address. The params analyzer has the finding.
func (a *action) isUnannouncedPower() bool {
	flow := findFlow(a.Target.Flows, choosesHost)
	return a.role == handling && a.destination == chosen && a.says.readable && !a.says.means("addresses", "remote") &&
		a.isOwnArgument(flow) && !flow.Uncertain && flow.Safe&model.ClassURL == 0
}
