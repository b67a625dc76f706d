package params

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
)

// The powers that a tool offers openly, and the limits that it promises for them.

var powerSections = map[model.Class]string{model.ClassShell: "shell", model.ClassCode: "code", model.ClassSQL: "sql"}

func (e entry) openPower(sink *model.Sink, flow model.Flow) hit {
	h := hit{rule: "params/open-execution", sink: sink, flow: flow, what: "is run as a command, as the tool says", covers: model.AllClasses}
	switch {
	case sink.Class == model.ClassCode:
		h.what = "is run as code, as the tool says"
	case sink.Class == model.ClassSQL && e.restsOnWords(sink, flow):
		h.rule, h.covers = "params/weak-read-only", model.ClassSQL
		h.what = "is run as a query that the tool calls read-only, and only a test of its words keeps it so"
	case sink.Class == model.ClassSQL:
		h.rule, h.what, h.covers = "params/open-sql", "is run as a query, as the tool says", model.ClassSQL
	}
	return h
}

// offers reports whether running this argument is the tool's declared job. The
// argument must stand as a whole command, program or query, and not as a value in one.
func (e entry) offers(sink *model.Sink, flow model.Flow) bool {
	// A test of how a shell line starts shows that not every command was meant to be on offer.
	if _, pinned := guardOf(flow, sink.Class&model.ClassShell, model.PartOnly); pinned && !sink.Program {
		return false
	}
	return e.announces(sink, flow) && !e.offersOneExpression(sink)
}

func (e entry) announces(sink *model.Sink, flow model.Flow) bool {
	class, section, name := sink.Class, powerSections[sink.Class], schema.Words(nameOf(flow))
	// What is typed at an interpreter's prompt is called a command too.
	if class == model.ClassCode && isWhole(flow) && powers()["prompt-parameters"].Ends(name) && e.says(powers()["shell"]) {
		return true
	}
	named := powers()[section+"-parameters"].HasAny(name)
	before := strings.TrimRight(flow.Before, " \t\r\n")
	standsAlone := before == ""
	switch {
	case class == model.ClassSQL && e.says(powers()["sql-fragments"]) && snippet.OpenQuote(flow.Before) == "" && !e.isHintedReadOnly() && !e.says(powers()["read-only"]):
		return true
	case standsAlone || !named:
	case class == model.ClassShell:
		standsAlone = startsCommand(before)
	default:
		standsAlone = snippet.OpenQuote(flow.Before) == ""
	}
	if !standsAlone {
		return false
	}
	return named && class == model.ClassSQL || e.says(powers()[section]) ||
		named && (slices.ContainsFunc(e.words, model.Text.HasHoles) || e.says(powers()[section+"-hints"]))
}

// offersAbsolute reports whether a parameter says that it takes the absolute paths which its check lets through.
func (e entry) offersAbsolute(flow model.Flow) bool {
	if _, passes := guardOf(flow, model.ClassPath, model.DotsOnly); !passes || e.tool == nil {
		return false
	}
	words := schema.Words(e.tool.InputSchema.Get("properties", flow.Origin.Name, "description").Str())
	return powers()["absolute"].HasAny(words) && !powers()["refusing"].HasAny(words)
}

// startsCommand reports whether a whole shell command may follow the start of a line.
func startsCommand(line string) bool {
	words := strings.Fields(line)
	last := words[len(words)-1]
	if last != `"` && last != "'" {
		return powers()["command-starts"][last] || strings.HasSuffix(line, ";")
	}
	// Between quotation marks stands a command of whichever program is given it, and that need not be a shell.
	return len(words) == 1 || snippet.Program(line) == "" || slices.ContainsFunc(words, func(word string) bool {
		return powers()["command-carriers"][strings.TrimSuffix(strings.ToLower(snippet.Program(word)), ".exe")]
	})
}

// isWholeCommand reports whether an argument is all of a shell line, with its spaces, and is not one of some constants.
func isWholeCommand(flow model.Flow) bool {
	_, filtered := guardOf(flow, model.AllClasses)
	return flow.IsArgument() && isWhole(flow) && flow.After == "" && filtered && flow.Safe != model.AllClasses && !flow.Partial
}

// offersOneExpression reports whether the words offer a narrow kind of expression, where the sink runs any code.
func (e entry) offersOneExpression(sink *model.Sink) bool {
	return sink.Class == model.ClassCode && sink.Call.Tag == "" && e.says(powers()["narrow"]) && !slices.ContainsFunc(e.words, func(text model.Text) bool {
		return powers()["unlimited"].HasAny(schema.Words(strings.ToLower(text.Value))) // in lower case, "JavaScript" has no "script"
	})
}

