package auth

import (
	"maps"
	"slices"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var (
	vocabulary = sync.OnceValue(func() map[string]table.Set {
		sets := table.Sets("auth/words.txt")
		maps.Copy(sets, table.Sets("auth/options.txt"))
		return sets
	})
	optionRows = sync.OnceValue(func() map[string][]string { return table.Sections("auth/options.txt") })
	// languages maps a language and a key of languages.txt to its words.
	languages = sync.OnceValue(func() map[[2]string][]string {
		index := map[[2]string][]string{}
		for _, row := range table.Rows("auth/languages.txt") {
			index[[2]string{row.Section, row.Words[0]}] = row.Words[1:]
		}
		return index
	})
)

// convention returns what languages.txt has under a key for the unit's language.
func (u *unit) convention(key string) []string { return languages()[[2]string{u.Language, key}] }

// wordsInLine is how many words of a text are kept off the heap. Names and tests are split very often.
const wordsInLine = 32

// mentions reports whether the start of a name or a message has a word of a section.
func mentions(text, section string) bool {
	const reach = 600 // bytes
	var room [wordsInLine]string
	return vocabulary()[section].HasAny(schema.AppendWords(room[:0], text[:min(len(text), reach)]))
}

// endsIn reports whether a name ends in a word of a section.
func endsIn(name, section string) bool {
	const reach = 64 // bytes: more than any two words of a table
	var room [wordsInLine]string
	return vocabulary()[section].Ends(schema.AppendWords(room[:0], name[max(len(name)-reach, 0):]))
}

// walk visits a value and all its parts, each with the nearest field name above it.
func walk(data model.Data, visit func(name string, data model.Data)) {
	data.Walk("", func(name string, part model.Data) bool {
		visit(name, part)
		return true
	})
}

// option returns the shallowest keyword or field of one of the names that is not null.
func option(data model.Data, names ...string) (model.Data, bool) {
	for level := []*model.Data{&data}; len(level) > 0; {
		var next []*model.Data
		for _, one := range level {
			for i := range one.Fields {
				field := &one.Fields[i]
				if slices.Contains(names, field.Name) && !isNull(field.Data) {
					return field.Data, true
				}
				next = append(next, &field.Data)
			}
			for i := range one.Items {
				next = append(next, &one.Items[i])
			}
		}
		level = next
	}
	return model.Data{}, false
}

// isNull is also true of an empty string, of a function and of an object that has only methods.
func isNull(data model.Data) bool {
	return data.Text.Value == "" && data.Name == "" && len(data.Choices)+len(data.Items)+len(data.Fields)+len(data.Flows) == 0
}

// spellings returns the constants that a value may be. A setting is its default.
func spellings(data model.Data) []string {
	if text, constant := data.Constant(); constant {
		return []string{text}
	}
	var all []string
	for _, choice := range data.Choices {
		all = append(all, choice.Value)
	}
	return all
}

func is(data model.Data, text string) bool {
	constant, _ := data.Constant()
	return constant == text
}

// flowsOf returns the flows of all a call's arguments.
func flowsOf(call *model.Call) []model.Flow {
	var flows []model.Flow
	for _, arg := range call.Args {
		flows = append(flows, arg.Flows...)
	}
	for _, keyword := range call.Keywords {
		flows = append(flows, keyword.Data.Flows...)
	}
	return flows
}

// readsRequest reports whether some flow is a part of the request whose path has a word of a section.
func readsRequest(flows []model.Flow, section string) bool {
	return slices.ContainsFunc(flows, func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromRequest && endsIn(flow.Origin.Name, section)
	})
}

// readsSetting is the same for a variable or an option, by any word of its name.
func readsSetting(flows []model.Flow, section string) bool {
	return slices.ContainsFunc(flows, func(flow model.Flow) bool {
		return flow.Origin.Kind == model.FromEnvironment && mentions(flow.Origin.Name, section)
	})
}

