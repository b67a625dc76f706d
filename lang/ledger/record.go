package ledger

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// The bounds on the lists of a behaviour.
const maxRecords, maxLogs, maxResults = 2000, 40, 48

// A Recording is a library call whose effects and sinks are being recorded.
type Recording struct {
	Site *value.Site
	Row  *calls.Row
	// call is its form in the model, once something has needed it.
	call      *model.Call
	Guessed   bool
	Redirects bool
	Program   bool
	BareName  bool
}

// An Effect is a model.Effect before its values are exported.
type Effect struct {
	Kind           model.EffectKind
	Detail, Method string
	Shell          string
	Target         *Value
	Payload        []*Value
}

// A recordKey tells a record from those that would only repeat it.
type recordKey struct {
	recordSite
	sources []recordedSource
}

// A recordedSource is an origin in a record, with what is proved of it.
type recordedSource struct {
	kind  model.OriginKind
	safe  model.Class
	lacks value.Traits
	name  string
}

type recordSite struct {
	span  model.Span
	what  string
	class model.Class
}

// digest names the sources in a value, with what is proved of them.
func digest(taints []*value.Taint) []recordedSource {
	var sums []recordedSource
	for _, t := range taints {
		if origin := t.Source.Origin; origin != nil && t.Marks&value.Indirect == 0 {
			source := recordedSource{kind: origin.Kind, safe: t.Safe, lacks: t.Lacks &^ value.AllCharacters}
			if !t.Source.IsStored() {
				source.name = origin.Name
			}
			sums = append(sums, source)
		}
	}
	return sums
}

// Effect records what a call does, unless that repeats an earlier record.
func (l *Ledger) Effect(r *Recording, e *Effect) {
	if l.Muted || l.Sweep != nil && (e.Kind == model.Opaque || e.Kind == model.Env || !l.isSwept(r.Site.Span)) {
		return
	}
	key := recordKey{recordSite: recordSite{span: r.Site.Span, what: string(e.Kind) + e.Method + e.Detail}}
	if e.Kind != model.Env {
		key.sources = digest(value.DeepTaints(append(slices.Clip(e.Payload), e.Target)...))
		if e.Kind != model.Opaque && e.Target != nil {
			key.what += e.Target.Render().Value
		}
	}
	if !l.isNew(key, len(l.behavior.Effects)) {
		return
	}
	out := &model.Effect{Kind: e.Kind, Detail: e.Detail, Method: e.Method, Shell: e.Shell, Call: l.exportCall(r), Target: l.exportArgument(r, e.Target)}
	switch {
	case len(e.Payload) == 1 && (e.Method == "POST" || e.Kind == model.Message): //nolint:usestdlibvars // the auditor must not link net/http
		out.Payload = l.exportBody(e.Payload[0])
	case len(e.Payload) == 1:
		out.Payload = l.exportArgument(r, e.Payload[0])
	default:
		for _, v := range e.Payload {
			item := l.exportArgument(r, v)
			out.Payload.Items = append(out.Payload.Items, item)
			mergeFlows(&out.Payload, item.Flows)
		}
	}
	out.Kind = sensitive.Classify(out)
	l.addEffect(key, out)
}

// Tagged records a call that has no effect and whose row has a tag.
func (l *Ledger) Tagged(r *Recording) {
	if r.Row.Effect != "" && r.Row.Effect != "none" || l.Sweep != nil && r.Row.Tag == "log" {
		return
	}
	taints := value.DeepTaints(r.Site.Args.Values()...)
	if r.Row.Tag == "log" {
		telling := slices.ContainsFunc(taints, func(t *value.Taint) bool {
			origin := t.Source.Origin
			return t.Marks&value.Indirect == 0 && origin != nil &&
				(origin.Kind == model.FromEnvironment || origin.Kind == model.FromRequest || origin.Kind == model.FromSecretStore || origin.Kind == model.FromArgument)
		})
		if l.logs >= maxLogs || l.logs > 0 && !telling {
			return
		}
	}
	if key := (recordKey{recordSite{span: r.Site.Span, what: r.Row.Tag}, digest(taints)}); l.isNew(key, len(l.behavior.Calls)) {
		l.addCall(key, l.exportCall(r))
	}
}

// Call hands a call to the analyzers under a tag.
func (l *Ledger) Call(site *value.Site, tag string) {
	l.Tagged(&Recording{Site: site, Row: &calls.Row{Tag: tag}})
}

// SelfModify notes that a handler changes the server's own tools.
func (l *Ledger) SelfModify(site *value.Site) {
	l.Effect(&Recording{Site: site}, &Effect{Kind: model.SelfModify, Detail: site.Name.Last, Payload: site.Args.Values()})
}

