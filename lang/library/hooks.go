package library

import (
	"slices"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A request can be guarded from inside its client, by code that sees every hop.

var hooks = sync.OnceValue(func() map[string]table.Set { return table.Sets("params/hooks.txt") })

var hookMethods = sync.OnceValue(func() []string { return table.Sections("params/hooks.txt")["methods"] })

// mounted is the option, and the field of a client, that holds a transport which was added after it was made.
const mounted = "transport"

// guardedByClient returns a request's URL with what the client's own hooks prove of it.
func guardedByClient(m *eval.Machine, r *ledger.Recording, url *Value) *Value {
	if !url.HasArgument() {
		return url
	}
	pinned := false
	visit := func(option string, v *Value) {
		switch {
		case v.IsLibrary() && v.Made != nil && v.Made.Call && v.Made.From.IsLibrary():
			row := v.Made.From.Name.Row()
			pinned = pinned || row != nil && row.Tag == "address-filter"
		case hooks()["resolvers"][option]:
			pinned = pinned || v.Is(value.Function) || v.Is(value.Record) && len(v.Obj.Bases) > 0
		case hooks()["hops"][option]:
			proved := runHook(m, v, url, r.Site.Span)
			pinned = pinned || proved.Safe&model.ClassURL != 0 || proved.Lacks&value.PrivateAddress != 0
			r.Redirects = r.Redirects && !proved.Has(model.HostText)
		}
	}
	const depth = 5
	visitOptions(m, r.Site.Args, depth, visit)
	for v, calls := r.Site.Callee, 0; v != nil && v.Made != nil && calls < depth; v, calls = v.Made.From, calls+1 {
		visitOptions(m, v.Made.Args, depth, visit)
		if v.Made.Fields != nil {
			visitOption(m, mounted, v.Made.Fields.Get(mounted), 1, visit)
		}
	}
	if pinned {
		return value.Assure(url, value.Assurance{Safe: model.ClassURL})
	}
	return url
}

// visitOptions visits the values in a call's arguments, each with the name that it stands under.
func visitOptions(m *eval.Machine, args value.Args, depth int, visit func(option string, v *Value)) {
	for _, arg := range args.List {
		visitOption(m, "", arg, depth, visit)
	}
	for _, keyword := range args.Keywords {
		visitOption(m, keyword.Name, keyword.Value, depth, visit)
	}
}

func visitOption(m *eval.Machine, option string, v *Value, depth int, visit func(string, *Value)) {
	const looked = 16
	for i, choices := 0, v.Choices(); depth > 0 && i < min(len(choices), looked) && m.Spend(1); i++ {
		choice := choices[i]
		visit(option, choice)
		switch o := choice.Obj; {
		case choice.IsLibrary() && choice.Made != nil && choice.Made.Call:
			visitOptions(m, choice.Made.Args, depth-1, visit)
		case choice.IsLibrary() && choice.Made != nil && choice.Made.From != nil && hooks()["dialers"][option]:
			visitOption(m, "", choice.Made.From, depth, visit)
		case choice.Is(value.List) && hooks()["hops"][option]:
			for _, item := range o.Items[:min(len(o.Items), looked)] {
				visitOption(m, option, item, 1, visit)
			}
		case choice.Is(value.Dict) || choice.Is(value.Record) && !slices.ContainsFunc(o.Bases, func(base *Value) bool { return base.Kind == value.Ref }):
			for _, field := range o.Fields[:min(len(o.Fields), looked)] {
				visitOption(m, field.Name, field.V, depth-1, visit)
			}
		}
	}
}

// runHook shows a request to a function or a transport, and returns what it proves of the URL by letting it pass.
func runHook(m *eval.Machine, hook, url *Value, span model.Span) value.Assurance {
	if hook.Is(value.Record) {
		transport := hook
		hook = nil
		for _, name := range hookMethods() {
			hook = hook.Or(m.SpecialMethod(transport, name, span))
		}
	}
	if !hook.Is(value.Function) {
		return guard.Nothing
	}
	host := urlPart(url, "host", span)
	request := m.NewObject(value.Record, span).Put("href", url).Put("hostname", host).Put("host", host)
	if name := m.Traits().URLType; name != "" {
		request.Put("url", value.Named(value.AsText(url), m.ImportedName(name)))
	}
	proved := m.Trial(func() *Value { return m.Call(hook, value.Positional(request.Value()), span) })
	return proved.About(url.Taints[slices.IndexFunc(url.Taints, (*value.Taint).Direct)].Source)
}
