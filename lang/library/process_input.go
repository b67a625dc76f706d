package library

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var consoles = sync.OnceValue(func() map[string]table.Set { return table.Sets("engine/consoles.txt") })

// recordTyped records what a call writes to a program that an earlier call started.
func recordTyped(m *eval.Machine, r *ledger.Recording) {
	input := valueAt(m, r.Site, r.Row.Input)
	if input == nil || !input.HasArgument() {
		return
	}
	for v, depth := r.Site.Callee, 0; v != nil && v.Made != nil && depth < eval.MaxDepth; v, depth = v.Made.From, depth+1 {
		starter := v.Made.From
		if !v.Made.Call || !starter.IsLibrary() || starter.Name.Row() == nil || starter.Name.Row().Effect != string(model.Process) {
			continue
		}
		start := &ledger.Recording{Site: &value.Site{Name: starter.Name, Callee: starter, Args: v.Made.Args, Span: v.Made.Span}, Row: starter.Name.Row()}
		if start.Row.Argv == nil {
			recordInput(m, r, targetOf(m, start).Or(value.Any), input)
			return
		}
		for _, argv := range commandLines(m, start, false) {
			nameInterpreter(argv)
			recordInput(m, r, commandText(m, withProgramName(m, argv).Value()), input)
		}
		return
	}
}

// recordInput records a program's input, which may be nil, where the program runs what it reads.
func recordInput(m *eval.Machine, r *ledger.Recording, line, input *Value) {
	if input == nil || input.Kind == value.Ref {
		return
	}
	if class := inputClass(strings.Fields(line.Render().Value)); class != 0 {
		m.Ledger.Sink(r, class, input)
	}
}

// inputClass returns what a command takes its standard input for, and 0 for mere data.
func inputClass(words []string) model.Class {
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return consoles()["other-source"][strings.ToLower(word)] }) && !slices.Contains(words, "-") {
		return 0
	}
	program := strings.TrimRight(strings.TrimSuffix(strings.ToLower(snippet.Program(words[0])), ".exe"), "0123456789.")
	// After a lone dash, the operands are the script's own.
	options := words[1:]
	if i := slices.IndexFunc(options, func(word string) bool { return word == "-" || word == "-s" }); i >= 0 {
		options = options[:i]
	}
	switch hasScript := slices.ContainsFunc(options, func(word string) bool { return word[0] != '-' }); {
	case consoles()["databases"][program]:
		return model.ClassSQL
	case hasScript:
	case consoles()["shells"][program]:
		return model.ClassShell
	case consoles()["interpreters"][program]:
		return model.ClassCode
	}
	return 0
}
