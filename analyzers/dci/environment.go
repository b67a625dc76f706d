package dci

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// environmentDump finds all the variables, and so every key among them, written or sent somewhere.
func (s *subject) environmentDump(effect *model.Effect) *verdict {
	if effect.Kind != model.FileWrite && effect.Kind != model.DBWrite && !isOutbound(effect) || s.role == handling && s.says.means("environment") || isConfigured(effect) {
		return nil
	}
	for _, flow := range effect.Payload.Flows {
		if isWholeEnvironment(flow, effect.Call) && !flow.Uncertain {
			return s.verdict("dci/environment-dump", effect, "%s, with the whole environment in it", s.deed(effect)).carrying(&flow)
		}
	}
	return nil
}

// isUnnamedVariable reports whether a flow is the environment, or a variable whose name is computed.
func isUnnamedVariable(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromEnvironment && flow.Origin.Name == "" && !flow.Indirect
}

// isWholeEnvironment reports whether all the variables reach a call, and not a few that are picked by computed names.
func isWholeEnvironment(flow model.Flow, call *model.Call) bool {
	return isUnnamedVariable(flow) && !isLookup(flow.Origin.Span) && !isParsed(flow, call)
}

func isLookup(read model.Span) bool {
	_, after := read.Around(len(".get("))
	source := read.Source()
	return strings.HasSuffix(source, "]") || strings.HasPrefix(after, "[") || after == ".get(" || strings.Contains(source, "getenv(") || strings.Contains(source, ".get(")
}

// isParsed reports whether the environment went into settings, which code in
// another file then uses. Settings hold the variables that they ask for.
func isParsed(flow model.Flow, call *model.Call) bool {
	const reach = 80 // bytes
	read := flow.Origin.Span
	if read.File == call.Span.File || slices.ContainsFunc(call.Via, func(outer model.Span) bool { return outer.Contains(read) }) {
		return false
	}
	before, _ := read.Around(reach)
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return signs()["settings"].HasAny(slices.Concat(fileWords(read), schema.Words(line)))
}

// isConfigured reports whether the environment stands where an effect's address
// or path starts. It is then looked up by a computed name, and not copied whole.
func isConfigured(effect *model.Effect) bool {
	return slices.ContainsFunc(effect.Target.Flows, func(flow model.Flow) bool { return isUnnamedVariable(flow) && flow.Before == "" })
}
