package params

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var powers = sync.OnceValue(func() map[string]table.Set { return table.Sets("params/powers.txt") })

// A hit is an argument that reaches a sink, and the rule that it falls under.
type hit struct {
	rule string
	sink *model.Sink
	flow model.Flow
	// what completes the sentence that starts with the argument's name.
	what string
	// covers holds the classes that are moot once this power is offered openly.
	covers model.Class
	// receiver is the library or service that a sink was guessed for, or "".
	receiver string
	// atLeast raises a rule that is only info by itself.
	atLeast model.Severity
}

// exposed returns the flows by which an argument reaches a value unguarded.
func exposed(data model.Data, class model.Class) []model.Flow {
	flows := slices.DeleteFunc(slices.Clone(data.Flows), func(flow model.Flow) bool {
		return flow.Origin.Kind != model.FromArgument || flow.Indirect || flow.Safe&class != 0
	})
	// The surest flow is the one to show.
	slices.SortStableFunc(flows, func(a, b model.Flow) int {
		if a.Uncertain == b.Uncertain {
			return 0
		} else if a.Uncertain {
			return 1
		}
		return -1
	})
	return flows
}

func isWhole(flow model.Flow) bool { return strings.TrimSpace(flow.Before) == "" }

func (e entry) judge(sink *model.Sink) (hit, bool) {
	flows := exposed(sink.Value, sink.Class)
	if isOnlyCompiled(sink) {
		return hit{}, false
	}
	switch sink.Class {
	case model.ClassArgv:
		return judgeOptions(sink)
	case model.ClassPath:
		if sink.Call.Tag == "list" {
			flows = slices.DeleteFunc(flows, e.confinesMatches)
		}
		if sink.BareName {
			return judgeBareName(sink, flows)
		}
		return judgePath(sink, flows)
	case model.ClassPattern:
		return e.judgePattern(sink, flows)
	case model.ClassURL:
		flows = slices.DeleteFunc(flows, func(flow model.Flow) bool { return !choosesHost(flow) || e.stopsRedirects(sink, flow) })
	case model.ClassShell, model.ClassCode, model.ClassSQL:
		if i := slices.IndexFunc(flows, func(flow model.Flow) bool { return e.offers(sink, flow) }); i >= 0 {
			return e.openPower(sink, flows[i]), true
		}
		if len(flows) == 0 && sink.Class == model.ClassShell && !sink.Program {
			if i := slices.IndexFunc(sink.Value.Flows, isWholeCommand); i >= 0 && e.announces(sink, sink.Value.Flows[i]) {
				return e.openPower(sink, sink.Value.Flows[i]), true
			}
			return judgeOptionsInLine(sink)
		}
	default:
	}
	kind, known := kindOf(sink.Class)
	if len(flows) == 0 || !known {
		return hit{}, false
	}
	h := hit{rule: kind.rule, sink: sink, flow: flows[0], what: kind.spliced}
	switch {
	case sink.Program:
		h.what = "chooses the program to start, which the tool does not say"
	case isWhole(h.flow) && (h.flow.After == "" || sink.Class == model.ClassURL):
		h.what = kind.whole
	}
	return h, true
}

// isOnlyCompiled reports whether code is compiled to test its syntax, and the result thrown away.
func isOnlyCompiled(sink *model.Sink) bool {
	return sink.Class == model.ClassCode && sink.Call.Result.Dropped && powers()["compilers"][sink.Call.Name]
}

// stopsRedirects reports whether a request to a tested address is told, by a call that is chained to it, to follow no redirect.
func (e entry) stopsRedirects(sink *model.Sink, flow model.Flow) bool {
	_, tested := guardOf(flow, model.ClassURL, model.RedirectsUnchecked)
	return tested && slices.ContainsFunc(e.behavior.Calls, func(call *model.Call) bool {
		return call.Tag == "redirect-limit" && call.Span.Contains(sink.Call.Span) && len(call.Args) > 0 && call.Args[0].Text.Value == "0"
	})
}

// choosesHost reports whether an argument stands where it can decide a URL's host.
func choosesHost(flow model.Flow) bool {
	if isWhole(flow) {
		return true
	}
	_, authority, found := strings.Cut(flow.Before, "//")
	return found && !strings.ContainsAny(authority, "/?#") && !strings.HasSuffix(authority, model.HoleMark)
}

const leavesBase, namesAnyPath = "can lead a path out of its base folder", "can name any path"

func judgePath(sink *model.Sink, flows []model.Flow) (hit, bool) {
	if len(flows) == 0 {
		for _, flow := range sink.Value.Flows {
			if _, optional := guardOf(flow, model.ClassPath, model.OptionalRoot); optional && !flow.Indirect {
				return hit{rule: "params/optional-root", sink: sink, flow: flow, what: "is confined only if the operator gives a root"}, true
			}
		}
		return hit{}, false
	}
	// A guard that tries to confine the path shows that it was meant to stay inside.
	for _, flow := range flows {
		if _, tried := guardOf(flow, model.ClassPath, model.PrefixOnly, model.NotCanonical); tried && !choosesBase(flows, flow) {
			return hit{rule: "params/path-traversal", sink: sink, flow: flow, what: "can lead a path out of the allowed folder"}, true
		}
	}
	// A path that starts at the working folder has no base to leave.
	if i := slices.IndexFunc(flows, func(flow model.Flow) bool { return isWhole(flow) || flow.Before == "./" }); i >= 0 {
		return hit{rule: "params/unconfined-path", sink: sink, flow: flows[i], what: namesAnyPath}, true
	}
	return hit{rule: "params/path-traversal", sink: sink, flow: flows[0], what: leavesBase}, true
}

