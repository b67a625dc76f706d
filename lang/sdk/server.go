package sdk

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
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
	// queued holds the handlers, and guessedCalls those whose calling convention is a guess.
	queued, guessedCalls map[*eval.Handler]bool
	// named holds the SDK calls at which some name was known, with the guesses in which it was.
	named map[model.Span][]int
}

// IsServer reports whether the package was seen to make or extend an MCP server.
func (r *Registry) IsServer() bool {
	if slices.ContainsFunc(r.servers, func(s *server) bool { return s.certain }) {
		return true
	}
	return len(r.definitions)+len(r.routes) > 0 && slices.ContainsFunc(r.m.Modules, func(module *eval.Module) bool {
		source := module.Code.File.Data
		return strings.Contains(source, "mcp") || strings.Contains(source, "MCP") || strings.Contains(source, "Mcp") || strings.Contains(source, "modelcontextprotocol")
	})
}

// Build returns the server, with the behaviour of each handler. guard runs a
// piece of work so that a fault in it is reported and the rest goes on.
func (r *Registry) Build(guard func(model.Span, func())) *model.Server {
	b := &builder{Registry: r, server: &model.Server{Kind: model.KindSource, Program: &model.Program{}}, seen: map[variant]bool{}, named: map[model.Span][]int{}}
	b.shared, b.queued, b.guessedCalls = map[variant]*eval.Handler{}, map[*eval.Handler]bool{}, map[*eval.Handler]bool{}
	phase := eval.Phase{Behavior: &model.Behavior{}, Muted: true}
	if len(r.servers) == 0 {
		r.servers = []*server{{span: model.Span{File: r.m.Modules[0].Code.File}}}
	}
	b.describe()
	defined := 0
	defineAll := func() {
		for ; defined < len(r.definitions); defined++ {
			d := r.definitions[defined]
			guard(d.span, func() { r.m.Do(d.module, d.span, phase, func() { b.define(d) }) })
		}
	}
	defineAll()
	if len(b.server.Tools) == 0 && len(r.shaped) > 0 {
		r.acceptShaped(phase, r.servers[0])
		defineAll()
		r.incomplete(b.server.Span, "the tools were recognised by their shape, and not seen being registered")
	}
	b.addDispatchers(guard)
	r.m.RunHandlers(b.handlers, guard)
	for _, attach := range b.attach {
		attach()
	}
	b.findRewrites(guard)
	b.server.Tools = withoutLesser(b.server.Tools)
	b.addGaps()
	return b.server
}

// describe sets what the server says of itself.
func (b *builder) describe() {
	main := b.servers[0]
	for _, s := range slices.Backward(b.servers) {
		if len(s.identity) > 0 && !slices.ContainsFunc(b.mounts, func(mt mount) bool { return mt.child == s }) {
			main = s
		}
	}
	b.server.Span = main.span
	add := func(to *[]model.Text, v *Value, span model.Span) {
		text := b.converter(span).text(v)
		if text.Value != "" && text.Value != model.HoleMark && !slices.ContainsFunc(*to, func(known model.Text) bool { return known.Value == text.Value }) {
			*to = append(*to, text)
		}
	}
	if len(main.identity) > 0 && main.identity[0] != nil {
		b.server.Name, _ = main.identity[0].Typical().Str()
	}
	b.m.Inspect(func() {
		for _, s := range b.servers {
			for _, v := range s.identity {
				add(&b.server.Identity, v, s.span)
			}
			add(&b.server.Instructions, s.instructions, s.span)
		}
	})
}

