package params

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// Where no row says what a call does with a value, the value's shape and role say what it is.

var roles = sync.OnceValue(func() map[string]table.Set { return table.Sets("params/roles.txt") })

// A handover is an argument in one value that a library with no row, or a service, is given.
type handover struct {
	effect *model.Effect
	flow   model.Flow
	// key has the words of the option or field that holds the value, and function those of the callee's last segment.
	key, function []string
}

// guesses judges the values that leave the audited code with no row to say what they are.
func (e entry) guesses() []hit {
	var hits []hit
	for _, effect := range e.behavior.Effects {
		if effect.Kind != model.Network && (effect.Kind != model.Opaque || isInert(effect.Call)) {
			continue
		}
		var judged model.Class
		for _, sink := range e.behavior.Sinks {
			if sink.Call.Span == effect.Call.Span {
				judged |= sink.Class
			}
		}
		effect.Call.Arguments().Walk("", func(key string, part model.Data) bool {
			flows := exposed(part, 0)
			for _, given := range e.handovers(effect, key, part, flows) {
				class, flow := e.classOf(given), given.flow
				if class == 0 || class&judged != 0 || class == model.ClassSQL && e.isQueryItself(flow, flows) {
					continue
				}
				sink := &model.Sink{Class: class, Call: effect.Call, Value: model.Data{Text: part.Text, Flows: []model.Flow{flow}}, Guessed: true}
				if h, found := e.judge(sink); found && h.sink == sink && (h.covers == 0 || class != model.ClassSQL) {
					h.receiver, judged = receiverOf(effect), judged|class
					hits = append(hits, h)
				}
			}
			return len(flows) > 0 || part.Name == ""
		})
	}
	return hits
}

// handovers returns the arguments that stand in a value itself, and not in its parts.
// Where all the arguments are handed on together, each free text among them is an option of its own name.
func (e entry) handovers(effect *model.Effect, key string, part model.Data, flows []model.Flow) (all []handover) {
	function := schema.Words(model.LastSegment(effect.Call.Name))
	for _, flow := range flows {
		if flow.Origin.Name != allArguments || e.tool == nil || e.tool.InputSchema.Get("properties", allArguments) != nil {
			if len(part.Fields)+len(part.Items) == 0 {
				all = append(all, handover{effect, flow, schema.Words(key), function})
			}
			continue
		}
		for _, parameter := range e.tool.Parameters() {
			name, declared := parameter.Key.Value, parameter.Value
			if _, replaced := part.Field(name); !replaced && slices.Contains(schema.Types(declared), "string") && declared.Get("enum") == nil && declared.Get("pattern") == nil {
				flow.Origin = &model.Origin{Kind: model.FromArgument, Name: name, Span: parameter.Key.Span, Owner: flow.Origin.Owner}
				all = append(all, handover{effect, flow, schema.Words(name), function})
			}
		}
	}
	return all
}

// isQueryItself reports whether an argument is meant to be a query or a clause: it, or one that is named for the
// language, is sent whole at other times; or it has a clause's name, and either no quotes around it
// or words that name its language.
func (e entry) isQueryItself(flow model.Flow, beside []model.Flow) bool {
	return slices.ContainsFunc(beside, func(other model.Flow) bool {
		return isWhole(other) && (other.Origin == flow.Origin || other.After == "" && roles()["query-languages"].Ends(schema.Words(nameOf(other))))
	}) ||
		roles()["clause-parameters"].HasAny(schema.Words(nameOf(flow))) && (snippet.OpenQuote(flow.Before) == "" || e.says(roles()["query-languages"]))
}

func isInert(call *model.Call) bool {
	return roles()["inert-calls"].HasAny(schema.Words(model.LastSegment(call.Name)))
}

// receiverOf names the library or the service that an effect hands its values to.
func receiverOf(effect *model.Effect) string {
	if effect.Kind == model.Opaque {
		return cmp.Or(effect.Detail, "the method `"+model.LastSegment(effect.Call.Name)+"`")
	}
	return cmp.Or(effect.Detail, "another program")
}

// classOf returns the class of sink that a handover reads as, or 0.
func (e entry) classOf(h handover) model.Class {
	isSpliced := !isWhole(h.flow)
	switch {
	case isSpliced && h.readsAsShellLine():
		return model.ClassShell
	case isSpliced && h.readsAsQuery():
		return model.ClassSQL
	case isSpliced && h.readsAsCode():
		return model.ClassCode
	case h.effect.Kind != model.Opaque || h.effect.Detail == "" || h.flow.Uncertain:
		return 0
	case e.isOfferedProgram(h):
		return model.ClassShell
	case e.isAddress(h):
		return model.ClassURL
	case e.isPath(h):
		return model.ClassPath
	}
	return 0
}