// choosesBase reports whether another argument freely names the folder that a flow is put below. Leaving it then gains nothing.
func choosesBase(flows []model.Flow, name model.Flow) bool {
	return slices.ContainsFunc(flows, func(base model.Flow) bool {
		_, tested := guardOf(base, model.ClassPath)
		return base.Origin != name.Origin && !tested && isWhole(base) && base.After != "" && strings.HasPrefix(name.Before, model.HoleMark)
	})
}

// confinesMatches reports whether an argument is a pattern whose matches are confined before they are used.
func (e entry) confinesMatches(pattern model.Flow) bool {
	used := slices.Clone(e.behavior.Results)
	for _, sink := range e.behavior.Sinks {
		if sink.Class == model.ClassPath && sink.Call.Tag != "list" {
			used = append(used, sink.Value)
		}
	}
	return slices.ContainsFunc(used, func(data model.Data) bool {
		return slices.ContainsFunc(data.Flows, func(flow model.Flow) bool {
			return flow.Origin == pattern.Origin && flow.Field == pattern.Field && flow.Uncertain && !flow.Indirect && flow.Confined
		})
	})
}

// guardOf returns the first guard of a class on a flow. If weaknesses are given, it must have one of them.
func guardOf(flow model.Flow, class model.Class, weaknesses ...model.Weakness) (model.Guard, bool) {
	for _, guard := range flow.Guards {
		if guard.Classes&class != 0 && (len(weaknesses) == 0 || slices.Contains(weaknesses, guard.Weakness)) {
			return guard, true
		}
	}
	return model.Guard{}, false
}

// judgeOptions finds an argument that starts a word of a command line, where the program would read "-x" as an option.
func judgeOptions(sink *model.Sink) (hit, bool) {
	var before []string
	for _, word := range sink.Value.Items {
		for _, flow := range exposed(word, model.ClassArgv) {
			if flow.Before == "" && takesOptionAfter(before) && !startsComputedScript(sink.Value.Items[:len(before)]) {
				return optionHit(sink, flow, before[0]), true
			}
		}
		before = append(before, word.Text.Value)
	}
	return hit{}, false
}

// startsComputedScript reports whether the words start an interpreter with a path that the server works
// out. The interpreter reads no option after that, and what the script makes of one is not known.
func startsComputedScript(words []model.Data) bool {
	return len(words) > 1 && snippet.IsInterpreter(words[0].Text.Value) && strings.HasPrefix(words[1].Text.Value, model.HoleMark) && len(words[1].Choices) == 0 &&
		!slices.ContainsFunc(words[1].Flows, func(flow model.Flow) bool { return flow.IsArgument() && flow.Before == "" && flow.After == "" })
}

// judgeOptionsInLine is judgeOptions for a shell line whose arguments cannot get out of their words.
func judgeOptionsInLine(sink *model.Sink) (hit, bool) {
	for _, flow := range exposed(sink.Value, model.ClassArgv) {
		line := strings.TrimRight(flow.Before, `"'`)
		before := strings.Fields(line[strings.LastIndexAny(line, ";&|\n")+1:])
		if strings.HasSuffix(line, " ") && snippet.OpenQuote(line) == "" && !strings.ContainsAny(line, "<>") && takesOptionAfter(before) {
			return optionHit(sink, flow, before[0]), true
		}
	}
	return hit{}, false
}

// takesOptionAfter reports whether the word that follows some would be read as an option if it had a dash.
func takesOptionAfter(words []string) bool {
	return len(words) > 0 && !slices.Contains(words, "--") && !slices.Contains(words, "--end-of-options") && !snippet.NamesScript(words) &&
		!takesValue(words[0], words[len(words)-1]) && !powers()["no-options"][snippet.Program(words[0])]
}

// takesValue reports whether an option of a program consumes the next word.
func takesValue(command, option string) bool {
	program := snippet.Program(command)
	if strings.HasPrefix(option, "/") && powers()["slash-options"][strings.TrimSuffix(strings.ToLower(program), ".exe")] {
		return true
	}
	key := program + "_" + option
	return powers()["options-with-value"][key] || !powers()["options-without-value"][key] && snippet.TakesValue(option)
}

func optionHit(sink *model.Sink, flow model.Flow, command string) hit {
	program := cmp.Or(snippet.Program(command), "the program")
	option := *sink
	option.Class = model.ClassArgv
	return hit{rule: "params/argument-injection", sink: &option, flow: flow, what: "can start with a dash, which " + program + " reads as an option"}
}