func (b *builder) define(d *definition) {
	if d.onlyMarked {
		d.fn = b.m.Bound(d.fn)
	}
	name := d.name
	if d.kind == resource {
		name = name.Or(d.uri)
	}
	var names []*Value
	complete := false
	if name != nil {
		names, complete = spellings(name)
	}
	if d.listed && d.route == nil && d.kind == tool && len(names) == 1 {
		d.fn = b.registeredAs(names[0])
	}
	switch {
	case d.kind != tool && len(names) == 0 && (d.fn != nil || d.description.Or(value.Any).Kind != value.Unknown):
		names = []*Value{name.Or(value.AnyString)}
	case d.kind == tool && (!complete || len(names) == 0):
		if b.guess = d.guess; d.guess != 0 && name != nil && eval.IsMadeUp(name) {
			b.guess = madeUp
		}
		b.incomplete(d.site, "the names of the tools here are only known at run time")
	}
	for _, one := range names {
		if !slices.Contains(b.named[d.site], d.guess) {
			b.named[d.site] = append(b.named[d.site], d.guess)
		}
		for _, full := range b.namesOf(d.server, one, 0) {
			if full.Kind != value.Literal && d.kind == tool {
				spellings, whole := full.Strings()
				if !whole || len(spellings) == 0 {
					b.incomplete(d.site, "the prefix of these tools' names is only known at run time")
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
		if text, _ := d.name.Str(); !d.listed && d.kind == tool && text == name.Text.Value {
			return d.fn
		}
	}
	return nil
}

// defineAs adds a definition under the name that clients see. own is the name that its code knows it by.
func (b *builder) defineAs(d *definition, name, own *Value) {
	c := b.converter(d.span)
	nameText, description := c.text(name), c.text(d.description)
	wire := c.with(c.object(), "name", &model.Value{Kind: model.String, Span: nameText.Span, Text: nameText})
	var params []eval.Parameter
	var schema *model.Value
	if d.schema == nil && d.fn != nil && b.inPython() {
		params = b.visibleParameters(d)
		schema, description = b.signatureSchema(d, c, params, description)
	} else if d.kind == tool || d.schema != nil && !d.schema.Is(value.List) {
		schema = c.inputSchema(d.schema)
	}
	if d.description != nil {
		wire = c.with(wire, "description", &model.Value{Kind: model.String, Span: description.Span, Text: description})
	}
	for _, extra := range d.extras {
		if extra.Name == "outputSchema" {
			wire = c.with(wire, extra.Name, c.inputSchema(extra.Value))
		} else {
			wire = c.with(wire, extra.Name, c.json(extra.Value, 0))
		}
	}
	if d.isFastMCP && wire.Get("title") == nil {
		wire = c.with(wire, "title", wire.Get("annotations", "title"))
	}
	key := variant{d.kind, nameText.Value, description.Value, outline(wire.Get("annotations")) + outline(schema.Get("properties")), d.handlerSpan()}
	if b.seen[key] {
		return
	}
	b.seen[key] = true
	handler := b.shared[key.sharing(schema)]
	if handler == nil {
		handler = b.handlerFor(d, nameText.Value, own, schema, params)
		b.shared[key.sharing(schema)] = handler
	}
	if d.kind == tool {
		t := &model.Tool{
			Name: nameText, Title: wire.Get("title").AsText(), Description: description, Span: d.span,
			Definition: c.with(wire, "inputSchema", schema), InputSchema: schema, Inferred: d.byShape, Fetched: replyIn(d.description),
		}
		b.server.Tools = append(b.server.Tools, t)
		b.run(handler, &t.Handler)
		return
	}
	item := &model.Item{Name: nameText, Description: description, URI: c.text(d.uri), Span: d.span}
	if d.kind == prompt {
		item.Definition = c.with(wire, "arguments", c.promptArguments(d, schema))
		b.server.Prompts = append(b.server.Prompts, item)
	} else {
		item.Definition = c.with(wire, "uri", c.json(d.uri, 0))
		b.server.Resources = append(b.server.Resources, item)
	}
	if d.route == nil || d.kind == prompt {
		b.run(handler, &item.Handler)
	}
}

func (b *builder) visibleParameters(d *definition) []eval.Parameter {
	fn := d.fn
	if fn.Is(value.Record) {
		fn = b.m.Attribute(fn, "__call__")
	}
	var hidden []*Value
	if d.hidden != nil {
		hidden, _ = b.m.Items(d.hidden)
	}
	return slices.DeleteFunc(b.m.Signature(fn), func(p eval.Parameter) bool {
		return slices.ContainsFunc(hidden, func(name *Value) bool { return name.Render().Value == p.Name })
	})
}

// keepsDocstrings matches the version ranges that hold fastmcp below 3.2, where it parses no docstring.
var keepsDocstrings = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(==|~=?|\^)\s*[0-2]\.|==\s*3\.[01]\b|<\s*3(\.[0-2](\.0)?)?\s*(,|$)`)
})

// signatureSchema converts a Python function's signature. It also returns the
// description as the SDK sends it. fastmcp moves the docstring's sections
// elsewhere in some versions; they are kept, since the others send them.
func (b *builder) signatureSchema(d *definition, c *converter, params []eval.Parameter, description model.Text) (*model.Value, model.Text) {
	var docs map[string]model.Text
	if d.parsesDocstring && d.description != nil && !keepsDocstrings().MatchString(b.dependencies["fastmcp"]) {
		description = c.text(value.Trim(value.Dedent(d.description, true)))
		names := make([]string, len(params))
		for i, p := range params {
			names[i] = p.Name
		}
		docs = parameterDocs(description, names)
	}
	schema := c.parameters(params, docs, false, 0)
	if d.fn.Kind != value.Ref || b.m.TakesAnyKeyword(d.fn) {
		schema.Open = true
	}
	return schema, description
}

func (c *converter) promptArguments(d *definition, schema *model.Value) *model.Value {
	if schema == nil {
		return c.json(d.schema, 0)
	}
	all := c.array()
	for _, member := range schema.Get("properties").Fields() {
		name := &model.Value{Kind: model.String, Span: member.Key.Span, Text: member.Key}
		all.Items = append(all.Items, c.with(c.with(c.object(), "name", name), "description", member.Value.Get("description")))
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
			if handler.Matched || !b.guessedCalls[handler] {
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
		isNoise := listGap.guess != 0 && len(named) > 0 && !slices.Contains(named, listGap.guess)
		if !isNoise && !slices.ContainsFunc(s.Gaps, func(gap model.Gap) bool { return gap.Span == listGap.Span }) {
			s.Gaps = append(s.Gaps, listGap.Gap)
		}
	}
	if len(s.Tools)+len(s.Prompts)+len(s.Resources)+len(s.Gaps) == 0 {
		s.Gaps = append(s.Gaps, model.Gap{Kind: model.GapDynamicTools, Span: s.Span, Reason: "a server is made here, but nothing was seen being registered on it"})
	}
	s.ToolsComplete = len(s.Gaps) == 0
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
