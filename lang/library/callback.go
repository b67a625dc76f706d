package library

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// callAction calls a library's function that was handed to another library, as in Thread(target=os.system, args=…).
// Only the arguments of the tool are passed on: without one, nothing shows that it is called at all.
func callAction(m *eval.Machine, site *value.Site, position int) {
	given := site.Args.Values()
	args := forwarded(m, site.Args, position)
	if len(args.List) == 0 {
		args.List = slices.Clone(given[:position])
	}
	if len(args.List) == 1 && args.List[0].Is(value.List) {
		args.List, _ = m.Items(args.List[0])
	}
	if args.More = nil; slices.ContainsFunc(args.List, (*Value).HasArgument) {
		m.Optionally(func() *Value { return m.Call(given[position], args, site.Span) })
	}
}

// decorated leaves a function that a framework's decorator took to be called later, and returns what the decorator gives.
func decorated(m *eval.Machine, site *value.Site, fn *Value) *Value {
	row := site.Name.Row()
	isCommand := eval.IsListed("command-decorators", site.Name.Last)
	if eval.IsListed("request-decorators", site.Name.Last) {
		m.Later(fn, m.UnknownArgs(m.Request("request", site.Span)), site.Span, false)
	} else if isCommand || row == nil && site.Name.Instance || row != nil && row.Effect != "none" || row != nil && row.Tag != "" {
		m.Later(fn, m.UnknownArgs(callbackArgument(m, site, isCommand)), site.Span, isCommand)
	}
	if !isCommand || !fn.Is(value.Function) {
		return fn
	}
	// Calling a command fills its parameters from the command line.
	return eval.Wrap(m.NewNative(fn.Obj.Span, func(args value.Args, span model.Span) *Value {
		args.More = args.More.Or(m.Setting(site.Span))
		return m.Call(fn, args, span)
	}), fn)
}

func callbackArgument(m *eval.Machine, site *value.Site, isCommand bool) *Value {
	if isCommand {
		return m.Setting(site.Span)
	}
	if takesRequests(site) {
		return m.Request("request", site.Span)
	}
	// The listeners of the program's own emitter get what it emits, and not all that it holds.
	if site.Recv == nil || site.Recv.Kind == value.Ref && eval.IsListed("emitters", site.Name.Module) {
		return value.Any
	}
	return value.Derive(value.Anything, 0, site.Recv)
}

// callBack calls the functions that a library was handed, since it may. They get
// what the call brings in, if that is not nil. It returns what they return, or nil.
func callBack(m *eval.Machine, site *value.Site, brought *Value) *Value {
	var result *Value
	if m.InHandler() && site.Recv.Is(value.Record) && slices.ContainsFunc(site.Args.Values(), value.HoldsArgument) {
		m.Escape(site.Span, m.UnknownArgs(value.Derive(value.Anything, value.Uncertain, site.Args.Values()...)), site.Recv)
	}
	for i, arg := range site.Args.Values() {
		if arg.Is(value.Record) && !m.InHandler() && arg.Obj.Get("description") == nil {
			for _, field := range arg.Obj.Fields {
				args := m.UnknownArgs(value.Any)
				if m.Models().IsHook(field.Name) {
					args = m.RequestArgs(field.Name, site.Span)
				}
				m.Later(field.V, args, site.Span, false)
			}
		}
		eval.NoteHanded(arg)
		if value.IsAction(arg) && m.InHandler() {
			callAction(m, site, i)
		}
		if !arg.Is(value.Function) {
			if m.InHandler() && !isInert(site) {
				m.Escape(site.Span, m.UnknownArgs(value.Derive(value.Anything, value.Uncertain, site.Recv.Or(value.Any))), arg)
			}
			continue
		}
		isCommand := eval.IsListed("command-methods", site.Name.Last)
		args := m.UnknownArgs(brought.Or(callbackArgument(m, site, isCommand)))
		switch {
		case takesRequests(site) && !m.Traits().ForwardsArguments:
			args = m.RequestArgs("request", site.Span)
		case m.Traits().ForwardsArguments && !takesRequests(site):
			args = forwarded(m, site.Args, i)
		}
		if m.InHandler() {
			result = value.Join(result, m.Optionally(func() *Value { return m.Call(arg, args, site.Span) }))
		} else {
			row := site.Name.Row()
			m.Later(arg, args, site.Span, isCommand || row != nil && row.Tag == "spawn")
		}
	}
	return result
}

// isInert reports whether a call is known to call nothing that lies inside its arguments.
func isInert(site *value.Site) bool {
	row := site.Name.Row()
	return row != nil && (row.Tag == "log" || row.Effect == "none" && !site.Name.Imported)
}

// forwarded returns the arguments that Python's libraries pass on to a function:
// those that follow it, or those of args= and kwargs=.
func forwarded(m *eval.Machine, args value.Args, fn int) value.Args {
	forward := value.Args{List: slices.Clone(args.List[min(fn+1, len(args.List)):]), More: value.Any}
	for _, keyword := range args.Keywords {
		switch {
		case keyword.Name == "args":
			m.SpreadList(&forward, keyword.Value)
		case keyword.Name == "kwargs":
			m.SpreadKeywords(&forward, keyword.Value)
		case fn < len(args.List):
			forward.Keywords = append(forward.Keywords, keyword)
		}
	}
	forward.MoreKeywords = forward.MoreKeywords.Or(args.MoreKeywords)
	return forward
}

// takesRequests reports whether the functions that a call is handed run for each request.
func takesRequests(site *value.Site) bool {
	row := site.Name.Row()
	return row != nil && row.Tag != "" && eval.IsListed(site.Name.Language().String()+"-request-tags", row.Tag)
}
