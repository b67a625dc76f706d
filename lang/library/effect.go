package library

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// recordCall notes what a call does, and returns what it acts on in a word.
func recordCall(m *eval.Machine, site *value.Site, row *calls.Row) (detail string) {
	r := &ledger.Recording{Site: site, Row: row}
	if row == nil {
		recordUnknown(m, r)
		return ""
	}
	if bindsOptions(site) {
		return ""
	}
	// Paths are resolved all the time, and that matters only for an argument.
	if row.Tag != "" && (row.Tag != "links" || site.Subject().HasArgument()) {
		m.Ledger.Tagged(r)
	}
	if row.Input != nil {
		recordTyped(m, r)
	}
	if len(row.Sinks)+len(row.Switches) == 0 && (row.Effect == "" || row.Effect == "none" || row.Effect == "env") {
		return ""
	}
	e := &ledger.Effect{Kind: model.EffectKind(row.Effect), Target: targetOf(m, r), Payload: valuesAt(m, site, row.Payload)}
	if e.Kind == model.Process {
		describeProcess(m, r, e)
	}
	recordSinks(m, r)
	if row.Effect == "" || row.Effect == "none" {
		return ""
	}
	describe(m, r, e)
	if e.Kind == model.Process || e.Kind == model.Code {
		noteRun(m, r, e)
	}
	m.Ledger.Effect(r, e)
	return e.Detail
}

func targetOf(m *eval.Machine, r *ledger.Recording) *Value {
	targets := valuesAt(m, r.Site, r.Row.Target)
	switch {
	case len(targets) == 0:
		return nil
	case len(targets) > 1 && r.Row.Effect == string(model.Message):
		return m.NewList(r.Site.Span, targets...)
	case r.Row.Effect == string(model.Network):
		return withBase(m, r, targets[0])
	}
	return targets[0]
}

// withBase puts a client's base URL before a relative one. A client takes an
// absolute URL as it is, so an argument at the very start stays there.
func withBase(m *eval.Machine, r *ledger.Recording, url *Value) *Value {
	if prefix := valueAt(m, r.Site, r.Row.Prefix); prefix != nil {
		return url.Map(func(choice *Value) *Value { return below(prefix, choice, r.Site.Span) })
	}
	base := valueAt(m, r.Site, r.Row.Base)
	if base == nil {
		return url
	}
	return url.Map(func(choice *Value) *Value {
		if m.Prover().LeavesBase(choice) && !staysOnBase(m, r) {
			return choice
		}
		return below(base, choice, r.Site.Span)
	})
}

func describe(m *eval.Machine, r *ledger.Recording, e *ledger.Effect) {
	text := ""
	if e.Target != nil {
		text = e.Target.Render().Value
	}
	switch e.Kind {
	case model.Network, model.Message:
		e.Method = r.Row.Method
		if method := valueAt(m, r.Site, r.Row.MethodAt); method != nil {
			e.Method = strings.ToUpper(method.Typical().Or(value.Empty).Render().Value)
		}
		if e.Detail = r.Row.Host; e.Detail == "" && e.Kind == model.Network {
			e.Detail = snippet.Host(text)
		}
		if r.Row.Payload == nil {
			targets := valuesAt(m, r.Site, r.Row.Target)
			e.Payload = slices.DeleteFunc(slices.Clone(r.Site.Args.Values()), func(v *Value) bool { return slices.Contains(targets, v) })
		}
		guessQueries(m, r, e.Payload)
	case "db":
		e.Kind = model.DBRead
		if snippet.Writes(text) {
			e.Kind = model.DBWrite
		}
		e.Detail, m.Lookups().Catalogued = snippet.Verb(text), nil
		if snippet.ReadsCatalogue(text) {
			m.Lookups().Catalogued = value.Viewed(value.Derive(value.Anything, 0, e.Payload...), value.Anything, value.Listing, value.Indirect).Taints
		}
	case model.FileRead, model.FileWrite, model.FileDelete, model.SecretRead, model.Persistence:
		if mode := valueAt(m, r.Site, r.Row.Mode); mode != nil && opensForWriting(mode) {
			e.Kind = model.FileWrite
		}
		if strings.Trim(text, model.HoleMark+"/.") != "" || !strings.Contains(text, model.HoleMark) {
			e.Detail = text
		}
	default:
	}
}

func opensForWriting(mode *Value) bool {
	return slices.ContainsFunc(mode.Choices(), func(choice *Value) bool {
		if text, ok := choice.Typical().Str(); ok {
			text, _, _ = strings.Cut(strings.ReplaceAll(text, "|", ":"), ":")
			return strings.ContainsAny(text, "wax+")
		}
		return choice.Hint == value.ANumber || choice.IsLibrary() && choice.Name.Last != "O_RDONLY"
	})
}

// recordUnknown notes an argument being handed to code of which nothing is known.
func recordUnknown(m *eval.Machine, r *ledger.Recording) {
	site := r.Site
	if !m.InHandler() || site.Decorator || !site.Name.Imported && site.Name.Resolved() && !site.Name.Instance {
		return
	}
	m.Ledger.Incomplete()
	given := site.Args.Values()
	if !slices.ContainsFunc(value.DeepTaints(given...), (*value.Taint).Direct) {
		return
	}
	guessQueries(m, r, given)
	e := &ledger.Effect{Kind: model.Opaque, Detail: site.Name.Module, Payload: given}
	if !site.Name.Resolved() {
		e.Detail = ""
	}
	if strings.HasPrefix(site.Name.Text, eval.AbsentModule) {
		m.Ledger.Unresolved(site.Span, "an argument goes to a module of the server's own that is not in the target")
	}
	m.Ledger.Effect(r, e)
}

// guessQueries takes a string that reads as a query, with an argument spliced in, for a sink.
func guessQueries(m *eval.Machine, r *ledger.Recording, values []*Value) {
	var visit func(v *Value, depth int)
	visit = func(v *Value, depth int) {
		for _, choice := range v.Choices() {
			switch {
			case choice.Kind == value.Concat && choice.HasArgument() && snippet.IsQuery(choice.Render().Value):
				r.Guessed = true
				m.Ledger.Sink(r, model.ClassSQL, choice)
			case value.IsJSON(choice):
				visit(choice.Made.Args.At(0), depth)
			case choice.Kind == value.Ref && choice.Obj.Kind <= value.Dict && depth > 0:
				for _, field := range choice.Obj.Fields {
					visit(field.V, depth-1)
				}
			case choice.Is(value.List) && depth == 1 && len(choice.Obj.Items) > 0 && choice.Obj.Items[0].Kind == value.Ref && choice.Obj.Items[0].Obj.Kind <= value.Dict:
				visit(choice.Obj.Items[0], depth) // A body's batch of queries.
			}
		}
	}
	for i := 0; m.InHandler() && i < len(values); i++ {
		visit(values[i], 2)
	}
}