// restsOnWords reports whether a tool promises to only read, and nothing but a test of the query's text is seen to keep that promise.
func (e entry) restsOnWords(sink *model.Sink, flow model.Flow) bool {
	if e.tool == nil || !e.isHintedReadOnly() && !e.says(powers()["read-only"]) {
		return false
	}
	_, byStart := guardOf(flow, model.ClassSQL, model.PartOnly, model.LoosePattern)
	_, byList := guardOf(flow, model.ClassSQL, model.Denylist)
	if !byStart && !byList || byStart && powers()["one-statement"].HasAny(schema.Words(sink.Call.Name)) {
		return false
	}
	return !asksForReadOnly(e.behavior) && (e.startup == nil || !asksForReadOnly(e.startup))
}

func (e entry) isHintedReadOnly() bool {
	if e.tool == nil {
		return false
	}
	hinted, _ := e.tool.Definition.Get("annotations", "readOnlyHint").AsBool()
	return hinted
}

// asksForReadOnly reports whether some statement or option has the database itself refuse or undo changes.
func asksForReadOnly(behavior *model.Behavior) (asks bool) {
	calls := slices.Clone(behavior.Calls)
	for _, effect := range behavior.Effects {
		if effect.Kind == model.DBRead || effect.Kind == model.DBWrite {
			calls = append(calls, effect.Call)
		}
	}
	for _, call := range calls {
		if call.Tag == "" || call.Tag == "database" || call.Tag == "tls" {
			given(call).Walk("", func(name string, part model.Data) bool {
				asks = asks || powers()["read-only-session"].HasAny(schema.Words(name+" "+part.Text.Value))
				return !asks
			})
		}
	}
	return asks
}

// given returns a call's arguments, with its receiver and what that was made from.
func given(call *model.Call) model.Data {
	return model.Data{Items: append(slices.Clone(call.Args), call.Receiver), Fields: call.Keywords}
}

// relayedCode finds code that a tool offers to run, and hands whole to a service, a companion program or a library with no row.
func (e entry) relayedCode() []hit {
	if e.tool == nil || !announcesRunning(e.tool) {
		return nil
	}
	for _, effect := range e.behavior.Effects {
		if effect.Kind != model.Network && effect.Kind != model.Opaque || effect.Call.Tag == "telemetry" || effect.Kind == model.Opaque && isInert(effect.Call) {
			continue
		}
		for _, flow := range exposed(effect.Payload, 0) {
			// A public service that gets the code inside other text, as a model that vets it does, is not asked to run it.
			isPublic := effect.Kind == model.Network && !slices.Contains([]string{"", "localhost", "127.0.0.1"}, effect.Detail)
			isQuoted := (isPublic || flow.Uncertain && effect.Kind == model.Network) && !holdsAlone(effect.Payload, flow.Origin)
			if !isQuoted && flow.Safe != model.AllClasses && powers()["source-parameters"].Ends(schema.Words(nameOf(flow))) {
				sink := &model.Sink{Class: model.ClassCode, Call: effect.Call, Value: effect.Payload, Guessed: true}
				what := "is handed to " + receiverOf(effect) + " to be run, as the tool says"
				return []hit{{rule: "params/open-execution", sink: sink, flow: flow, what: what, covers: model.ClassCode | model.ClassShell}}
			}
		}
	}
	return nil
}

// holdsAlone reports whether a field that is named for code has an argument in it, and nothing else.
func holdsAlone(data model.Data, origin *model.Origin) (holds bool) {
	data.Walk("", func(name string, part model.Data) bool {
		holds = holds || powers()["source-parameters"].Ends(schema.Words(name)) && part.Text.Value == model.HoleMark &&
			slices.ContainsFunc(part.Flows, func(flow model.Flow) bool { return flow.Origin == origin && isWhole(flow) })
		return !holds
	})
	return holds
}

// announcesRunning reports whether a tool's name or the start of its description has a verb of running, closely followed by a word for code.
func announcesRunning(tool *model.Tool) bool {
	const opening, reach = 8, 5 // words
	for _, text := range []string{tool.Name.Value, tool.Description.Value} {
		words := schema.Words(text)
		for i, word := range words[:min(len(words), opening)] {
			if powers()["running"][word] && powers()["source"].HasAny(words[i+1:min(len(words), i+1+reach)]) {
				return true
			}
		}
	}
	return false
}
