package dci

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
)

// An action is one effect of a subject, with what the rows ask about it.
type action struct {
	*model.Effect
	*subject
	// original is the effect as the report lists it: a request by curl is a process there.
	original *model.Effect
	// target is the path, URL, query or command line, with holes, and host the host that it contacts, or "".
	target, host string
	// flows are the outside values in its target and payload, and result the source of what it yields.
	flows  []model.Flow
	result source
	deep   bool

	// These depend on the whole server, so classify sets them once all is summarised.
	change      change
	destination destination
	asset       *sensitive.Asset
	hidden      []hiddenCode
	// private is the most private value that it carries, or nil.
	private *model.Flow
}

func (s *subject) newAction(effect, original *model.Effect) *action {
	a := &action{Effect: effect, subject: s, original: original, target: targetOf(effect), flows: flowsOf(effect), result: resultOf(effect), deep: isDeep(effect.Call)}
	if a.isOutbound() {
		a.host = hostOf(effect)
	}
	a.private = mostPrivate(a.flows)
	return a
}

func (a *action) classify() {
	if a.Kind == model.Env {
		return
	}
	if a.isOutbound() {
		a.destination = a.findDestination()
	}
	a.change, a.asset, a.hidden = a.findChange(), a.findAsset(), a.findHiddenCode()
}

func (a *action) isOutbound() bool { return a.Kind == model.Network || a.Kind == model.Message }

// isDeep reports whether a call lies in a server's shared layers. The values of
// many callers mix there, so a flow that is seen or missing proves less.
func isDeep(call *model.Call) bool {
	const files, calls = 3, 5
	seen := []*model.File{call.Span.File}
	for _, span := range call.Via {
		if !span.IsZero() && !slices.Contains(seen, span.File) {
			seen = append(seen, span.File)
		}
	}
	return len(seen) >= files || len(call.Via) >= calls
}

// outermost returns the call in the subject's own code that leads to a call.
func outermost(call *model.Call) model.Span {
	if len(call.Via) > 0 && !call.Via[0].IsZero() {
		return call.Via[0]
	}
	return call.Span
}

// A source is a host, a program or a file, as the origin of data.
type source struct {
	kind model.OriginKind
	name string
}

// resultOf returns the source that an effect's result comes from.
func resultOf(effect *model.Effect) source {
	name := cmp.Or(effect.Detail, effect.Call.Name)
	switch {
	case effect.Call.Tag == commandTag:
		return source{model.FromProcess, effect.Call.Receiver.Name}
	case effect.Kind == model.Network || effect.Kind == model.Message:
		return source{model.FromResponse, effect.Detail}
	case effect.Kind == model.Process, effect.Kind == model.SecretRead && sensitive.Command(targetOf(effect)) != nil:
		return source{model.FromProcess, name}
	case effect.Kind == model.SecretRead && sensitive.Of(effect) == nil:
		return source{model.FromSecretStore, name}
	}
	return source{model.FromFile, name}
}

// longestText is in bytes. It bounds the work on one target.
const longestText = 1 << 14

func targetOf(effect *model.Effect) string {
	text := effect.Detail
	if spellings := effect.Target.Spellings(); len(spellings) > 0 {
		text = spellings[0]
	}
	return text[:min(len(text), longestText)]
}

// flowsOf returns a slice that must not be changed.
func flowsOf(effect *model.Effect) []model.Flow {
	if len(effect.Target.Flows) == 0 {
		return slices.Clip(effect.Payload.Flows)
	}
	return append(slices.Clip(effect.Target.Flows), effect.Payload.Flows...)
}

// findFlow returns the first flow that matches, or nil.
func findFlow(flows []model.Flow, match func(model.Flow) bool) *model.Flow {
	if i := slices.IndexFunc(flows, match); i >= 0 {
		return &flows[i]
	}
	return nil
}

func argumentIn(data model.Data) *model.Flow { return findFlow(data.Flows, model.Flow.IsArgument) }

// fixedPart returns a text without its holes.
func fixedPart(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, model.HoleMark, " "))
}

// named returns a test for a call, a field, a built-in or a string whose name is on a list.
func named(list string) func(*model.Expr) bool {
	return func(e *model.Expr) bool { return lists()[list][model.LastSegment(e.Name)] }
}

// resultGoesTo reports whether one of a list of operations is applied to what a call returns.
func resultGoesTo(call *model.Call, list string) bool {
	return slices.ContainsFunc(call.Result.Operations, func(name string) bool { return lists()[list][name] })
}