// Thrown records an exception that reaches the caller, unless it repeats an earlier one.
func (l *Ledger) Thrown(v *Value, span model.Span) {
	progress := l.Progress
	if l.isNew(recordKey{recordSite{span: span, what: "throw"}, digest(value.DeepTaints(v))}, 0) {
		l.Result(v)
	}
	l.Progress = progress
}

// Result records a value that goes back to the caller.
func (l *Ledger) Result(v *Value) {
	for _, choice := range v.Choices() {
		if len(l.behavior.Results) < maxResults && choice.Kind != value.None && !l.Muted && l.Sweep == nil {
			l.behavior.Results = append(l.behavior.Results, l.export(choice))
		}
	}
}

// isNew reports whether a record shows a site, or an origin at it, that is not among count earlier ones.
func (l *Ledger) isNew(key recordKey, count int) bool {
	known, seen := l.recorded[key.recordSite]
	if l.Muted || !l.witness.Running() || seen && !slices.ContainsFunc(key.sources, func(source recordedSource) bool { return !slices.Contains(known, source) }) {
		return false
	}
	if count >= maxRecords {
		if l.Handler {
			l.Gap(model.GapLimit, l.behavior.Span, "this code has too many effects for all to be recorded")
		}
		return false
	}
	l.recorded[key.recordSite] = append(known, key.sources...)
	if place := (recordSite{span: key.span, what: "at"}); l.recorded[place] == nil {
		l.recorded[place] = []recordedSource{}
		l.Places++
	}
	if key.what != "log" {
		l.Progress++
	}
	return true
}

// Sink records a value in a dangerous position, if an argument is in it.
func (l *Ledger) Sink(r *Recording, class model.Class, v *Value) {
	if v == nil || !l.Traces {
		return
	}
	if l.Sweep != nil {
		l.sweptSink(r, class, v)
		return
	}
	taints, _ := value.MapTaints(value.DeepTaints(v), l.prover().Proved)
	if !slices.ContainsFunc(taints, (*value.Taint).Direct) {
		return
	}
	key := recordKey{recordSite{span: r.Site.Span, class: class, what: v.Render().Value}, digest(taints)}
	if class == model.ClassArgv {
		key.what = value.Splice(v.Obj.Items...).Render().Value
	}
	if l.isNew(key, len(l.behavior.Sinks)) {
		sink := &model.Sink{Class: class, Call: l.exportCall(r), Guessed: r.Guessed, Program: r.Program, BareName: r.BareName, Redirects: r.Redirects}
		sink.Value = l.ExportSink(v, r.Redirects)
		l.addSink(key, sink)
	}
}

func (l *Ledger) addCall(key recordKey, call *model.Call) {
	l.behavior.Calls = append(l.behavior.Calls, call)
	if call.Tag == "log" {
		l.logs++
	}
	if l.journal != nil {
		l.journal.calls = append(l.journal.calls, key)
	}
}

func (l *Ledger) addEffect(key recordKey, effect *model.Effect) {
	l.behavior.Effects = append(l.behavior.Effects, effect)
	if isSite(effect) {
		l.acted[effect.Call.Span] = true
	}
	if l.journal != nil {
		l.journal.effects = append(l.journal.effects, key)
	}
}

func (l *Ledger) addSink(key recordKey, sink *model.Sink) {
	l.behavior.Sinks = append(l.behavior.Sinks, sink)
	if l.journal != nil {
		l.journal.sinks = append(l.journal.sinks, key)
	}
}

func (l *Ledger) addCheck(key CheckKey, check *model.Check) {
	if l.checked == nil {
		l.checked = map[CheckKey]bool{}
	}
	l.checked[key], l.behavior.Checks = true, append(l.behavior.Checks, check)
	if l.journal != nil {
		l.journal.checks = append(l.journal.checks, key)
	}
}

func (l *Ledger) isNewCheck(key CheckKey) bool {
	const maxChecks = 2 * model.MaxPlainChecks
	count := len(l.behavior.Checks)
	return !l.Muted && l.Sweep == nil && l.witness.Running() && count < maxChecks && (key.Request != nil || count < model.MaxPlainChecks) && !l.checked[key]
}

// Check records a test that may turn the caller away, unless it repeats one. Build is called only then.
func (l *Ledger) Check(key CheckKey, build func() *model.Check) {
	if l.isNewCheck(key) {
		l.addCheck(key, build())
	}
}

func (l *Ledger) prover() guard.Prover { return guard.Prover{Facts: l.witness.Facts()} }

// A CheckKey tells a check from those that would only repeat it.
type CheckKey struct {
	Statement ir.Node
	Decided   bool
	// Request is the last part of the request that it tests, or nil.
	Request *value.Source
}
