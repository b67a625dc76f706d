package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Kind is what a definition defines.
type Kind uint8

// The kinds of Definition.
const (
	Tool Kind = iota
	Prompt
	Resource
)

// A Definition is a tool, prompt or resource as the program gave it.
type Definition struct {
	Kind   Kind
	Server *Server
	// Site is the SDK call that registered it.
	Span, Site model.Span
	Module     *eval.Module
	// Call is the resolved name of that call, where the family needs it.
	Call string
	// Options are the named arguments that it was given, the outermost last.
	Options value.Args

	Name, Description, URI *Value
	// Schema is a schema of any library, or JSON Schema, or nil.
	Schema *Value
	// Extras are the other fields of the wire form, under their wire names.
	Extras []value.Keyword
	// Hidden are the parameters that the SDK leaves out of the schema.
	Hidden *Value

	Function *Value
	// Route is the dispatcher that answers for it, where Function is nil.
	Route *Route
	// FromDocstring says that Description is the function's own.
	FromDocstring bool
	// TitledByAnnotation marks an SDK that lists the title among the annotations as the tool's too.
	TitledByAnnotation bool
	// Unbound marks a method that a decorator of no server took. It is added later, from an instance.
	Unbound bool
	// AlwaysArguments marks a handler that gets the arguments even with no schema.
	AlwaysArguments bool

	// listed marks one that a list handler returned, and byShape one that nothing registered.
	listed, byShape bool
	// replaces marks the copy of one whose description was set afterwards.
	replaces bool
	// isWrapped marks one whose function came inside a library's object.
	isWrapped bool
	// others are the choices that were passed over in converting its parts.
	others []*model.Value
	entry  int
}

// NewDefinition returns an empty definition, for the caller to fill and Add.
func (r *Registry) NewDefinition(k Kind, s *Server, span model.Span) *Definition {
	return &Definition{Kind: k, Server: s, Span: span, Site: span, Module: r.M.Module(), entry: r.entry}
}

// Add registers a definition.
func (r *Registry) Add(d *Definition) {
	const maxDefinitions = 50_000
	if len(r.definitions) == maxDefinitions {
		r.Incomplete(d.Span, "there are too many registrations to follow")
		return
	}
	d.others = r.Reader.TakeOthers()
	r.M.Forget(d.Function)
	r.M.Progress()
	r.definitions = append(r.definitions, d)
}

// AtStartup reports whether the program's own start led to a definition, as against the search for code that nothing calls.
func (d *Definition) AtStartup() bool { return d.entry == 0 }

// ToolsDefinedBy returns the constant names of the tools that some work registers.
func (r *Registry) ToolsDefinedBy(work func()) (names []string) {
	known := len(r.definitions)
	work()
	for _, d := range r.definitions[known:] {
		if name, constant := d.Name.Str(); constant && d.Kind == Tool {
			names = append(names, name)
		}
	}
	return names
}

// HasField reports whether a value is an object that has a field of its own.
func HasField(v *Value, name string) bool {
	return v.Is(value.Record) && v.Obj.Get(name) != nil
}

// Field returns the first field of an object that has one of the names in a section of the table, or nil.
func (r *Registry) Field(object *Value, section string) *Value {
	for _, name := range Listed(section) {
		if v := r.OwnField(object, name); v != nil {
			return v
		}
	}
	return nil
}

// OwnField returns a field that the program set, as against one that an unknown base might have.
func (r *Registry) OwnField(object *Value, name string) *Value {
	return object.Map(func(choice *Value) *Value {
		if choice.Kind != value.Ref && !choice.IsLibrary() {
			return nil
		}
		v := r.M.Attribute(choice, name)
		if v == nil {
			return nil
		}
		return v.Filter(func(held *Value) bool {
			absent := held.Kind == value.Unknown && held.Made != nil && !held.Made.Call && held.Name != nil && held.Name.Last == name
			if choice.Kind == value.Ref && choice.Obj.Get(name) != nil || choice.Made != nil && choice.Made.Args.Keyword(name) != nil {
				return true
			}
			return !absent
		})
	})
}

// ReadObject fills a definition from an object, an instance or a library's record.
func (r *Registry) ReadObject(d *Definition, object *Value) {
	if object.Kind == value.Ref {
		d.Span = object.Obj.Span
	} else if object.Made != nil && !object.Made.Span.IsZero() {
		d.Span = object.Made.Span
	}
	d.Name, d.Description = r.OwnField(object, "name"), r.OwnField(object, "description")
	d.URI, d.Schema, d.Function = r.Field(object, "uri-fields"), r.Field(object, "schema-fields"), r.Field(object, "handler-fields")
	if d.Description == nil && (object.Kind == value.Unknown && !object.IsLibrary() || object.Is(value.Record) && wire.HasUnknownBase(object)) {
		d.Description = value.AnyString
	}
	for _, name := range Listed("wire-fields") {
		if v := r.OwnField(object, name); v != nil {
			d.Extras = append(d.Extras, value.Keyword{Name: wire.FieldName(name), Value: v})
		}
	}
}

