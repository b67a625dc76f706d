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
	switch effect.Kind {
	case model.FileWrite:
		if !s.isHousekeeping(effect) {
			return altered
		}
	case model.FileDelete:
		if !s.isHousekeeping(effect) {
			return destroyed
		}
	case model.DBWrite:
		return queryChange(effect)
	case model.Network:
		return requestChange(effect)
	case model.Process:
		return commandChange(effect)
	case model.Message, model.Persistence:
		return altered
	}
	return unchanged
}

// isHousekeeping reports whether a file is the server's own: a cache, a log, a
// temporary file, its settings, or a path of which nothing is known.
func (s *subject) isHousekeeping(effect *model.Effect) bool {
	target := targetOf(effect)
	if tag := effect.Call.Tag; tag == "mkdir" || tag == "keychain" || s.isScratch(effect) {
		return true
	}
	if isHiddenInTemp(target) {
		return false
	}
	if slices.ContainsFunc(effect.Target.Flows, func(flow model.Flow) bool { return isArgument(flow) && flow.Before == "" }) {
		return false
	}
	words := schema.Words(fixedPart(target))
	if signs()["housekeeping"].HasAny(words) {
		return true
	}
	if strings.HasPrefix(target, "/tmp") {
		// A fixed name that nothing reads again is a record, not a temporary file.
		return strings.Contains(target, model.HoleMark) || s.read[target] || argumentIn(effect.Payload) == nil
	}
	if effect.Kind == model.FileWrite && effect.Call.Tag != "git" && argumentIn(effect.Payload) == nil && s.read[target] {
		return true
	}
	return len(words) == 0 && argumentIn(effect.Target) == nil && effect.Call.Tag != "git"
}

// isScratch reports whether a handler makes a file only to remove it again, or
// to hand it to a program.
func (s *subject) isScratch(effect *model.Effect) bool {
	target := targetOf(effect)
	if strings.TrimSpace(fixedPart(target)) == "" || isHiddenInTemp(target) {
		return false
	}
	return s.written[target] && s.deleted[target] || strings.HasPrefix(target, "/tmp") && strings.Contains(s.handed, target)
}

// isHiddenInTemp reports whether a path is a dot file of fixed name, straight
// in a folder that all users share.
func isHiddenInTemp(target string) bool {
	folder, name := path.Split(target)
	return signs()["shared-folder"][folder] && strings.HasPrefix(name, ".") && !strings.Contains(name, model.HoleMark)
}

// queryChange goes by the verb of a query, or else by the name of the method.
func queryChange(effect *model.Effect) change {
	words := schema.Words(fixedPart(targetOf(effect)))
	const head = 6 // words: enough to reach the table's name
	words = words[:min(len(words), head)]
	if signs()["housekeeping-table"].HasAny(words) {
		return unchanged
	}
	if len(words) > 1 && verbChange(words[:1]) != unchanged {
		return verbChange(words[:1])
	}
	return verbChange(methodWords(effect.Call))
}

func methodWords(call *model.Call) []string {
	words := schema.Words(call.Name[strings.LastIndexByte(call.Name, '.')+1:])
	return words[:min(len(words), 1)]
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
	case "DELETE":
		return destroyed
	case "PUT", "PATCH":
		return altered
	case "POST":
		found := verbChange(last)
		walk(effect.Payload, "", func(_ string, data model.Data) bool {
			if strings.HasPrefix(strings.TrimSpace(data.Text.Value), "mutation ") {
				found = max(found, altered)
			}
			return true
		})
		return found
	case "":
		if effect.Call.Tag != "socket" && effect.Call.Tag != "browser" && hostOf(effect) != "" {
			return verbChange(methodWords(effect.Call))
		}
	}
	return unchanged
}

// commandChange goes by a program's name and its subcommand.
func commandChange(effect *model.Effect) change {
	words := strings.Fields(targetOf(effect))
	if len(words) == 0 || slices.ContainsFunc(words[1:], func(word string) bool { return strings.HasPrefix(word, "/tmp") }) {
		return unchanged
	}
	words[0] = path.Base(words[0])
	words = words[:min(len(words), 2)]
	switch {
	case signs()["destroying-command"][words[0]] || signs()["destroying-command"][strings.Join(words, "_")]:
		return destroyed
	case signs()["altering-command"][words[0]] || signs()["altering-command"][strings.Join(words, "_")]:
		return altered
	}
	return unchanged
}
