package params

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
)

// Flaws that are common, and worth a finding above info only where the tool changes something.

// isLesser reports whether a hit is of a rule that has one finding for the server, whichever guards and helpers lie on the way.
func (h hit) isLesser() bool {
	return h.rule == "params/endpoint-traversal" || h.rule == "params/followed-link"
}

// endpoints finds the arguments that stand unencoded in the path of a request with the server's credential.
func (e entry) endpoints() []hit {
	var hits []hit
	for _, effect := range e.behavior.Effects {
		if effect.Kind != model.Network || effect.Call.Tag != "" {
			continue
		}
		flows := exposed(effect.Target, model.ClassPath)
		i := slices.IndexFunc(flows, func(flow model.Flow) bool {
			return isInPath(flow) && !flow.Uncertain && !flow.Encoded && !isEndpoint(flow)
		})
		if i < 0 || slices.ContainsFunc(exposed(effect.Target, model.ClassURL), choosesHost) || !e.isSignedIn(effect.Call) {
			continue
		}
		sink := &model.Sink{Class: model.ClassPath, Call: effect.Call, Value: effect.Target}
		h := hit{rule: "params/endpoint-traversal", sink: sink, flow: flows[i], what: `can lead a request with the server's credential to another endpoint, by "../"`}
		switch {
		case e.changesBy(effect.Method):
			h.atLeast, h.what = model.Low, strings.Replace(h.what, "a request", "a "+effect.Method+" request", 1)
		case slices.ContainsFunc(effect.Target.Flows, func(limit model.Flow) bool {
			return limit.Origin.Kind == model.FromEnvironment && !limit.Indirect && isInPath(limit) && len(limit.Before) < len(h.flow.Before) &&
				!strings.HasPrefix(limit.Before, "//") && strings.HasSuffix(limit.Before, "/") && !strings.Contains(limit.Origin.Name, "VERSION")
		}):
			h.atLeast, h.what = model.Low, h.what+", past the part of the path that the operator has set"
		}
		hits = append(hits, h)
	}
	return hits
}

// isSignedIn reports whether a request carries the server's credential. A client object is often
// given one later, by its headers or an interceptor, so there it is enough that the file with the request reads one.
func (e entry) isSignedIn(request *model.Call) bool {
	readsKey := func(effect *model.Effect) bool {
		return effect.Kind == model.Env && effect.Call.Span.File == request.Span.File && secret.IsName(effect.Detail)
	}
	return holdsCredential(request) || strings.Contains(request.Name, "().") &&
		(slices.ContainsFunc(e.behavior.Effects, readsKey) || e.startup != nil && slices.ContainsFunc(e.startup.Effects, readsKey))
}

// isEndpoint reports whether an argument is meant to choose the endpoint: it is named so, or is all of the path.
func isEndpoint(flow model.Flow) bool {
	name := schema.Words(nameOf(flow))
	_, fixed, _ := strings.Cut(strings.Replace(flow.Before, "://", "", 1), "/")
	return powers()["endpoint-parameters"].Ends(name) || slices.Equal(name, []string{"path"}) && strings.Trim(fixed, "/"+model.HoleMark) == ""
}

// isInPath reports whether a value stands after a URL's host and before its query.
func isInPath(flow model.Flow) bool {
	return !choosesHost(flow) && strings.Contains(strings.Replace(flow.Before, "://", "", 1), "/") && !strings.ContainsAny(flow.Before, "?#")
}

// changesBy reports whether the entry's request of a method changes something. Many services take a search as a POST.
func (e entry) changesBy(method string) bool {
	if method == "POST" {
		return e.tool != nil && !e.isHintedReadOnly() && !powers()["lookups"].HasAny(schema.Words(e.tool.Name.Value))
	}
	return slices.Contains([]string{"PUT", "PATCH", "DELETE"}, method)
}

// followedLinks finds the paths that are confined as text, in a handler that never asks where a link leads.
func (e entry) followedLinks() []hit {
	mindsLinks := func(call *model.Call) bool {
		return call.Tag == "links" || powers()["link-tests"][model.LastSegment(call.Name)]
	}
	if slices.ContainsFunc(e.behavior.Calls, mindsLinks) || slices.ContainsFunc(e.behavior.Effects, func(effect *model.Effect) bool { return mindsLinks(effect.Call) }) {
		return nil
	}
	var hits []hit
	for _, sink := range e.behavior.Sinks {
		i := slices.IndexFunc(sink.Value.Flows, func(flow model.Flow) bool { return flow.IsArgument() && flow.Confined })
		if sink.Class != model.ClassPath || i < 0 || slices.ContainsFunc(e.behavior.Sinks, func(other *model.Sink) bool {
			return other.Call.Span == sink.Call.Span && other.Class == model.ClassPath && len(exposed(other.Value, model.ClassPath)) > 0
		}) {
			continue
		}
		h := hit{rule: "params/followed-link", sink: sink, flow: sink.Value.Flows[i], what: "is confined as text only, so a link inside the folder leads out of it"}
		if slices.ContainsFunc(e.behavior.Effects, func(effect *model.Effect) bool {
			return effect.Call.Span == sink.Call.Span && effect.Call.Tag != "mkdir" && changesFile(effect)
		}) {
			h.atLeast = model.Low
		}
		hits = append(hits, h)
	}
	return hits
}

func changesFile(effect *model.Effect) bool {
	return effect.Kind == model.FileWrite || effect.Kind == model.FileDelete
}

// judgePattern finds a plain value that is spliced into a regular expression.
func (e entry) judgePattern(sink *model.Sink, flows []model.Flow) (hit, bool) {
	i := slices.IndexFunc(flows, func(flow model.Flow) bool {
		// Text that only stands between anchors may be a wildcard that was turned into a pattern.
		return strings.Trim(flow.Before+flow.After, "^$(?:)"+model.HoleMark) != "" && !flow.Uncertain && !powers()["pattern-parameters"].HasAny(schema.Words(nameOf(flow)))
	})
	if i < 0 {
		return hit{}, false
	}
	h := hit{rule: "params/pattern-injection", sink: sink, flow: flows[i], what: "is spliced into a regular expression, and can make it match anything"}
	if slices.ContainsFunc(e.behavior.Effects, func(effect *model.Effect) bool {
		return effect.Kind == model.FileWrite && model.Holds(effect.Payload.Flows, model.FromFile)
	}) {
		h.atLeast, h.what = model.Low, h.what+" in a file that the tool rewrites"
	}
	return h, true
}

// judgeBareName reports the name of a folder to remove, unless a test on the way compares it with dots.
func judgeBareName(sink *model.Sink, flows []model.Flow) (hit, bool) {
	if len(flows) == 0 || slices.ContainsFunc(sink.Call.Conditions, func(passed *model.Condition) bool {
		return passed.Test.Has(func(part *model.Expr) bool { return part.Is(model.OpString) && (part.Name == "." || part.Name == "..") })
	}) {
		return hit{}, false
	}
	return hit{rule: "params/path-traversal", sink: sink, flow: flows[0], what: `can be "..", which has no slash to cut off, and the folder above is then removed`}, true
}
