package golang

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A registration is a tool, with the struct that the program gave for it.
type registration struct {
	*sdk.Definition
	tool *Value
}

var nouns = [...]string{sdk.Tool: "Tool", sdk.Prompt: "Prompt", sdk.Resource: "Resource"}

// kindOf reads the name of a call such as AddSessionTools or RegisterResourceTemplate.
func kindOf(name string) (k sdk.Kind, registers bool) {
	name = strings.TrimSuffix(strings.TrimSuffix(name, "s"), "Template")
	for k, noun := range nouns {
		if verb, ends := strings.CutSuffix(name, noun); ends && slices.Contains(sdk.Listed("go-verbs"), verb) {
			return sdk.Kind(k), true
		}
	}
	return 0, false
}

// register reads a call that may define something. It returns nil where the call has the wrong shape.
func (f *family) register(site *value.Site, k sdk.Kind) *Value {
	args, recv, isSDK := site.Args.List, site.Recv, site.Name.Resolved()
	if isSDK && !site.Name.Instance && len(args) > 0 {
		recv, args = args[0], args[1:]
	}
	at := slices.IndexFunc(args, func(arg *Value) bool { return slices.ContainsFunc(arg.Choices(), isDefinition) })
	isFunction := func(v *Value) bool { return slices.ContainsFunc(v.Choices(), eval.HasCode) }
	switch {
	case len(args) == 0 || !isSDK && at < 0 && (len(args) < 3 || !isFunction(args[len(args)-1])):
		return nil
	case f.M.InHandler():
		if at < 0 || !f.isStarted(k, args[at], value.Positional(args...).At(at+1)) {
			f.M.Ledger.SelfModify(site)
		}
		return value.Null
	}
	s := f.ServerOf(recv, site)
	if len(f.built) > 0 {
		f.built = map[building]int{}
	}
	switch last := args[len(args)-1]; {
	case strings.HasSuffix(site.Name.Last, "s"):
		for _, entry := range args {
			if !entry.IsText() {
				f.registerEntry(site, k, s, entry)
			}
		}
	case at >= 0 || len(args) < 3 || !args[0].IsText() && args[0].Kind != value.Unknown:
		at = max(at, 0)
		f.define(site, k, s, args[at], value.Positional(args...).At(at+1))
	default:
		// metoro-io: (name, description, handler), or (uri, name, description, type, handler).
		fields := []value.Keyword{{Name: "Name", Value: args[0]}, {Name: "Description", Value: args[1]}}
		if k == sdk.Resource && len(args) > 3 {
			fields = []value.Keyword{{Name: "URI", Value: args[0]}, {Name: "Name", Value: args[1]}, {Name: "Description", Value: args[2]}}
		}
		f.define(site, k, s, semantics.NewRecord(f.M, nil, fields, site.Span), last)
	}
	return value.Null
}

// registerByShape reads a call of any library that is handed an SDK's tool and then a function, or
// of a container that is handed the constructor of one. It returns nil for another call.
func (f *family) registerByShape(site *value.Site) *Value {
	args, name := site.Args.List, site.Name
	if _, registers := kindOf(name.Last); registers || len(args) == 0 || !name.Resolved() || f.M.InHandler() {
		return nil
	}
	last := args[len(args)-1]
	if !slices.ContainsFunc(last.Choices(), eval.HasCode) {
		return nil
	}
	if len(args) == 1 && name.Instance && slices.Contains(sdk.Listed("go-providers"), name.Last) && f.isSDK(name) {
		f.M.Call(last, f.M.UnknownArgs(value.Any), site.Span)
		return site.Recv
	}
	for k, noun := range nouns {
		at := slices.IndexFunc(args, func(arg *Value) bool {
			of := semantics.LibraryOf(arg.Choices()[0])
			return of != nil && strings.HasSuffix(of.Name.Text, "."+noun+"()") && f.isSDK(of.Name)
		})
		if at < 0 {
			continue
		}
		recv := site.Recv
		if !name.Instance {
			recv = value.Positional(args[:at]...).At(0)
		}
		f.define(site, sdk.Kind(k), f.ServerOf(recv, site), args[at], last)
		return value.Any
	}
	return nil
}

// isDefinition reports whether a value is one of an SDK's structs, as against the program's own.
func isDefinition(v *Value) bool { return semantics.LibraryOf(v) != nil }

// registerEntry registers a struct of a definition and its handler.
func (f *family) registerEntry(site *value.Site, k sdk.Kind, s *sdk.Server, entry *Value) {
	for _, choice := range entry.Present().Choices() {
		definition := f.OwnField(choice, nouns[k]).Or(f.OwnField(choice, "Template")).Or(value.Any)
		f.define(site, k, s, definition, f.OwnField(choice, "Handler"))
	}
}

