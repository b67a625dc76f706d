package sdk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A builder turns what was registered into a server.
type builder struct {
	*Registry
	server   *model.Server
	handlers []*eval.Handler
	// attach gives each handler's behaviour to its owner, once all have run.
	attach []func()
	seen   map[variant]bool
	shared map[variant]*eval.Handler
	// queued holds the handlers, and assumed those whose calling convention no SDK vouches for.
	queued, assumed map[*eval.Handler]bool
	// named holds the SDK calls at which some name was known, with the entries in which it was.
	named map[model.Span][]int
}

// Build returns the server, with the behaviour of each handler. guard runs a
// piece of work so that a fault in it is reported and the rest goes on.
func (r *Registry) Build(guard func(model.Span, func())) *model.Server {
	b := &builder{Registry: r, server: &model.Server{Kind: model.KindSource, Program: &model.Program{}}, seen: map[variant]bool{}, named: map[model.Span][]int{}}
	b.shared, b.queued, b.assumed = map[variant]*eval.Handler{}, map[*eval.Handler]bool{}, map[*eval.Handler]bool{}
	phase := eval.Phase{Behavior: &model.Behavior{}, Muted: true}
	if len(r.servers) == 0 {
		r.servers = []*Server{{Span: model.Span{File: r.M.Modules[0].Code.File}}}
	}
	b.describe()
	defined := 0
	defineAll := func() {
		for ; defined < len(r.definitions); defined++ {
			d := r.definitions[defined]
			guard(d.Span, func() { r.M.Do(d.Module, d.Span, phase, func() { b.define(d) }) })
		}
	}
	defineAll()
	if len(b.server.Tools) == 0 && len(r.shaped) > 0 {
		r.acceptShaped(phase, r.servers[0])
		defineAll()
		r.Incomplete(b.server.Span, "the tools were recognised by their shape, and not seen being registered")
	}
	b.addDispatchers(guard)
	// An SDK can make hundreds of handlers of one document. They must not shrink the budget of those that the program wrote.
	for _, generated := range [...]bool{false, true} {
		r.M.RunHandlers(slices.DeleteFunc(slices.Clone(b.handlers), func(h *eval.Handler) bool { return isGenerated(h.Function) != generated }), guard)
	}
	for _, attach := range b.attach {
		attach()
	}
	b.findRewrites(guard)
	b.applyFilters(guard)
	b.server.Tools = withoutSubsumed(b.server.Tools)
	b.addGaps()
	return b.server
}

// isGenerated reports whether a function is a model's own, with no source.
func isGenerated(fn *Value) bool { return fn.Is(value.Function) && eval.ModuleOf(fn) == nil }

// describe sets what the server says of itself.
func (b *builder) describe() {
	main := b.servers[0]
	for _, s := range slices.Backward(b.servers) {
		if len(s.Identity) > 0 && !slices.ContainsFunc(b.mounts, func(mt mount) bool { return mt.child == s }) {
			main = s
		}
	}
	b.server.Span = main.Span
	add := func(to *[]model.Text, v *Value, span model.Span) {
		text := b.Reader.At(span).Text(v)
		if text.Value != "" && text.Value != model.HoleMark && !slices.ContainsFunc(*to, func(known model.Text) bool { return known.Value == text.Value }) {
			*to = append(*to, text)
		}
	}
	if len(main.Identity) > 0 && main.Identity[0] != nil {
		b.server.Name, _ = main.Identity[0].Typical().Str()
	}
	b.M.Inspect(func() {
		for _, s := range b.servers {
			for _, v := range s.Identity {
				add(&b.server.Identity, v, s.Span)
			}
			add(&b.server.Instructions, s.Instructions, s.Span)
			b.server.Icons = append(b.server.Icons, b.Reader.At(s.Span).JSON(s.icons, 0).Elements()...)
		}
	})
}

