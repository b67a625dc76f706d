package dci

import (
	"path"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/schema"
)

// isBuried reports whether a call lies deep in a server's shared layers. The
// values of many callers mix there, so a flow that is seen or missing proves less.
func isBuried(call *model.Call) bool {
	const files, calls = 3, 5
	seen := []*model.File{call.Span.File}
	for _, span := range call.Via {
		if !span.IsZero() && !slices.Contains(seen, span.File) {
			seen = append(seen, span.File)
		}
	}
	return len(seen) >= files || len(call.Via) >= calls
}

// outermost returns the call in the subject's own code that leads to a call.
func outermost(call *model.Call) model.Span {
	if len(call.Via) > 0 && !call.Via[0].IsZero() {
		return call.Via[0]
	}
	return call.Span
}

// fileWords returns the words in the name of the file that holds a span.
func fileWords(span model.Span) []string {
	if span.IsZero() {
		return nil
	}
	return schema.Words(path.Base(span.File.Path))
}

// isInPlaceFor reports whether a span's file, or its folder, is named with one of a list of signs.
func isInPlaceFor(list string, span model.Span) bool {
	return !span.IsZero() && (signs()[list].HasAny(fileWords(span)) || signs()[list][path.Base(path.Dir(span.File.Path))])
}

// toolsIn returns the tools that are named in a file.
func (s *server) toolsIn(file *model.File) []*model.Tool {
	return slices.DeleteFunc(slices.Clone(s.pass.Server.Tools), func(tool *model.Tool) bool { return tool.Name.Span.File != file })
}

// isDiscarded reports whether a call stands as a statement of its own, so that nothing can use its result.
func isDiscarded(call *model.Call) bool {
	const reach = 80 // bytes
	before, after := call.Span.Around(reach)
	before, after = strings.TrimSpace(before[strings.LastIndexAny(before, "\n;{")+1:]), strings.TrimSpace(after)
	return !call.Span.IsZero() && (before == "" || before == "await" || before == "void") && (!strings.HasPrefix(after, ".") || strings.HasPrefix(after, ".catch"))
}

// readsBody reports whether the code after a request opens the reply that it has kept under a name.
func readsBody(call *model.Call) bool {
	const reach = 4000 // bytes: past a loop of retries
	before, after := call.Span.Around(reach)
	assigned, _, found := strings.Cut(before[strings.LastIndexByte(before, '\n')+1:], "=")
	words := strings.Fields(assigned)
	if !found || len(words) == 0 {
		return false
	}
	for member := range signs()["reply-body"] {
		if strings.Contains(after, words[len(words)-1]+member) {
			return true
		}
	}
	return false
}

// isReachedBy reports whether a function on the way to a call has a word of a section in its name.
func isReachedBy(call *model.Call, section string) bool {
	return slices.ContainsFunc(call.Via, func(span model.Span) bool {
		name, _, _ := strings.Cut(brief(span.Source()), "(")
		return signs()[section].HasAny(schema.Words(name))
	})
}

// isSubcommand reports whether start-up code runs only when the command line asks for it.
func isSubcommand(call *model.Call) bool {
	const head = 160 // bytes: enough for a decorator and the name of its function
	if span := outermost(call); !span.IsZero() {
		// In a chain of commands, the call that leads on is the last. Its name comes before any comma.
		if last := strings.LastIndex(span.Source(), ".command("); last >= 0 {
			name, _, _ := strings.Cut(brief(span.Source()[last:]), ",")
			if signs()["setup"].HasAny(schema.Words(name)) {
				return true
			}
		}
		if strings.Contains(span.Source(), ".set_defaults(") && isReachedBy(call, "setup") {
			return true
		}
		span.End = min(span.Start+head, len(span.File.Data))
		if words := schema.Words(span.Source()); slices.Contains(words[:min(len(words), 3)], "command") && signs()["setup"].HasAny(words) {
			return true
		}
	}
	return slices.ContainsFunc(call.Conditions, func(condition *model.Condition) bool {
		return condition.Holds && slices.ContainsFunc(condition.Flows, func(flow model.Flow) bool {
			// The name of a variable is in capitals; that of the command line is a library's.
			return flow.Origin.Kind == model.FromEnvironment && flow.Origin.Name != strings.ToUpper(flow.Origin.Name)
		})
	})
}

// isFarFetched reports whether nothing is known of an effect but a very long way to it.
// Such ways lead through functions that are only registered, as the tasks of a queue are.
func isFarFetched(effect *model.Effect) bool {
	const calls = 10
	return len(effect.Call.Via) >= calls && strings.TrimSpace(fixedPart(targetOf(effect))) == ""
}