// is reports whether the name of the option, or a word of a library's function, gives a value a role.
func (h handover) is(role string) bool {
	return roles()[role+"-names"].Ends(h.key) || len(h.key) == 0 && h.effect.Kind == model.Opaque && roles()[role+"-calls"].HasAny(h.function)
}

// name returns the words of the option that holds the value, or else those of the tool's parameter.
func (h handover) name() []string {
	if len(h.key) > 0 {
		return h.key
	}
	return schema.Words(nameOf(h.flow))
}

func (h handover) text() string { return h.flow.Before + model.HoleMark + h.flow.After }

var (
	shellSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w./-]+ (.* )?(--?[a-zA-Z]|\| |&& )`) })
	// A value stands in a call's brackets, or is assigned.
	codeSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w[(\[][^()\n]*|\w ?= ?["'` + "`" + `]?)$`) })
	// A value is quoted after a comparison, or after the name of a GraphQL argument.
	comparison = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\w ?(==?|!=|=?~) ?|\w (eq|ne|contains|like|has) |\(.*\w: )["'][%*]?$`)
	})
	queryStage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\|>? ?([a-zA-Z]+)[ (][^|]`) })
)

func (h handover) readsAsShellLine() bool {
	line := strings.TrimSpace(h.text())
	isKnown, hasSyntax := roles()["programs"][snippet.Program(line)] && strings.Contains(h.flow.Before, " "), shellSyntax().MatchString(line)
	return h.is("shell") && (isKnown || hasSyntax) || h.effect.Kind == model.Opaque && len(h.key) == 0 && isKnown && hasSyntax
}

func (h handover) readsAsCode() bool { return h.is("code") && codeSyntax().MatchString(h.flow.Before) }

func (h handover) readsAsQuery() bool {
	stages := 0
	for _, match := range queryStage().FindAllStringSubmatch(h.text(), -1) {
		if roles()["query-stages"][strings.ToLower(match[1])] {
			stages++
		}
	}
	return h.is("query") && (stages > 0 || comparison().MatchString(h.flow.Before)) || stages > 1 && len(h.key) == 0
}

// isOfferedProgram reports whether a library is given, to start, a program that the tool says it runs.
func (e entry) isOfferedProgram(h handover) bool {
	return roles()["program-names"].Ends(h.key) && h.flow.After == "" && powers()["shell-parameters"].Ends(schema.Words(nameOf(h.flow))) &&
		e.says(powers()["launching"]) && e.offers(&model.Sink{Class: model.ClassShell, Program: true}, h.flow)
}

// isAddress reports whether a library is given a URL to fetch, or a host to talk to. The client
// of a service, which has a key to it, passes a URL on to be fetched from there.
func (e entry) isAddress(h handover) bool {
	hasKey := holdsCredential(h.effect.Call)
	if roles()["host-names"].Ends(h.name()) {
		return holdsCredential(&model.Call{Args: h.effect.Call.Args, Keywords: h.effect.Call.Keywords}) || roles()["host-calls"].Ends(h.function)
	}
	isURL := roles()["url-names"].Ends(h.name()) || strings.Contains(h.flow.Before, "://") ||
		len(h.key) == 0 && len(h.effect.Call.Args) == 1 && roles()["url-calls"].HasAny(h.function) && e.says(roles()["url-names"])
	return isURL && !hasKey && (roles()["url-calls"].HasAny(schema.Words(h.effect.Call.Name)) || len(h.key) == 0 && e.says(roles()["url-calls"]))
}

func (e entry) isPath(h handover) bool {
	isNamed := roles()["path-names"].Ends(h.name()) || roles()["vague-path-names"].Ends(h.name()) && e.says(roles()["local-files"])
	return isNamed && roles()["path-calls"].HasAny(h.function) && !holdsCredential(h.effect.Call)
}

// holdsCredential reports whether a call, or the client that makes it, is given a secret of the server's own.
func holdsCredential(call *model.Call) (holds bool) {
	isSecret := func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromEnvironment && secret.IsName(flow.Origin.Name)
	}
	given(call).Walk("", func(name string, part model.Data) bool {
		isSet := len(part.Items)+len(part.Fields) > 0 || part.Text.Value != "" && part.Name == "" // as against null, or a library's default
		isCallers := model.Holds(part.Flows, model.FromArgument, model.FromRequest) && !model.Holds(part.Flows, model.FromEnvironment)
		holds = holds || slices.ContainsFunc(part.Flows, isSecret) || (name == "auth" || secret.IsName(name)) && isSet && !isCallers
		return !holds
	})
	return holds
}
