package params

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/snippet"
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