// isIdentity reports whether a flow is what the server has learnt of its caller, and not what the caller wrote.
func isIdentity(flow model.Flow) bool {
	return flow.Origin.Kind == model.FromRequest && !mentions(flow.Origin.Name, "raw-request")
}

// isOptIn reports whether a call waits for a switch: a test of the operator's
// settings alone, which fails by default or whose default is not known.
// It also counts an insecure option that is set on some paths only.
func isOptIn(call *model.Call) bool {
	return switchesOffAtTimes(call.Arguments(), false) || slices.ContainsFunc(call.Conditions, func(c *model.Condition) bool {
		// A setting that the server refuses to start without is no switch.
		return (c.OptIn || !c.Usual && onlySettings(c.Flows)) && !c.Rejects && !wordsOf(c.Test).has("transport") && !readsSetting(c.Flows, "transport")
	})
}

// switchesOffAtTimes reports whether an insecure option lies in a part of the options that is not always there.
func switchesOffAtTimes(options model.Data, atTimes bool) bool {
	// An object has no text, so one that has is the join of several.
	atTimes = atTimes || options.Optional || options.Text.Value != "" && options.Name == ""
	return slices.ContainsFunc(options.Items, func(item model.Data) bool { return switchesOffAtTimes(item, atTimes) }) ||
		slices.ContainsFunc(options.Fields, func(field model.Field) bool {
			return (atTimes || field.Data.Optional) && isSwitchedOff(field.Name, field.Data) || switchesOffAtTimes(field.Data, atTimes)
		})
}

func isSwitchedOff(name string, data model.Data) bool {
	return is(data, "true") && vocabulary()["expiry-ignored"][name] || is(data, "false") &&
		slices.ContainsFunc([]string{"signature", "audience", "issuer", "expiry", "tls"}, func(part string) bool { return vocabulary()[part+"-needs"][name] })
}

func onlySettings(flows []model.Flow) bool {
	return len(flows) > 0 && !slices.ContainsFunc(flows, func(flow model.Flow) bool { return flow.Origin.Kind != model.FromEnvironment })
}

// mounted returns where a library's middleware is put to use whose name has a word of a section.
func (s *server) mounted(section string) (at model.Span) {
	for _, call := range s.ownCalls(s.startup, "middleware", "route", "server", "serve") {
		found := call.Tag != "server" && call.Tag != "serve" && mentions(call.Name, section)
		given := call.Arguments()
		if call.Tag == "server" || call.Tag == "serve" {
			given, _ = option(given, "middleware")
		}
		// What a middleware was made from is its own business.
		for _, one := range append(slices.Clone(given.Items), fieldValues(given)...) {
			found = found || mentions(one.Name, section) ||
				one.Name == "" && slices.ContainsFunc(append(slices.Clone(one.Items), fieldValues(one)...), func(d model.Data) bool { return mentions(d.Name, section) })
		}
		if found {
			return call.Span
		}
	}
	return at
}

func fieldValues(data model.Data) []model.Data {
	values := make([]model.Data, len(data.Fields))
	for i, field := range data.Fields {
		values[i] = field.Data
	}
	return values
}

// firstCall returns the first call in any unit with one of the tags, or nowhere.
func (s *server) firstCall(tags ...string) (at model.Span) {
	for _, u := range s.units {
		if calls := s.ownCalls(u, tags...); len(calls) > 0 {
			return calls[0].Span
		}
	}
	return at
}

// firstOf returns the first place that is somewhere.
func firstOf(places ...model.Span) (at model.Span) {
	if i := slices.IndexFunc(places, func(place model.Span) bool { return !place.IsZero() }); i >= 0 {
		return places[i]
	}
	return at
}

// trace returns the way from a handler to a call.
func trace(call *model.Call, message string) []model.Step {
	var steps []model.Step
	for _, span := range call.Via {
		steps = append(steps, model.Step{Span: span, Message: "goes into this call"})
	}
	return append(steps, model.Step{Span: call.Span, Message: message})
}
