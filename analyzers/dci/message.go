package dci

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

const unsaid = "and the description does not say so"

// violation returns a finding at the effect, with the calls that lead to it. Its row gives it a rule.
func (a *action) violation(format string, args ...any) *violation {
	return &violation{Finding: model.Finding{Span: a.Call.Span, Key: a.host, Message: fmt.Sprintf(format, args...), Flow: trace(a.Call)}}
}

func trace(call *model.Call) []model.Step {
	var steps []model.Step
	for _, span := range call.Via {
		steps = append(steps, model.Step{Span: span, Message: "reached through this call"})
	}
	return append(steps, model.Step{Span: call.Span, Message: "calls " + strings.TrimPrefix(call.Name, "?.")})
}

// carrying puts the way of a value, which may be nil, in place of the calls that lead to the effect.
func (s *server) carrying(flow *model.Flow, v *violation) *violation {
	if flow != nil && !flow.Origin.Span.IsZero() {
		start := model.Step{Span: flow.Origin.Span, Message: s.describe(flow.Origin) + " comes from here"}
		v.Flow = slices.Concat([]model.Step{start}, flow.Steps, v.Flow[len(v.Flow)-1:])
		if flow.Uncertain {
			v.Confidence = model.MediumConfidence
		}
	}
	return v
}

// actor is the subject of a message. It holds no tool's name, because the
// findings of all the tools that reach one call are merged.
func (s *subject) actor() string {
	return [...]string{"the handler", "start-up code", "install-time code", "code that no tool was seen to reach"}[s.role]
}

// originWords are how a message calls an origin that has a name, and one that has none.
var originWords = map[model.OriginKind][2]string{
	model.FromArgument:    {"the argument %q", "the call's input"},
	model.FromEnvironment: {"the variable %s", "the whole environment"},
	model.FromFile:        {"the content of %s", "a file's content"},
	model.FromResponse:    {"the reply from %s", "a network reply"},
	model.FromProcess:     {"the output of %s", "a program's output"},
	model.FromDatabase:    {"", "database content"},
	model.FromHost:        {"", "information about this machine"},
	model.FromSecretStore: {"", "a stored secret"},
	model.FromRequest:     {"", "the caller's identity"},
}

// describe names an outside value.
func (s *server) describe(origin *model.Origin) string {
	words, known := originWords[origin.Kind]
	// For want of its own name, a file or a program goes by the call that used it.
	library, _, _ := strings.Cut(origin.Name, ".")
	isCall := (origin.Kind == model.FromFile || origin.Kind == model.FromProcess) && lists()["library"][library]
	switch {
	case !known:
		return "data"
	case words[0] == "" || isCall || fixedPart(origin.Name) == "":
		return words[1]
	}
	return fmt.Sprintf(words[0], s.brief(origin.Name))
}

var effectVerbs = map[model.EffectKind]string{
	model.FileRead: "reads", model.SecretRead: "reads", model.FileWrite: "writes", model.FileDelete: "deletes", model.Process: "runs", model.Code: "runs",
	model.DBWrite: "changes a database with", model.Message: "sends a message to", model.DBRead: "uses", model.Persistence: "uses", model.Opaque: "uses",
}

func targetNoun(kind model.EffectKind) string {
	switch kind {
	case model.FileRead, model.FileWrite, model.FileDelete, model.SecretRead:
		return "a file"
	case model.Network, model.Message:
		return "an address"
	case model.Process:
		return "a command"
	case model.Code:
		return "code"
	case model.DBRead, model.DBWrite:
		return "a query"
	}
	return "a value"
}

// statement says what the effect does, as a clause.
func (a *action) statement() string {
	verb, target := effectVerbs[a.Kind], "`"+a.brief(a.target)+"`"
	if flow := argumentIn(a.Target); fixedPart(a.target) == "" {
		if target = targetNoun(a.Kind) + " that is only known at run time"; flow != nil {
			target = targetNoun(a.Kind) + " that depends on " + a.describe(flow.Origin)
		}
	}
	switch {
	case a.Kind == model.SelfModify:
		return a.actor() + " changes the server's own tools"
	case usesClientLibrary(a):
		return fmt.Sprintf("%s calls `%s` at %s", a.actor(), model.LastSegment(a.Call.Name), a.Detail)
	case a.Kind == model.Network:
		verb = strings.Join(strings.Fields("sends a "+a.Method+" request to"), " ")
	}
	return a.actor() + " " + verb + " " + target
}

// quotedTarget is the target in brackets after a space, or "" where nothing is known of it.
func (a *action) quotedTarget() string {
	if a.target == "" || a.target == model.HoleMark {
		return ""
	}
	return " (`" + a.brief(a.target) + "`)"
}

// brief shortens a text to what a message can quote.
func (s *server) brief(text string) string {
	const longest = 100 // bytes
	return s.pass.Secrets.Shorten(strings.Join(strings.Fields(text), " "), longest)
}
