package sdk

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A definition is a tool, prompt or resource as the program gave it.
type definition struct {
	kind   kind
	server *server
	span   model.Span
	// site is the SDK call that registered it.
	site   model.Span
	module *eval.Module

	name, description, uri *Value
	// schema is a zod shape or schema, or JSON Schema. Where it is nil in
	// Python, the function's signature is the schema.
	schema *Value
	// extras are the other fields of the wire form, under their wire names.
	extras []value.Keyword
	// hidden are the parameters that the SDK leaves out of the schema.
	hidden *Value

	fn *Value
	// route is the dispatcher that answers for it, where fn is nil.
	route *route
	// parsesDocstring marks an SDK that takes parameter descriptions out of the docstring.
	parsesDocstring bool
	isFastMCP       bool
	// onlyMarked is set by a decorator that belongs to no server. A method is then added from an instance.
	onlyMarked bool
	// alwaysArguments marks a handler that gets the arguments even with no schema.
	alwaysArguments bool
	listed          bool
	byShape         bool
	guess           int
}

func (r *Registry) newDefinition(k kind, s *server, span model.Span) *definition {
	d := &definition{kind: k, server: s, span: span, site: span, module: r.m.Module(), guess: r.guess}
	return d
}

func (r *Registry) add(d *definition) {
	const maxDefinitions = 50_000
	if len(r.definitions) == maxDefinitions {
		r.incomplete(d.span, "there are too many registrations to follow")
		return
	}
	r.m.Forget(d.fn)
	r.m.Progress()
	r.definitions = append(r.definitions, d)
}

// register handles a call that may define something. It returns nil where the call has the wrong shape.
func (r *Registry) register(site *value.Site, k kind) *Value {
	if r.inPython() {
		return r.registerPython(site, k)
	}
	args := site.Args.List
	recv := site.Recv
	if site.Decorator && site.Callee.Made != nil && site.Callee.Made.Call {
		args = append(slices.Clone(site.Callee.Made.Args.List), args...)
	} else if len(args) > 2 && r.byIdentity[identity(args[0])] != nil {
		recv, args = args[0], args[1:]
	}
	if len(args) == 0 || !site.Name.Resolved() && recv == nil {
		return nil
	}
	var handled bool
	switch first := args[0].Present().Or(value.Any); {
	case len(args) == 1 && strings.HasSuffix(site.Name.Last, "s"):
		r.registerEach(k, r.serverOf(recv, site), first, site.Span)
		handled = true
	case len(args) == 1 || first.Kind == value.Ref:
		handled = r.registerObject(site, k, recv, args)
	case len(args) == 2 && first.IsText() && args[1].Is(value.Record) && r.field(args[1], "handler-fields").Is(value.Function):
		// tool(name, {description, handler})
		d := r.newDefinition(k, r.serverOf(recv, site), site.Span)
		r.readObject(d, args[1])
		if d.alwaysArguments, handled = true, true; k == resource {
			d.uri = d.uri.Or(first)
		} else {
			d.name = first
		}
		r.add(d)
	default:
		handled = r.registerPositional(site, k, recv, args)
	}
	switch {
	case !handled:
		return nil
	case site.Decorator:
		return site.Args.At(0)
	}
	result := library.Result(site).Copy()
	result.Hint = value.AnObject
	return result
}

// registerObject handles addTool({name, …}), and a configuration with a handler after it.
func (r *Registry) registerObject(site *value.Site, k kind, recv *Value, args []*Value) bool {
	isSDK := site.Name.Resolved() && site.Name.Instance && strings.HasPrefix(site.Name.Last, "add")
	handled := false
	for _, choice := range args[0].Present().Choices() {
		if choice.Is(value.Class) {
			choice = r.m.Example(choice)
		}
		d := r.newDefinition(k, nil, site.Span)
		r.readObject(d, choice)
		if last := args[len(args)-1]; last.Is(value.Function) {
			d.fn = last
		}
		if d.name == nil && site.Decorator {
			d.name = r.m.NameOf(d.fn)
		}
		if isSDK || d.name != nil && d.fn.Is(value.Function) && (recv != nil && (!site.Name.Resolved() || site.Name.Instance) || site.Decorator) {
			d.server, d.alwaysArguments, handled = r.serverOf(recv, site), true, true
			r.add(d)
		}
	}
	return handled
}

