// Package sourcetest evaluates a few lines of source, for the tests of the engine's models.
// It imports lang, so they use it from a _test package.
package sourcetest

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang"
)

// Server returns the one server in some files, which are given as names and contents by turns.
func Server(tb testing.TB, namesAndContents ...string) *model.Server {
	tb.Helper()
	files := map[string]*model.File{}
	for pair := range slices.Chunk(namesAndContents, 2) {
		files[pair[0]] = &model.File{Path: pair[0], Data: pair[1]}
	}
	tree := &model.Tree{Name: "tree", Files: slices.Sorted(maps.Keys(files)), Read: func(name string) (*model.File, error) {
		if files[name] == nil {
			return &model.File{Path: name}, fs.ErrNotExist
		}
		return files[name], nil
	}}
	result, err := lang.Understand(tb.Context(), tree)
	if err != nil || len(result.Servers) != 1 {
		tb.Fatalf("found %d servers: %v", len(result.Servers), err)
	}
	return result.Servers[0]
}

// Outline spells a server's instructions, definitions and gaps, with "; " between.
// A tool has its parameters, its description and the kinds of its effects.
func Outline(server *model.Server) string {
	var parts []string
	for _, text := range server.Instructions {
		parts = append(parts, "instructions "+text.Value)
	}
	for _, tool := range server.Tools {
		var names []string
		for _, parameter := range tool.Parameters() {
			names = append(names, parameter.Key.Value)
		}
		line := tool.Name.Value + "(" + strings.Join(names, ", ") + ") " + tool.Description.Value
		for i := 0; tool.Handler != nil && i < len(tool.Handler.Effects); i++ {
			line += " => " + string(tool.Handler.Effects[i].Kind)
		}
		parts = append(parts, line)
	}
	for _, item := range slices.Concat(server.Prompts, server.Resources) {
		parts = append(parts, item.Name.Value+" "+item.Description.Value)
	}
	for _, gap := range server.Gaps {
		parts = append(parts, "gap: "+gap.Reason)
	}
	return strings.Join(parts, "; ")
}

// Spell writes a value like JSON with no quotes. What is unknown is "?", and so is the rest of an open object.
func Spell(v *model.Value) string {
	var parts []string
	for _, member := range v.Fields() {
		parts = append(parts, member.Key.Value+":"+Spell(member.Value))
	}
	for _, item := range v.Elements() {
		parts = append(parts, Spell(item))
	}
	if v == nil || v.Kind == model.Unknown {
		return "?"
	}
	if v.Open {
		parts = append(parts, "?")
	}
	switch v.Kind {
	case model.Object:
		return "{" + strings.Join(parts, " ") + "}"
	case model.Array:
		return "[" + strings.Join(parts, " ") + "]"
	default:
		return strings.ReplaceAll(v.Text.Value, model.HoleMark, "?")
	}
}

// Reaches reports whether an argument reaches a sink of a class with no sufficient guard.
func Reaches(behavior *model.Behavior, class model.Class) bool {
	return slices.ContainsFunc(behavior.Sinks, func(sink *model.Sink) bool {
		return sink.Class == class && slices.ContainsFunc(sink.Value.Flows, func(flow model.Flow) bool { return flow.IsArgument() && flow.Safe&class == 0 })
	})
}
