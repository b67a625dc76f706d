package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A middleware that sees a list on its way out decides what the model reads.

// applyFilters shows the lists to each such middleware. What it changes or adds becomes one more variant.
func (b *builder) applyFilters(guard func(model.Span, func())) {
	for _, h := range b.hooks {
		if !slices.Contains(Listed("list-filters"), h.Name) {
			continue
		}
		only, _, isDedicated := MethodOf(h.Name)
		for _, k := range [...]Kind{Tool, Prompt, Resource} {
			if listed := b.listedDefinitions(k); len(listed) > 0 && (!isDedicated || k == only) {
				guard(h.Span, func() {
					b.M.Do(h.module, h.Span, eval.Phase{Behavior: &model.Behavior{}, Muted: true}, func() { b.applyFilter(h, k, listed, isDedicated) })
				})
			}
		}
	}
}

func (b *builder) listedDefinitions(k Kind) (listed []*model.Value) {
	for _, t := range [...][]*model.Tool{Tool: b.server.Tools, Resource: nil}[k] {
		listed = append(listed, t.Definition)
	}
	for _, item := range [...][]*model.Item{Prompt: b.server.Prompts, Resource: b.server.Resources}[k] {
		listed = append(listed, item.Definition)
	}
	return listed
}

// originField holds an entry's place in the list. No program can spell it as an attribute.
const originField = "#origin"

func (b *builder) applyFilter(h Hook, k Kind, listed []*model.Value, isDedicated bool) {
	var entries []*Value
	for i, definition := range listed {
		entry := b.Reader.Record(definition.Span, value.Keyword{Name: originField, Value: value.OfNumber(float64(i))})
		b.M.CopyFields(entry.Obj, b.M.FromDocument(definition))
		for _, alias := range Listed("schema-aliases") {
			entry.Obj.Put(alias, entry.Obj.Get("inputSchema").Or(value.Any))
		}
		entries = append(entries, b.copyable(entry))
	}
	method := (&Route{Kind: k, Lists: true}).method()
	list := b.M.NewList(h.Span, slices.Clone(entries)...)
	reply := list
	if h.Name == ServerMiddleware {
		reply = b.Reader.Record(h.Span, value.Keyword{Name: strings.TrimSuffix(method, "/list"), Value: list})
	}
	next := b.M.NewNative(h.Span, func(value.Args, model.Span) *Value { return reply })
	context := b.Reader.Record(h.Span, value.Keyword{Name: "method", Value: value.OfString(method, h.Span)})
	// The SDKs pass the rest of the chain second or third.
	for _, result := range b.M.Call(h.Function, value.Positional(context, next, next), h.Span).Present().Choices() {
		if result.Kind == value.Ref && !result.Is(value.List) {
			result = b.M.Attribute(result, strings.TrimSuffix(method, "/list")).Or(value.Any)
		}
		items, _ := b.M.Items(result)
		entries = append(entries, items...)
	}
	for _, entry := range entries {
		for _, choice := range entry.Present().Choices() {
			if !b.readFiltered(k, listed, choice) && isDedicated && k == Tool {
				b.Incomplete(h.Span, "this middleware lists tools that are only known at run time")
			}
		}
	}
}

// copyable gives an entry the method by which the SDKs' models are copied with changes.
func (b *builder) copyable(entry *Value) *Value {
	span := entry.Obj.Span
	return entry.Obj.Put("model_copy", b.M.NewNative(span, func(args value.Args, _ model.Span) *Value {
		b.M.Progress()
		fresh := b.Reader.Record(span)
		b.M.CopyFields(fresh.Obj, entry)
		b.M.CopyFields(fresh.Obj, args.Keyword("update").Or(value.Null))
		return b.copyable(fresh)
	})).Value()
}

// readFiltered adds an entry of a filtered list, if it has words that are new. It reports whether the entry could be read.
func (b *builder) readFiltered(k Kind, listed []*model.Value, entry *Value) bool {
	d := &Definition{Span: b.server.Span}
	b.ReadObject(d, entry)
	if d.Name == nil {
		return false
	}
	c := b.Reader.At(d.Span)
	before := c.Object()
	origin, isCopy := b.OwnField(entry, originField).Int()
	if isCopy = isCopy && origin >= 0 && origin < len(listed); isCopy {
		before = listed[origin]
	}
	after := before
	replace := func(key string, node *model.Value) {
		if wire.SaysMore(node, after.Get(key)) {
			after = c.With(after, key, node)
		}
	}
	for _, key := range [...]string{"name", "title", "description", "inputSchema"} {
		replace(key, c.JSON(b.OwnField(entry, key), 0))
	}
	for _, alias := range Listed("schema-aliases") {
		replace("inputSchema", c.JSON(b.OwnField(entry, alias), 0))
	}
	if after != before {
		b.addFiltered(k, before, after)
	}
	return d.Description == nil || d.Description.Kind != value.Unknown
}

func (b *builder) addFiltered(k Kind, before, after *model.Value) {
	name, description := after.Get("name").AsText(), after.Get("description").AsText()
	if k != Tool {
		items := [...]*[]*model.Item{Prompt: &b.server.Prompts, Resource: &b.server.Resources}[k]
		*items = append(*items, &model.Item{Name: name, Description: description, URI: after.Get("uri").AsText(), Definition: after, Span: after.Span})
		return
	}
	t := model.Tool{Span: after.Span}
	if i := slices.IndexFunc(b.server.Tools, func(known *model.Tool) bool { return known.Definition == before }); i >= 0 {
		t = *b.server.Tools[i]
	}
	t.Name, t.Title, t.Description, t.InputSchema, t.Definition = name, after.Get("title").AsText(), description, after.Get("inputSchema"), after
	b.server.Tools = append(b.server.Tools, &t)
}

// ServerMiddleware names the hook for a function that a server puts around its requests, and that gets their whole results.
const ServerMiddleware = "server-middleware"