// isHandlersOwnCall reports whether a call that only looks like a registration, with no name, no
// function and no known server, stands in a tool's handler. Evaluating that handler accounts for it.
func (b *builder) isHandlersOwnCall(d *Definition) bool {
	if d.Server == nil || d.Server.Certain || d.Name == nil || d.Name.Kind != value.Unknown || d.Function.Is(value.Function) {
		return false
	}
	return slices.ContainsFunc(b.definitions, func(other *Definition) bool {
		return other.Function.Is(value.Function) && other.Function.Obj.Span.Contains(d.Site)
	})
}

func (b *builder) define(d *Definition) {
	if b.isHandlersOwnCall(d) {
		return
	}
	if d.Unbound {
		d.Function = b.M.Bound(d.Function)
	}
	name := d.Name
	if d.Kind == Resource {
		name = name.Or(d.URI)
	}
	var names []*Value
	complete := false
	if name != nil {
		names, complete = spellings(name)
	}
	if d.listed && d.Route == nil && d.Kind == Tool && len(names) == 1 {
		d.Function = b.registeredAs(names[0])
	}
	switch {
	case d.Kind != Tool && len(names) == 0 && (d.Function != nil || d.Description.Or(value.Any).Kind != value.Unknown):
		names = []*Value{name.Or(value.AnyString)}
	case d.Kind == Tool && (!complete || len(names) == 0):
		if b.entry = d.entry; d.entry != 0 && name != nil && eval.IsPlaceholder(name) {
			b.entry = fromPlaceholder
		}
		b.Incomplete(d.Site, "the names of the tools here are only known at run time")
	}
	for _, one := range names {
		if !slices.Contains(b.named[d.Site], d.entry) {
			b.named[d.Site] = append(b.named[d.Site], d.entry)
		}
		for _, full := range b.namesOf(d.Server, one, 0) {
			if full.Kind != value.Literal && d.Kind == Tool {
				spellings, whole := full.Strings()
				if !whole || len(spellings) == 0 {
					b.Incomplete(d.Site, "the prefix of these tools' names is only known at run time")
					spellings = []*Value{one}
				}
				full = spellings[0]
			}
			b.defineAs(d, full, one)
		}
	}
}

// registeredAs returns the function that was registered under a name, or nil. A
// server may replace the SDK's list of tools, and leave the calls to it.
func (b *builder) registeredAs(name *Value) *Value {
	for _, d := range b.definitions {
		if text, _ := d.Name.Str(); !d.listed && d.Kind == Tool && text == name.Text.Value {
			return d.Function
		}
	}
	return nil
}

// defineAs adds a definition under the name that clients see. own is the name that its code knows it by.
func (b *builder) defineAs(d *Definition, name, own *Value) {
	c := b.Reader.At(d.Span)
	nameText, description := c.Text(name), c.Text(d.Description)
	listed := c.With(c.Object(), "name", &model.Value{Kind: model.String, Span: nameText.Span, Text: nameText})
	binding := b.family().Bind(d, c, description)
	schema, description := binding.Schema, binding.Description
	if d.Description != nil {
		listed = c.With(listed, "description", &model.Value{Kind: model.String, Span: description.Span, Text: description})
	}
	for _, extra := range d.Extras {
		if extra.Name == "outputSchema" {
			listed = c.With(listed, extra.Name, c.InputSchema(extra.Value))
		} else {
			listed = c.With(listed, extra.Name, c.JSON(extra.Value, 0))
		}
	}
	if d.TitledByAnnotation && listed.Get("title") == nil {
		listed = c.With(listed, "title", listed.Get("annotations", "title"))
	}
	key := variant{d.Kind, nameText.Value, description.Value, outline(listed.Get("annotations")) + outline(schema.Get("properties")), d.handlerSpan()}
	others := slices.Concat(d.others, b.Reader.TakeOthers())
	if b.seen[key] {
		return
	}
	b.seen[key] = true
	handler := b.shared[key.sharing(schema)]
	if handler == nil {
		handler = b.handlerFor(d, nameText.Value, own, binding)
		b.shared[key.sharing(schema)] = handler
	}
	if d.Kind == Tool {
		t := &model.Tool{
			Name: nameText, Title: listed.Get("title").AsText(), Description: description, Span: d.Span,
			Definition: c.With(listed, "inputSchema", schema), InputSchema: schema, Inferred: d.byShape, Fetched: replyIn(d.Description),
			Alternatives: others,
		}
		b.server.Tools = append(b.server.Tools, t)
		b.run(handler, &t.Handler)
		return
	}
	item := &model.Item{Name: nameText, Description: description, URI: c.Text(d.URI), Span: d.Span}
	if d.Kind == Prompt {
		// Locks hold a prompt that came as an object, and takes nothing, with no list.
		if item.Definition = listed; !d.isWrapped || len(schema.Get("properties").Fields()) > 0 {
			item.Definition = c.With(listed, "arguments", promptArguments(c, d, schema))
		}
		b.server.Prompts = append(b.server.Prompts, item)
	} else {
		item.Definition = c.With(listed, "uri", c.JSON(d.URI, 0))
		b.server.Resources = append(b.server.Resources, item)
	}
	if d.Route == nil || d.Kind == Prompt {
		b.run(handler, &item.Handler)
	}
}