func (f *family) define(site *value.Site, k sdk.Kind, s *sdk.Server, definition, handler *Value) {
	for _, choice := range definition.Present().Choices() {
		listed := semantics.Encode(f.M, choice)
		d := f.NewDefinition(k, s, site.Span)
		f.ReadObject(d, listed)
		// The zero value, which a function returns beside an error, defines nothing.
		if choice.Kind == value.Ref && d.Name == nil && d.URI == nil {
			continue
		}
		d.Call, d.Function, d.Description = site.Name.Text, handler.Present(), withoutSettings(d.Description)
		if d.Schema = f.OwnField(listed, "rawInputSchema").Or(d.Schema); d.Schema != nil && !d.Schema.Is(value.List) {
			d.Schema = semantics.Encode(f.M, semantics.Parse(f.M, d.Schema, site.Span))
		}
		if k == sdk.Tool && (d.Schema == nil || d.Schema.Kind == value.Unknown) {
			d.Schema = f.inferredSchema(site, d, choice)
		}
		// Only go-sdk's function validates, and not the method of the same name. mcp-go lets a task through.
		f.validated[d] = isOf(site.Name, goSDK) && !site.Name.Instance && d.Schema != nil ||
			f.options(s).validates && !strings.Contains(site.Name.Last, "Task") && f.OwnField(choice, "Execution") == nil
		f.unwrap(d)
		if d.AtStartup() {
			for _, key := range keysOf(k, choice, handler) {
				f.started[key] = true
			}
		}
		if f.Add(d); k == sdk.Tool && choice.Kind == value.Ref {
			f.registered = append(f.registered, registration{d, choice})
		}
	}
}

// withoutSettings returns the words that a description has unless the operator replaces them.
func withoutSettings(description *Value) *Value {
	if description == nil || !slices.ContainsFunc(description.Choices(), func(v *Value) bool { return v.Kind == value.Literal }) {
		return description
	}
	return description.Filter(func(v *Value) bool { return v.Kind != value.Unknown || !value.IsSetting(v) })
}

// inferredSchema returns the schema of the struct that a handler takes, where the SDK or a generic wrapper reflects on that.
func (f *family) inferredSchema(site *value.Site, d *sdk.Definition, definition *Value) *Value {
	style := commaTags
	switch {
	case isOf(site.Name, goSDK) || isDefinition(definition) && isOf(semantics.LibraryOf(definition).Name, goSDK):
		style = wholeTags
	case strings.HasPrefix(site.Name.Last, "Register"):
		style = requiringTags
	}
	if t := f.argumentType(d.Function, 0); t != nil && (d.Schema != nil || !site.Name.Instance || strings.HasPrefix(site.Name.Last, "Register")) {
		return semantics.Encode(f.M, f.schemaOf(t, style, d.Span))
	}
	if !site.Name.Instance {
		return value.Any
	}
	return d.Schema
}

// argumentType returns the struct that a function takes last, or else one that it wraps. It returns nil where there is none.
func (f *family) argumentType(fn *Value, depth int) *semantics.Type {
	const maxWrappers = 4
	for _, choice := range fn.Choices() {
		var inner []*Value
		switch {
		case depth > maxWrappers || !f.M.Spend(1):
		case choice.Is(value.Function):
			if params := f.M.Signature(choice); len(params) > 0 {
				t := semantics.TypeIn(params[len(params)-1].Type)
				if under, _ := semantics.Underlying(f.M, t); under.Kind == semantics.Struct {
					return t
				}
			}
			inner = eval.Captured(choice)
		case semantics.StructType(choice) != nil && depth == 1:
			for _, field := range choice.Obj.Fields {
				inner = append(inner, field.V)
			}
		}
		for _, v := range inner {
			if t := f.argumentType(v, depth+1); t != nil {
				return t
			}
		}
	}
	return nil
}

// Bind implements sdk.Family.
func (f *family) Bind(d *sdk.Definition, c *wire.Converter, description model.Text) sdk.Binding {
	binding, own := sdk.Binding{Description: description, Enforced: f.validated[d]}, f.options(d.Server)
	if d.Kind == sdk.Tool {
		binding.Schema = c.InputSchema(d.Schema)
	}
	// mcp-go binds a struct whatever the case of its keys, so a further key gets past the schema of another.
	exact := !strings.HasPrefix(d.Call, "mark3labs") || own.isStrict || binding.Schema.Get("additionalProperties").Is(model.Bool)
	binding.Call = func(arguments *Value) *Value {
		uri := d.URI
		if text, constant := uri.Str(); d.Kind == sdk.Resource && (!constant || strings.Contains(text, "{")) {
			uri = f.M.Argument(arguments, "uri", d.Span)
		}
		request := f.newRequest(arguments, uri, exact, d.Span)
		handler := f.M.NewNative(d.Span, func(args value.Args, _ model.Span) *Value {
			return f.callHandler(f.handlerOf(d), args.At(1).Or(request))
		})
		for _, middleware := range slices.Backward(own.middleware) {
			if d.Kind == sdk.Tool && eval.HasCode(middleware) {
				handler = f.M.Call(middleware, value.Positional(handler), model.Span{})
			}
		}
		return semantics.Reply(f.M.Call(handler, value.Positional(value.Any, request), model.Span{})).Or(value.Null)
	}
	return binding
}
