// Package profile says what a server can do, for the reviewer who has to admit it. It judges nothing.
package profile

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/analyzers/dci"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/secret"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var words = sync.OnceValue(func() map[string]table.Set { return table.Sets("profile.txt") })

// A Profile holds sorted lists, which are not redacted.
type Profile struct {
	// Secrets name the credentials that the code reads, or that its launch hands to it.
	Secrets []string
	// Outside are the tools that bring text which others wrote to the model, RunsCode those that run
	// a command or code of the caller's, and AnyHost those that contact a host of the caller's choosing.
	Outside, RunsCode, AnyHost []string
}

// Of goes by the code of the tools, and by their definitions where it was not seen.
func Of(server *model.Server) Profile {
	p := Profile{Secrets: secretsOf(server)}
	for _, tool := range server.Tools {
		for list, has := range map[*[]string]bool{&p.Outside: bringsOutsideText(tool), &p.RunsCode: runsCode(tool), &p.AnyHost: dci.ContactsAnyHost(tool)} {
			if has {
				*list = append(*list, tool.Name.Value)
			}
		}
	}
	for _, list := range []*[]string{&p.Secrets, &p.Outside, &p.RunsCode, &p.AnyHost} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return p
}

func secretsOf(server *model.Server) []string {
	var names []string
	for _, behavior := range server.Behaviors() {
		for _, effect := range behavior.Effects {
			if effect.Kind == model.Env && secret.IsName(effect.Detail) || effect.Kind == model.SecretRead && effect.Detail != "" {
				names = append(names, effect.Detail)
			}
		}
	}
	for _, launch := range server.Launches {
		for _, setting := range slices.Concat(launch.Env, launch.Headers) {
			if secret.IsName(setting.Name.Value) {
				names = append(names, setting.Name.Value)
			}
		}
		for _, question := range launch.Questions {
			if question.Secret {
				names = append(names, question.Name.Value)
			}
		}
	}
	return names
}

func bringsOutsideText(tool *model.Tool) bool {
	return dci.BringsOutsideText(tool) || words()["web"].HasAny(schema.Words(tool.Name.Value)) ||
		tool.Handler != nil && slices.ContainsFunc(tool.Handler.Results, func(result model.Data) bool { return model.Holds(result.Flows, model.FromResponse) })
}

func runsCode(tool *model.Tool) bool {
	if tool.Handler != nil && slices.ContainsFunc(tool.Handler.Sinks, func(sink *model.Sink) bool {
		return sink.Class&(model.ClassShell|model.ClassCode) != 0 &&
			slices.ContainsFunc(sink.Value.Flows, func(flow model.Flow) bool { return flow.IsArgument() && flow.Safe&sink.Class == 0 })
	}) {
		return true
	}
	// Code may be run elsewhere, as in a browser or at a service, so the definition counts even where the handler was seen.
	name := schema.Words(tool.Name.Value)
	takesCode := slices.ContainsFunc(tool.Parameters(), func(parameter model.Member) bool { return words()["code"].Ends(schema.Words(parameter.Key.Value)) })
	if tool.Parameters() == nil && tool.Handler == nil {
		takesCode = words()["code"].HasAny(name) || words()["code"].HasAny(strings.Fields(strings.ToLower(tool.Description.Value)))
	}
	return words()["running"].HasAny(name) && takesCode
}