func promptArguments(c *wire.Converter, d *Definition, schema *model.Value) *model.Value {
	if schema == nil {
		return c.JSON(d.Schema, 0)
	}
	all := c.Array()
	for _, member := range schema.Get("properties").Fields() {
		name := &model.Value{Kind: model.String, Span: member.Key.Span, Text: member.Key}
		all.Items = append(all.Items, c.With(c.With(c.Object(), "name", name), "description", member.Value.Get("description")))
	}
	return all
}

func (b *builder) run(handler *eval.Handler, into **model.Behavior) {
	if handler != nil {
		if !b.queued[handler] {
			b.handlers, b.queued[handler] = append(b.handlers, handler), true
		}
		b.attach = append(b.attach, func() {
			// A hand-written dispatcher that never saw the name was called in the wrong way.
			if handler.Matched || !b.assumed[handler] {
				*into = handler.Behavior
			}
		})
	}
}

func (b *builder) addGaps() {
	s := b.server
	for _, listGap := range b.gaps {
		// A wrapper that was entered with unknown arguments says nothing new where other calls gave names.
		named := b.named[listGap.Span]
		isNoise := listGap.entry != 0 && len(named) > 0 && !slices.Contains(named, listGap.entry)
		if !isNoise && !slices.ContainsFunc(s.Gaps, func(gap model.Gap) bool { return gap.Span == listGap.Span }) {
			s.Gaps = append(s.Gaps, listGap.Gap)
		}
	}
	if len(s.Tools)+len(s.Prompts)+len(s.Resources)+len(s.Gaps) == 0 {
		s.Gaps = append(s.Gaps, model.Gap{Kind: model.GapDynamicTools, Span: s.Span, Reason: "a server is made here, but nothing was seen being registered on it"})
	}
	s.ToolsComplete = len(s.Gaps) == 0
	s.Gaps = append(s.Gaps, b.Reader.Gaps...)
	var firstComputed model.Span // one place for all, so that they make one finding
	for _, t := range s.Tools {
		if isComputed(t.Description) && !slices.ContainsFunc(s.Tools, func(other *model.Tool) bool {
			return other.Name.Value == t.Name.Value && !isComputed(other.Description)
		}) {
			firstComputed = cmp.Or(firstComputed, t.Span)
			s.Gaps = append(s.Gaps, model.Gap{Kind: model.GapDescription, Span: firstComputed, Tool: t.Name.Value, Reason: "the description is only known at run time"})
		}
		if t.Handler == nil {
			s.Gaps = append(s.Gaps, model.Gap{Kind: model.GapNoHandler, Span: t.Span, Tool: t.Name.Value, Reason: "the code that runs for it was not found"})
		}
	}
}

// isComputed reports whether a text is nothing but holes.
func isComputed(text model.Text) bool {
	return text.HasHoles() && strings.TrimSpace(strings.ReplaceAll(text.Value, model.HoleMark, "")) == ""
}
