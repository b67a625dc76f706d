package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// The bounds on the lists of a behaviour.
const maxRecords, maxLogs, maxResults = 2000, 40, 48

// A recording is a library call whose effects and sinks are being recorded.
type recording struct {
	site *Site
	row  *calls.Row
	// call is its form in the model, once something has needed it.
	call      *model.Call
	guessed   bool
	redirects bool
	program   bool
}

// An effect is a model.Effect before its values are exported.
type effect struct {
	kind           model.EffectKind
	detail, method string
	shell          string
	target         *Value
	payload        []*Value
}

// A recordKey tells a record from those that would only repeat it.
type recordKey struct {
	recordSite
	// sources has a number for each origin in it, with what is proved of it.
	sources []uint64
}

type recordSite struct {
	span  model.Span
	what  string
	class model.Class
}

// record notes what a call does, and returns what it acts on in a word.
func (m *Machine) record(site *Site, row *calls.Row) (detail string) {
	r := &recording{site: site, row: row}
	if row == nil {
		m.recordUnknown(r)
		return ""
	}
	if bindsOptions(site) {
		return ""
	}
	if row.Tag != "" {
		m.recordTagged(r)
	}
	if len(row.Sinks) == 0 && (row.Effect == "" || row.Effect == "none" || row.Effect == "env") {
		return ""
	}
	e := &effect{kind: model.EffectKind(row.Effect), target: m.target(r), payload: m.at(site, row.Payload)}
	if e.kind == model.Process {
		m.describeProcess(r, e)
	}
	m.recordSinks(r)
	if row.Effect == "" || row.Effect == "none" {
		return ""
	}
	m.describe(r, e)
	if (e.kind == model.Process || e.kind == model.Code) && m.run.handler && row.Tag == "" && m.isLost(r) {
		m.unresolved(site.Span, "the text that is run here could not be worked out")
	} else if e.kind == model.Code && row.Tag == "" && !m.run.handler && slices.ContainsFunc(row.Sinks, runsText) {
		m.noteUnread(e.target, site.Span)
	}
	if m.run.deferred && !m.run.muted && row.Tag == "" && m.exit == running && m.runsIncoming(r, e) {
		m.gap(model.GapUnresolved, site.Span, "code outside the tools' handlers runs a text that may come from a caller")
	}
	m.recordEffect(r, e)
	return e.detail
}

func (m *Machine) target(r *recording) *Value {
	targets := m.at(r.site, r.row.Target)
	switch {
	case len(targets) == 0:
		return nil
	case len(targets) > 1 && r.row.Effect == string(model.Message):
		return m.NewList(r.site.Span, targets...)
	case r.row.Effect == string(model.Network):
		return m.withBase(r, targets[0])
	}
	return targets[0]
}

// withBase puts a client's base URL before a relative one. A client takes an
// absolute URL as it is, so an argument at the very start stays there.
func (m *Machine) withBase(r *recording, url *Value) *Value {
	base := m.first(r.site, r.row.Base)
	if base == nil {
		return url
	}
	return url.Map(func(choice *Value) *Value {
		if m.leavesBase(choice) && !m.staysOnBase(r) {
			return choice
		}
		return below(base, choice, r.site.Span)
	})
}

