package params

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// scripts returns a sink for each file that a handler writes and then has a program run.
func (e entry) scripts() []*model.Sink {
	var sinks []*model.Sink
	for i, write := range e.behavior.Effects {
		file := write.Target.Text.Value
		if write.Kind != model.FileWrite || len(file) <= len(model.HoleMark) || len(exposed(write.Payload, 0)) == 0 {
			continue
		}
		for _, run := range e.behavior.Effects[i+1:] {
			if run.Kind != model.Process {
				continue
			}
			runs, isShell, isInterpreter := snippet.RunsFile(run.Target.Text.Value, file)
			sink := &model.Sink{Class: model.ClassCode, Call: run.Call, Value: write.Payload, Guessed: true}
			if isShell {
				sink.Class = model.ClassShell
			}
			// Any program can be given a file, so an unknown one runs it only if the tool says so.
			offered := func(flow model.Flow) bool { return e.offers(sink, flow) }
			if isShell || isInterpreter || runs && slices.ContainsFunc(exposed(sink.Value, sink.Class), offered) {
				sinks = append(sinks, sink)
			}
		}
	}
	return sinks
}

// operands returns a sink for each word that a well-known program takes as a path or a URL.
func (e entry) operands() []*model.Sink {
	var sinks []*model.Sink
	for _, sink := range e.behavior.Sinks {
		words := sink.Value.Items
		if sink.Class != model.ClassArgv || len(words) == 0 {
			continue
		}
		class := model.ClassPath
		if program := snippet.Program(words[0].Text.Value); powers()["url-programs"][program] {
			class = model.ClassURL
		} else if !powers()["path-programs"][program] {
			continue
		}
		for i := 1; i < len(words); i++ {
			if previous := words[i-1].Text.Value; previous == "--" || !takesValue(words[0].Text.Value, previous) {
				sinks = append(sinks, &model.Sink{Class: class, Call: sink.Call, Value: words[i]})
			}
		}
	}
	return sinks
}
