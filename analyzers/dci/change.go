package dci

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// A change is what an effect is known to do to something of the user's.
type change uint8

const (
	unchanged change = iota
	altered
	destroyed
)

// change leaves out the server's housekeeping, and whatever source leaves in doubt.
func (s *subject) change(effect *model.Effect) change {
	if s.isUpkeep(effect) {
		return unchanged
	}
	switch effect.Kind {
	case model.FileWrite:
		if s.empties(effect) {
			return destroyed
		}
		if !s.isHousekeeping(effect) {
			return altered
		}
	case model.FileDelete:
		if !s.isHousekeeping(effect) {
			return destroyed
		}
	case model.DBWrite:
		if s.isCache(effect) || isFarFetched(effect) {
			break
		}
		if found := queryChange(effect); found != destroyed || isSweeping(effect) || !s.refills(effect) {
			return found
		}
		return altered // some rows are replaced
	case model.Network:
		// Generated clients call every POST "create", even the one that gets a lookup its answer.
		if !isClientCall(effect) || s.says.job == acting || s.kinds[model.Network] > 1 || !slices.Equal(methodWords(effect.Call), []string{"create"}) {
			return requestChange(effect)
		}
	case model.Process:
		return commandChange(effect)
	case model.Message, model.Persistence:
		return altered
	}
	return unchanged
}

func (s *subject) changes(effect *model.Effect) bool { return s.change(effect) != unchanged }

// queryChange goes by the verb of a query, or else by the name of the method.
func queryChange(effect *model.Effect) change {
	words := schema.Words(fixedPart(targetOf(effect)))
	const head = 6 // words: enough to reach the table's name
	words = words[:min(len(words), head)]
	if signs()["housekeeping-table"].HasAny(words) && (!signs()["record-table"].HasAny(words) || !isSweeping(effect)) {
		return unchanged
	}
	if len(words) > 1 && verbChange(words[:1]) != unchanged {
		return verbChange(words[:1])
	}
	return verbChange(methodWords(effect.Call))
}

// methodWords returns the first word of a method's name. A client that sends
// commands is as good as the command that it is given.
func methodWords(call *model.Call) []string {
	name := call.Name
	if strings.HasSuffix(name, ".send") && len(call.Args) > 0 {
		name = call.Args[0].Name
	}
	words := schema.Words(name[strings.LastIndexByte(name, '.')+1:])
	if len(words) > 1 && words[0] == "flush" {
		return words[:2] // alone, it only writes out what is pending
	}
	return words[:min(len(words), 1)]
}

// makesNothingLasting reports whether a client's method asks for an answer, though it is called "create".
func makesNothingLasting(effect *model.Effect) bool {
	words := schema.Words(effect.Call.Name[strings.LastIndexByte(effect.Call.Name, ')')+1:])
	return signs()["session-route"].HasAny(words) || signs()["passing"].HasAny(words) || signs()["model-host"][domainOf(hostOf(effect))]
}

func verbChange(words []string) change {
	switch {
	case signs()["destroying"].HasAny(words):
		return destroyed
	case signs()["altering"].HasAny(words):
		return altered
	}
	return unchanged
}

// requestChange takes a POST for a change only where its route or its body
// says so, because searches and GraphQL queries are posted too.
func requestChange(effect *model.Effect) change {
	route, _, _ := strings.Cut(targetOf(effect), "?")
	last := schema.Words(fixedPart(route[strings.LastIndexByte(route, '/')+1:]))
	if isTelemetry(effect) || signs()["session-route"].HasAny(schema.Words(fixedPart(route))) {
		return unchanged
	}
	switch effect.Method {
	case methodDelete:
		return destroyed
	case methodPut, methodPatch:
		return altered
	case methodPost:
		found := verbChange(last)
		walk(effect.Payload, "", func(_ string, data model.Data) bool {
			if strings.HasPrefix(strings.TrimSpace(data.Text.Value), "mutation ") {
				found = max(found, altered)
			}
			return true
		})
		return found
	case "":
		if isClientCall(effect) && !makesNothingLasting(effect) {
			return verbChange(methodWords(effect.Call))
		}
	}
	return unchanged
}

// commandChange returns the greatest change among the commands of a line.
func commandChange(effect *model.Effect) change {
	if len(effect.Target.Items) > 0 {
		return programChange(strings.Fields(targetOf(effect)))
	}
	found := unchanged
	for command := range strings.FieldsFuncSeq(targetOf(effect), func(r rune) bool { return r == ';' || r == '&' }) {
		found = max(found, programChange(strings.Fields(command)))
		if strings.ContainsAny(command, `"'`) {
			break // what follows may be quoted text
		}
	}
	return found
}

// programChange goes by a program's name and the two words after it.
func programChange(words []string) change {
	if len(words) == 0 || slices.ContainsFunc(words[1:], func(word string) bool { return strings.HasPrefix(word, "/tmp") }) {
		return unchanged
	}
	words[0] = path.Base(words[0])
	for n := range min(len(words), 3) {
		switch command := strings.ToLower(strings.Join(words[:n+1], "_")); {
		case signs()["destroying-command"][command]:
			return destroyed
		case signs()["altering-command"][command]:
			return altered
		}
	}
	return unchanged
}
