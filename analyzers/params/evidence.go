package params

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// allArguments is the name of the origin that stands for every argument at once.
const allArguments = "arguments"

// doubts returns what is not shown of the way from a hit's argument to its sink.
func (e entry) doubts(h hit) (doubts model.Doubts) {
	note := func(doubt model.Doubts, holds bool) {
		if holds {
			doubts |= doubt
		}
	}
	guard, _ := mostTelling(h.flow, h.sink.Class)
	note(model.GuardOnSomePaths, guard.Weakness == model.Bypassed || guard.Weakness == model.OffByDefault)
	note(model.UnknownSink, h.receiver != "")
	note(model.UnknownStep, h.flow.Uncertain)
	note(model.OnlyOnWindows, isLaterItem(h))
	// A program is one word. Many constants beside the argument are the other items of a list whose order was lost.
	const manyWords = 3
	note(model.MixedValues, h.sink.Program && len(h.sink.Value.Choices) >= manyWords)
	note(model.UnknownWords, e.hook != "" && h.flow.Origin.Name == allArguments && (h.sink.Class == model.ClassCode || h.flow.Before == ""))
	note(model.OpenElsewhere, e.besideOpenRead && h.what == leavesBase && e.onlyReads(h) && hasFixedExtension(h.flow))
	before := true
	for _, effect := range e.behavior.Effects {
		if effect.Call.Span == h.sink.Call.Span {
			before = false
			note(model.UnknownSink, h.sink.Guessed && effect.Kind == model.Opaque)
		}
		note(model.UnknownGuard, before && mayRefuse(effect, h))
	}
	return doubts
}

// readsAnyPath reports whether a hit is a file's content, read from wherever the caller says, with no attempt to confine it.
func (e entry) readsAnyPath(h hit) bool {
	return h.what == namesAnyPath && h.flow.After == "" && h.sink.Call.Tag == "" && !h.flow.Uncertain && e.onlyReads(h)
}

func (e entry) onlyReads(h hit) (reads bool) {
	for _, effect := range e.behavior.Effects {
		if effect.Call.Span == h.sink.Call.Span {
			if reads = effect.Kind == model.FileRead; !reads {
				break
			}
		}
	}
	return reads
}

func hasFixedExtension(flow model.Flow) bool {
	extension := path.Ext(flow.After)
	return len(extension) > len(".") && !strings.Contains(extension, model.HoleMark)
}

// mayRefuse reports whether unknown code is given a hit's argument as it is, and
// either can only matter by throwing, or gives a verdict that the sink depends on.
func mayRefuse(effect *model.Effect, h hit) bool {
	call := effect.Call
	// A call that leads to the sink has several callees, and the unknown one is not run before it.
	if effect.Kind != model.Opaque || call.Recovering || slices.Contains(h.sink.Call.Via, call.Span) ||
		powers()["reporting"].HasAny(schema.Words(model.LastSegment(call.Name))) {
		return false
	}
	isGiven := slices.ContainsFunc(effect.Payload.Flows, func(flow model.Flow) bool {
		return flow.Origin == h.flow.Origin && flow.Field == h.flow.Field && !flow.Indirect && flow.After == "" && (flow.Before == "" || flow.Before == h.flow.Before)
	})
	return isGiven && (call.Result.Dropped || slices.ContainsFunc(h.sink.Call.Conditions, func(passed *model.Condition) bool {
		return passed.Test.Has(func(part *model.Expr) bool { return part == call.Expr })
	}))
}

// isLaterItem reports whether an argument stands in a list behind the one item that a shell takes for its script.
func isLaterItem(h hit) bool {
	call := h.sink.Call
	if h.sink.Class != model.ClassShell || h.sink.Program || !powers()["first-item-scripts"][call.Name] || len(call.Args) == 0 {
		return false
	}
	items := call.Args[0].Items
	shell, _ := call.Arguments().Field("shell")
	return len(items) > 1 && call.Args[0].Text.Value == "" && shell.Text.Value == "true" && len(exposed(items[0], model.ClassShell)) == 0
}

// brokenGuards are the weaknesses of a check that was meant for a class of sink, and is itself the line to fix.
var brokenGuards = map[model.Class][]model.Weakness{
	model.ClassPath:  {model.PrefixOnly, model.NotCanonical, model.DotsOnly, model.DotsResolved},
	model.ClassURL:   {model.PrefixOnly, model.HostText, model.LoosePattern},
	model.ClassShell: {model.PartialEscape},
	model.ClassSQL:   {model.PartialEscape},
}

// causeOf returns the line to fix, where other sinks may share it: a broken check, or
// else the place where the argument is spliced into a text. An open power has none.
func causeOf(h hit) model.Span {
	if h.isLesser() {
		return model.Span{}
	}
	weaknesses := brokenGuards[h.sink.Class]
	if guard, found := guardOf(h.flow, h.sink.Class, weaknesses...); found && len(weaknesses) > 0 && h.covers == 0 && h.what != namesAnyPath {
		return guard.Span
	}
	if steps := h.flow.Steps; len(steps) > 0 && !isWhole(h.flow) && h.covers == 0 && h.what != namesAnyPath && h.rule != "params/optional-root" {
		return steps[len(steps)-1].Span
	}
	return model.Span{}
}