func (m *Machine) describe(r *recording, e *effect) {
	text := ""
	if e.target != nil {
		text = e.target.Render().Value
	}
	switch e.kind {
	case model.Network, model.Message:
		e.method = r.row.Method
		if method := m.first(r.site, r.row.MethodAt); method != nil {
			e.method = strings.ToUpper(method.Typical().Or(value.Empty).Render().Value)
		}
		if e.detail = r.row.Host; e.detail == "" && e.kind == model.Network {
			e.detail = snippet.Host(text)
		}
		if r.row.Payload == nil {
			targets := m.at(r.site, r.row.Target)
			e.payload = slices.DeleteFunc(slices.Clone(r.site.Args.Values()), func(v *Value) bool { return slices.Contains(targets, v) })
		}
		m.guessQueries(r, e.payload)
	case "db":
		e.kind = model.DBRead
		if snippet.Writes(text) {
			e.kind = model.DBWrite
		}
		e.detail, m.run.catalogued = snippet.Verb(text), nil
		if snippet.ReadsCatalogue(text) {
			m.run.catalogued = viewed(value.Derive(value.Anything, 0, e.payload...), value.Anything, value.Listing, value.Indirect).Taints
		}
	case model.FileRead, model.FileWrite, model.FileDelete, model.SecretRead, model.Persistence:
		if mode := m.first(r.site, r.row.Mode); mode != nil && opensForWriting(mode) {
			e.kind = model.FileWrite
		}
		if strings.Trim(text, model.HoleMark+"/.") != "" || !strings.Contains(text, model.HoleMark) {
			e.detail = text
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
func (m *Machine) recordUnknown(r *recording) {
	site := r.site
	if !m.run.handler || site.Decorator || !site.Name.Imported && site.Name.Resolved() && !site.Name.Instance {
		return
	}
	m.run.behavior.Resolved = false
	given := site.Args.Values()
	if !slices.ContainsFunc(value.DeepTaints(given...), (*value.Taint).Direct) {
		return
	}
	m.guessQueries(r, given)
	e := &effect{kind: model.Opaque, detail: site.Name.Module, payload: given}
	if !site.Name.Resolved() {
		e.detail = ""
	}
	if strings.HasPrefix(site.Name.Text, absentModule) {
		m.unresolved(site.Span, "an argument goes to a module of the server's own that is not in the target")
	}
	m.recordEffect(r, e)
}

// guessQueries takes a string that reads as a query, with an argument spliced in, for a sink.
func (m *Machine) guessQueries(r *recording, values []*Value) {
	var visit func(v *Value, depth int)
	visit = func(v *Value, depth int) {
		for _, choice := range v.Choices() {
			switch {
			case choice.Kind == value.Concat && choice.HasArgument() && snippet.IsQuery(choice.Render().Value):
				r.guessed = true
				m.recordSink(r, model.ClassSQL, choice)
			case isJSON(choice):
				visit(choice.Made.Args.At(0), depth)
			case choice.Kind == value.Ref && choice.Obj.Kind <= value.Dict && depth > 0:
				for _, field := range choice.Obj.Fields {
					visit(field.V, depth-1)
				}
			}
		}
	}
	for i := 0; m.run.handler && i < len(values); i++ {
		visit(values[i], 2)
	}
}

func (m *Machine) recordTagged(r *recording) {
	if r.row.Effect != "" && r.row.Effect != "none" {
		return
	}
	taints := value.DeepTaints(r.site.Args.Values()...)
	if r.row.Tag == "log" {
		telling := slices.ContainsFunc(taints, func(t *value.Taint) bool {
			origin := t.Source.Origin
			return t.Marks&value.Indirect == 0 && origin != nil &&
				(origin.Kind == model.FromEnvironment || origin.Kind == model.FromRequest || origin.Kind == model.FromSecretStore || origin.Kind == model.FromArgument)
		})
		if m.run.logs >= maxLogs || m.run.logs > 0 && !telling {
			return
		}
	}
	if key := (recordKey{recordSite{span: r.site.Span, what: r.row.Tag}, digest(taints)}); m.isNew(key, len(m.run.behavior.Calls)) {
		m.run.addCall(key, m.exportCall(r))
	}
}

func (r *recorder) addCall(key recordKey, call *model.Call) {
	r.behavior.Calls = append(r.behavior.Calls, call)
	if call.Tag == "log" {
		r.logs++
	}
	if r.journal != nil {
		r.journal.calls = append(r.journal.calls, key)
	}
}

func (r *recorder) addEffect(key recordKey, effect *model.Effect) {
	r.behavior.Effects = append(r.behavior.Effects, effect)
	if r.journal != nil {
		r.journal.effects = append(r.journal.effects, key)
	}
}

func (r *recorder) addSink(key recordKey, sink *model.Sink) {
	r.behavior.Sinks = append(r.behavior.Sinks, sink)
	if r.journal != nil {
		r.journal.sinks = append(r.journal.sinks, key)
	}
}

// RecordCall hands a call to the analyzers under a tag.
func (m *Machine) RecordCall(site *Site, tag string) {
	m.recordTagged(&recording{site: site, row: &calls.Row{Tag: tag}})
}

// RecordSelfModify notes that a handler changes the server's own tools.
func (m *Machine) RecordSelfModify(site *Site) {
	m.recordEffect(&recording{site: site}, &effect{kind: model.SelfModify, detail: site.Name.Last, payload: site.Args.Values()})
}

// recordStore hands the analyzers a setting that is made by assignment, where it has a row.
func (m *Machine) recordStore(in *Value, name string, v *Value, span model.Span) {
	child := m.nameOf(in).Child(name)
	if child.Listed() && child.Row().Tag != "" {
		m.RecordCall(&Site{Name: child, Recv: in, Args: value.Positional(v), Span: span}, child.Row().Tag)
	}
}

// isNew reports whether a record shows a site, or an origin at it, that is not among count earlier ones.
func (m *Machine) isNew(key recordKey, count int) bool {
	known, seen := m.run.recorded[key.recordSite]
	if m.run.muted || m.exit != running || seen && !slices.ContainsFunc(key.sources, func(source uint64) bool { return !slices.Contains(known, source) }) {
		return false
	}
	if count >= maxRecords {
		if m.run.handler {
			m.gap(model.GapLimit, m.run.behavior.Span, "this code has too many effects for all to be recorded")
		}
		return false
	}
	m.run.recorded[key.recordSite] = append(known, key.sources...)
	if key.what != "log" {
		m.progress++
	}
	return true
}

// digest names the sources in a value, with what is proved of them.
func digest(taints []*value.Taint) []uint64 {
	var sums []uint64
	for _, t := range taints {
		if origin := t.Source.Origin; origin != nil && t.Marks&value.Indirect == 0 {
			s := signer{sum: uint64(origin.Kind)<<16 | uint64(t.Safe) | uint64(t.Lacks&^value.AllCharacters)}
			if !t.Source.IsStored() {
				s.text(origin.Name)
			}
			sums = append(sums, s.sum)
		}
	}
	return sums
}

func (m *Machine) recordEffect(r *recording, e *effect) {
	if m.run.muted {
		return
	}
	key := recordKey{recordSite: recordSite{span: r.site.Span, what: string(e.kind) + e.method + e.detail}}
	if e.kind != model.Env {
		key.sources = digest(value.DeepTaints(append(slices.Clip(e.payload), e.target)...))
		if e.kind != model.Opaque && e.target != nil {
			key.what += e.target.Render().Value
		}
	}
	if !m.isNew(key, len(m.run.behavior.Effects)) {
		return
	}
	out := &model.Effect{Kind: e.kind, Detail: e.detail, Method: e.method, Shell: e.shell, Call: m.exportCall(r), Target: m.exportArgument(r, e.target)}
	switch {
	case len(e.payload) == 1 && (e.method == "POST" || e.kind == model.Message):
		out.Payload = m.exportBody(e.payload[0])
	case len(e.payload) == 1:
		out.Payload = m.exportArgument(r, e.payload[0])
	default:
		for _, v := range e.payload {
			item := m.exportArgument(r, v)
			out.Payload.Items = append(out.Payload.Items, item)
			mergeFlows(&out.Payload, item.Flows)
		}
	}
	out.Kind = sensitive.Classify(out)
	m.run.addEffect(key, out)
}

// recordThrown records an exception that reaches the caller, unless it repeats an earlier one.
func (m *Machine) recordThrown(v *Value, span model.Span) {
	progress := m.progress
	if m.isNew(recordKey{recordSite{span: span, what: "throw"}, digest(value.DeepTaints(v))}, 0) {
		m.recordResult(v)
	}
	m.progress = progress
}

func (m *Machine) recordResult(v *Value) {
	for _, choice := range v.Choices() {
		if len(m.run.behavior.Results) < maxResults && choice.Kind != value.None && !m.run.muted {
			m.run.behavior.Results = append(m.run.behavior.Results, m.export(choice))
		}
	}
}

// recordEnvironment adds the effect of a handler that used all the variables at once.
func (m *Machine) recordEnvironment() {
	if origin := m.run.environment; origin != nil && m.exit != aborted {
		m.exit, m.path = running, path{}
		site := &Site{Name: m.Name("environment"), Span: origin.Span}
		m.recordEffect(&recording{site: site}, &effect{kind: model.Env, detail: "*"})
	}
}
