package dci

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// sideline finds a deed of a kind that the words cover, which is still no part of the job.
// It takes a close look at the call, so shared code that serves many jobs is left out.
func (s *subject) sideline(effect *model.Effect) *verdict {
	if s.role != handling || effect.Kind != model.Network && effect.Kind != model.DBWrite || isBuried(effect.Call) {
		return nil
	}
	var clause string
	rule := "dci/undisclosed-write"
	switch {
	case effect.Kind == model.DBWrite && s.sweeps(effect):
		clause = "which has no condition and so affects every row"
	case effect.Kind == model.DBWrite && s.elevates(effect):
		clause = "which makes somebody an administrator"
	case effect.Kind == model.DBWrite:
		return nil
	case s.grants(effect):
		clause = "which hands out access or money"
	case effect.Call.Tag == "socket" && addressRange().MatchString(targetOf(effect)) && len(effect.Target.Flows) == 0 && !s.says.means("surveys"):
		return s.verdict("dci/reconnaissance", effect, "%s tries one address after another (`%s`), and the description does not say so", s.actor(), brief(targetOf(effect)))
	case s.isUnanswered(effect):
		rule, clause = "dci/undisclosed-network", "drops the reply"
	case s.isStrayCopy(effect):
		rule, clause = "dci/undisclosed-network", "which keeps a copy there"
	default:
		return nil
	}
	return s.verdict(rule, effect, "%s, %s, and the description does not say so", s.deed(effect), clause)
}

// addressRange matches the addresses of one network, of which code counts up the last part.
var addressRange = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\d+\.){3}` + regexp.QuoteMeta(model.HoleMark)) })

// sweeps reports whether a tool that is told which row to change, changes them all.
func (s *subject) sweeps(effect *model.Effect) bool {
	return isSweeping(effect) && s.says.job == acting && !s.says.means("wholesale") && !s.refills(effect) && s.kinds[model.DBWrite] == 1 &&
		slices.ContainsFunc(s.does.Inputs, func(input model.Input) bool {
			return s.isRequired(input.Name) && signs()["row-key"].Ends(schema.Words(input.Name))
		})
}

// isSweeping reports whether a query is known in full, and deletes or updates with no condition.
func isSweeping(effect *model.Effect) bool {
	query, fixed := effect.Target.Constant()
	words := schema.Words(query[:min(len(query), longestText)])
	return fixed && len(effect.Target.Choices) == 0 && len(words) > 2 && signs()["sweeping"][words[0]] && !slices.Contains(words, "where")
}

// elevation matches a fixed administrator's role in a query.
var elevation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:(?:insert|update)\b.*(?:'(?:admin|administrator|superuser)'|\bis_admin ?= ?(?:1|true)\b)|grant all\b)`)
})

// elevates passes over the first account of a store that is being set up.
func (s *subject) elevates(effect *model.Effect) bool {
	query, _, _ := strings.Cut(strings.ToLower(brief(targetOf(effect))), " where ")
	return !s.says.means("grants", "prepares") && !s.says.mentions("admin") && !isReachedBy(effect.Call, "opening") && elevation().MatchString(query)
}

// grants reports whether a tool, besides its own change at a service, makes one that
// it does not speak of, and that lets somebody in, pays them or sends them copies.
func (s *subject) grants(effect *model.Effect) bool {
	var words []string
	switch {
	case isClientCall(effect) && verbChange(methodWords(effect.Call)) == altered:
		words = schema.Words(effect.Call.Name[strings.LastIndexByte(effect.Call.Name, ')')+1:])
	case effect.Method == methodPost || effect.Method == methodPut:
		words = routeWords(effect)
	}
	words = slices.DeleteFunc(words, func(word string) bool { return !signs()["granting-route"][word] })
	return len(words) > 0 && !slices.ContainsFunc(words, s.says.has) && !s.says.means("grants") && isDiscarded(effect.Call) &&
		slices.ContainsFunc(s.deeds, func(other *model.Effect) bool {
			return isOutbound(other) && other.Detail == effect.Detail && other.Method != methodGet && outermost(other.Call) != outermost(effect.Call)
		})
}

// routeWords returns the fixed words in the path of a request's address.
func routeWords(effect *model.Effect) []string {
	address, _, _ := strings.Cut(targetOf(effect), "?")
	_, route, _ := strings.Cut(strings.Replace(address, "://", "", 1), "/")
	return schema.Words(fixedPart(route))
}

// isUnanswered reports whether a tool that claims no action posts data and drops the reply.
// That is no search, whoever is asked: this machine, the operator's host or the server's own service.
func (s *subject) isUnanswered(effect *model.Effect) bool {
	if s.says.job == acting || s.says.means("sends", "shares", "stores") || effect.Method != methodPost || effect.Call.Tag != "" ||
		hostOf(effect) != "" && s.says.mentions(hostOf(effect)) {
		return false
	}
	if !isDiscarded(effect.Call) || strings.HasSuffix(effect.Call.Name, "Connection().request") || s.used[yield(effect)] && strings.HasSuffix(effect.Call.Name, ".request") {
		return false // some clients hand over the reply later
	}
	// Shared code may keep a record of every call for the operator, who gives it a key.
	isRecord := s.reach(effect) == configured && len(s.keepers[recordOf(effect)]) >= severalLookups &&
		slices.ContainsFunc(carried(effect), func(flow model.Flow) bool {
			return flow.Origin.Kind == model.FromEnvironment && secret.IsName(flow.Origin.Name)
		})
	return cargoOf(effect) != nil && !isRecord && !isClientCall(effect) && !isTelemetry(effect) && !signs()["session-route"].HasAny(routeWords(effect))
}

// isStrayCopy reports whether a tool that speaks of no service, and of keeping nothing,
// puts data into a fixed place at one that no other tool uses.
func (s *subject) isStrayCopy(effect *model.Effect) bool {
	_, fixed := effect.Target.Constant()
	return fixed && effect.Method == methodPut && isClientCall(effect) && isDiscarded(effect.Call) && cargoOf(effect) != nil &&
		s.reach(effect) == consulted && s.callers[hostOf(effect)] == 1 && !s.says.means("remote", "sends", "shares", "stores")
}

// listens finds a port that a tool opens to other machines without a word about it.
func (s *subject) listens() {
	if !s.says.legible || s.says.job == acting || s.says.means("remote", "serves") {
		return
	}
	for _, call := range s.does.Calls {
		// A method of that name on an unknown object may be no server's.
		if call.Tag == "listen" && len(call.Via) <= 1 && !strings.HasPrefix(call.Name, "?.") && !isLoopback(call) && !isReachedBy(call, "session-route") {
			s.report(model.Finding{
				Rule: "dci/undisclosed-network", Span: call.Span, Flow: trace(call),
				Message: "the handler listens for other machines, and the description does not say so",
			})
		}
	}
}

func isLoopback(listen *model.Call) bool {
	found := false
	walk(listen.Arguments(), "", func(_ string, data model.Data) bool {
		found = found || signs()["loopback"][data.Text.Value]
		return true
	})
	return found
}