// ReadKeywords fills a definition from the named arguments of a call.
func (r *Registry) ReadKeywords(d *Definition, options value.Args) {
	d.Options.Keywords = slices.Concat(d.Options.Keywords, options.Keywords)
	for _, keyword := range options.Keywords {
		v := keyword.Value.Present()
		switch {
		case v == nil:
		case keyword.Name == "kwargs" && v.Is(value.Dict):
			r.ReadKeywords(d, value.Args{Keywords: slices.DeleteFunc(r.M.AsKeywords(v).Keywords, func(k value.Keyword) bool { return k.Name == "kwargs" })})
		case keyword.Name == "name":
			d.Name = v
		case keyword.Name == "description":
			d.Description = v
		case keyword.Name == "uri" || keyword.Name == "uri_template":
			d.URI = v
		case keyword.Name == "exclude_args":
			d.Hidden = v
		case slices.Contains(Listed("wire-fields"), keyword.Name):
			d.Extras = append(d.Extras, value.Keyword{Name: wire.FieldName(keyword.Name), Span: keyword.Span, Value: v})
		}
	}
}

// ReadFunction fills in what the SDK takes from the function itself.
func (r *Registry) ReadFunction(d *Definition) {
	if d.Function == nil || d.Function.Kind != value.Ref {
		return
	}
	d.Name = d.Name.Or(r.M.NameOf(d.Function))
	if name := r.M.NameOf(d.Function); name != nil && name.Kind == value.Literal && !name.Text.Span.IsZero() {
		d.Span = name.Text.Span
	}
	if d.Description == nil {
		d.Description, d.FromDocstring = r.M.DocOf(d.Function), true
	}
}

// registerAll takes a constructor's tools: a list, a table by name, or a function that returns one.
func (r *Registry) registerAll(s *Server, tools *Value, span model.Span) {
	if !tools.Is(value.Function) {
		r.RegisterEach(Tool, s, tools, span)
		return
	}
	r.M.Forget(tools)
	r.RegisterEach(Tool, s, r.M.Call(tools, value.Args{More: value.Any}, span), span)
}

// RegisterEach registers the items of a list, or the entries of a table by name.
func (r *Registry) RegisterEach(k Kind, s *Server, all *Value, span model.Span) {
	for _, choice := range all.Present().Choices() {
		if choice.Is(value.Record) {
			for _, field := range choice.Obj.Fields {
				if field.V != nil {
					r.RegisterValue(k, s, field.V, field.Key.Or(value.OfString(field.Name, span)), span)
				}
			}
			if choice.Obj.Rest.V != nil || wire.HasUnknownBase(choice) {
				r.Incomplete(span, "some of the tools are only known at run time")
			}
			continue
		}
		items, _ := r.M.Items(choice)
		for _, item := range items {
			r.RegisterValue(k, s, item, nil, span)
		}
	}
}

// RegisterValue registers a function or an object, under key if it has no name of its own.
func (r *Registry) RegisterValue(k Kind, s *Server, v, key *Value, span model.Span) {
	for _, choice := range v.Present().Choices() {
		d := r.NewDefinition(k, s, span)
		if fn := WrappedFunction(choice); fn != nil || choice.Is(value.Function) {
			d.Function = fn.Or(choice)
			if fn != nil {
				r.ReadWrappers(d, choice)
			}
			r.ReadFunction(d)
		} else {
			r.ReadObject(d, choice)
		}
		d.Name, d.AlwaysArguments = d.Name.Or(key), true
		r.Add(d)
	}
}

// WrappedFunction returns the function that a library's tool object was made from, or nil.
func WrappedFunction(v *Value) *Value {
	for depth := 0; depth < eval.MaxDepth && v.IsLibrary() && v.Made != nil && v.Made.Call; depth++ {
		if !strings.Contains(strings.ToLower(v.Name.Text), "tool") && v.Name.Last != "from_function" {
			return nil
		}
		if v = wrapped(v); v.Is(value.Function) {
			return v
		}
	}
	return nil
}

func wrapped(object *Value) *Value {
	args := object.Made.Args
	return args.Either(0, "fn").Or(args.Keyword("func")).Or(args.Keyword("tool"))
}

// ReadWrappers fills a definition from the objects around a WrappedFunction. The outermost has the last word.
func (r *Registry) ReadWrappers(d *Definition, object *Value) {
	if inner := wrapped(object); !inner.Is(value.Function) {
		r.ReadWrappers(d, inner)
	}
	d.isWrapped = true
	r.ReadKeywords(d, object.Made.Args)
}