// registerPositional handles tool(name, [description], [shape], [annotations], handler)
// and registerTool(name, configuration, handler), and their kin for prompts and resources.
func (r *Registry) registerPositional(site *value.Site, k kind, recv *Value, args []*Value) bool {
	d := r.newDefinition(k, nil, site.Span)
	d.name, d.fn = args[0], args[len(args)-1].Present()
	if d.fn.Is(value.Record) {
		d.fn = r.m.Attribute(d.fn, "createTask")
	}
	isFunction := slices.ContainsFunc(d.fn.Choices(), func(v *Value) bool { return v.Is(value.Function) })
	role := knowledge().roles[site.Name.Last]
	isSDK := site.Name.Resolved() && site.Name.Instance && role != "" || role == "tool" && len(args) > 2
	if !isFunction && !isSDK {
		return false
	}
	middle := args[1 : len(args)-1]
	if k == resource && len(middle) > 0 {
		if d.uri, middle = middle[0], middle[1:]; d.uri.IsLibrary() && d.uri.Made != nil {
			d.uri = d.uri.Made.Args.At(0)
		}
	}
	configured := strings.HasPrefix(site.Name.Last, "register") || k == resource
	for i, arg := range middle {
		switch arg = arg.Present(); {
		case arg == nil:
		case configured, i == 0 && site.Name.Last != "tool" && r.hasField(arg, "inputSchema"):
			fn, name, uri := d.fn, d.name, d.uri
			r.readObject(d, arg)
			d.fn, d.name, d.uri, d.span = fn, name, uri, site.Span
		case i == 0 && (arg.IsText() || arg.Kind == value.Unknown && !isSchema(arg) && (len(middle) > 1 || !arg.IsLibrary())):
			d.description = arg
		case d.schema == nil && !r.isAnnotations(arg):
			d.schema = arg
		default:
			d.extras = append(d.extras, value.Keyword{Name: "annotations", Value: arg})
		}
	}
	d.server = r.serverOf(recv, site)
	r.add(d)
	return true
}

func (r *Registry) hasField(v *Value, name string) bool {
	return v.Is(value.Record) && v.Obj.Get(name) != nil
}

func (r *Registry) isAnnotations(v *Value) bool {
	return v.Is(value.Record) && slices.ContainsFunc(v.Obj.Fields, func(field *value.Field) bool {
		return field.V != nil && (field.V.Kind == value.Bool || field.V.Kind == value.Literal && field.Name == "title")
	})
}

// field returns the first field of an object that has one of the names in a section of the table, or nil.
func (r *Registry) field(object *Value, section string) *Value {
	for _, name := range list(section) {
		if v := r.ownField(object, name); v != nil {
			return v
		}
	}
	return nil
}

// ownField returns a field that the program set, as against one that an unknown base might have.
func (r *Registry) ownField(object *Value, name string) *Value {
	return object.Map(func(choice *Value) *Value {
		if choice.Kind != value.Ref && !choice.IsLibrary() {
			return nil
		}
		v := r.m.Attribute(choice, name)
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

// readObject fills a definition from an object, an instance or a library's record.
func (r *Registry) readObject(d *definition, object *Value) {
	if object.Kind == value.Ref {
		d.span = object.Obj.Span
	} else if object.Made != nil && !object.Made.Span.IsZero() {
		d.span = object.Made.Span
	}
	d.name, d.description = r.ownField(object, "name"), r.ownField(object, "description")
	d.uri, d.schema, d.fn = r.field(object, "uri-fields"), r.field(object, "schema-fields"), r.field(object, "handler-fields")
	if d.description == nil && (object.Kind == value.Unknown && !object.IsLibrary() || object.Is(value.Record) && hasUnknownBase(object)) {
		d.description = value.AnyString
	}
	for _, name := range list("wire-fields") {
		if v := r.ownField(object, name); v != nil {
			d.extras = append(d.extras, value.Keyword{Name: wireName(name), Value: v})
		}
	}
}

func hasUnknownBase(object *Value) bool {
	return slices.ContainsFunc(object.Obj.Bases, func(base *Value) bool { return base.Kind == value.Unknown })
}

// wireName returns the protocol's spelling of a field that Python writes in snake case.
func wireName(name string) string {
	if name == "meta" || name == "_meta" {
		return "_meta"
	}
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		if words[i] != "" {
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
	}
	return strings.Join(words, "")
}

// registerAll takes a constructor's tools: a list, a table by name, or a function that returns one.
func (r *Registry) registerAll(s *server, tools *Value, span model.Span) {
	if !tools.Is(value.Function) {
		r.registerEach(tool, s, tools, span)
		return
	}
	r.m.Forget(tools)
	r.registerEach(tool, s, r.m.Call(tools, value.Args{More: value.Any}, span), span)
}

func (r *Registry) registerEach(k kind, s *server, all *Value, span model.Span) {
	for _, choice := range all.Present().Choices() {
		if choice.Is(value.Record) {
			for _, field := range choice.Obj.Fields {
				if field.V != nil {
					r.registerValue(k, s, field.V, field.Key.Or(value.OfString(field.Name, span)), span)
				}
			}
			if choice.Obj.Rest.V != nil || hasUnknownBase(choice) {
				r.incomplete(span, "some of the tools are only known at run time")
			}
			continue
		}
		items, _ := r.m.Items(choice)
		for _, item := range items {
			r.registerValue(k, s, item, nil, span)
		}
	}
}

// registerValue registers a function or an object, under key if it has no name of its own.
func (r *Registry) registerValue(k kind, s *server, v, key *Value, span model.Span) {
	for _, choice := range v.Present().Choices() {
		d := r.newDefinition(k, s, span)
		if fn := wrappedFunction(choice); fn != nil || choice.Is(value.Function) {
			d.fn = fn.Or(choice)
			if fn != nil {
				r.readKeywords(d, choice.Made.Args)
			}
			r.completePython(d)
		} else {
			r.readObject(d, choice)
		}
		d.name, d.alwaysArguments = d.name.Or(key), true
		r.add(d)
	}
}

// registerPython handles the decorators, called or bare, and the add_ methods.
func (r *Registry) registerPython(site *value.Site, k kind) *Value {
	options, recv := site.Args, site.Recv
	fn := site.Args.At(0).Or(site.Args.Keyword("fn")).Or(site.Args.Keyword("name_or_fn")).Or(site.Args.Keyword("tool")).Present()
	if made := site.Callee.Made; site.Name.Called && made != nil && made.From != nil {
		options = made.Args
		if made.From.Made != nil {
			recv = made.From.Made.From
		}
	} else if isAdd := strings.HasPrefix(site.Name.Last, "add"); fn == nil || !isAdd && !site.Decorator && !slices.ContainsFunc(fn.Choices(), isCallable) {
		return nil
	} else if len(options.List) > 0 {
		options.List = options.List[1:]
	}
	if fn == nil || !site.Name.Resolved() && (recv == nil || !slices.ContainsFunc(fn.Choices(), isCallable) && k != tool) {
		return nil
	}
	s := r.serverOf(recv, site)
	for _, choice := range fn.Choices() {
		d := r.newDefinition(k, s, site.Span)
		d.isFastMCP = site.Name.Module == "fastmcp"
		d.parsesDocstring = d.isFastMCP
		d.onlyMarked = site.Decorator && site.Name.Resolved() && !strings.Contains(site.Name.Text, "().")
		switch inner := wrappedFunction(choice); {
		case inner != nil:
			d.fn = inner
			r.readKeywords(d, choice.Made.Args)
		case choice.IsLibrary() || choice.Is(value.Record) && r.ownField(choice, "name") != nil:
			r.readObject(d, choice)
		default:
			d.fn = choice
		}
		r.readPositional(d, options)
		r.readKeywords(d, options)
		r.completePython(d)
		r.add(d)
	}
	return fn
}

func isCallable(v *Value) bool { return v.Kind == value.Ref || wrappedFunction(v) != nil }

func (r *Registry) readPositional(d *definition, options value.Args) {
	if first := options.At(0).Present(); first != nil && d.kind == resource {
		d.uri = first
	} else if first != nil {
		d.name = first
	}
	// The official SDK has a title before the description, and older ones have none.
	if last := options.At(min(len(options.List), 3) - 1).Present(); last != nil && len(options.List) > 1 && last.IsText() {
		d.description = last
	}
}

func (r *Registry) readKeywords(d *definition, options value.Args) {
	for _, keyword := range options.Keywords {
		v := keyword.Value.Present()
		switch {
		case v == nil:
		case keyword.Name == "name":
			d.name = v
		case keyword.Name == "description":
			d.description = v
		case keyword.Name == "uri" || keyword.Name == "uri_template":
			d.uri = v
		case keyword.Name == "exclude_args":
			d.hidden = v
		case slices.Contains(list("wire-fields"), keyword.Name):
			d.extras = append(d.extras, value.Keyword{Name: wireName(keyword.Name), Span: keyword.Span, Value: v})
		}
	}
}

// completePython fills in what the SDK takes from the function itself.
func (r *Registry) completePython(d *definition) {
	if d.fn == nil || d.fn.Kind != value.Ref {
		return
	}
	d.name = d.name.Or(r.m.NameOf(d.fn))
	if name := r.m.NameOf(d.fn); name != nil && name.Kind == value.Literal && !name.Text.Span.IsZero() {
		d.span = name.Text.Span
	}
	if d.description == nil {
		d.description = r.m.DocOf(d.fn)
	} else {
		d.parsesDocstring = false
	}
}
