package typescript

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/lang/library"
	"github.com/mcpaudit/mcpaudit/lang/schema/zod"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Register implements sdk.Family.
func (f *family) Register(site *value.Site, k sdk.Kind) *Value {
	args := site.Args.List
	recv := site.Recv
	if site.Decorator && site.Callee.Made != nil && site.Callee.Made.Call {
		args = append(slices.Clone(site.Callee.Made.Args.List), args...)
	} else if len(args) > 2 && f.Known(args[0]) != nil {
		recv, args = args[0], args[1:]
	}
	if len(args) == 0 || !site.Name.Resolved() && recv == nil {
		return nil
	}
	var handled bool
	switch first := args[0].Present().Or(value.Any); {
	case len(args) == 1 && strings.HasSuffix(site.Name.Last, "s"):
		f.RegisterEach(k, f.ServerOf(recv, site), first, site.Span)
		handled = true
	case len(args) == 1 || first.Kind == value.Ref:
		handled = f.registerObject(site, k, recv, args)
	case len(args) == 2 && first.IsText() && args[1].Is(value.Record) && f.Field(args[1], "handler-fields").Is(value.Function):
		// tool(name, {description, handler})
		d := f.NewDefinition(k, f.ServerOf(recv, site), site.Span)
		f.ReadObject(d, args[1])
		if d.AlwaysArguments, handled = true, true; k == sdk.Resource {
			d.URI = d.URI.Or(first)
		} else {
			d.Name = first
		}
		f.Add(d)
	default:
		handled = f.registerPositional(site, k, recv, args)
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
func (f *family) registerObject(site *value.Site, k sdk.Kind, recv *Value, args []*Value) bool {
	isSDK := site.Name.Resolved() && site.Name.Instance && strings.HasPrefix(site.Name.Last, "add")
	handled := false
	for _, choice := range args[0].Present().Choices() {
		if choice.Is(value.Class) {
			choice = f.M.Example(choice)
		}
		d := f.NewDefinition(k, nil, site.Span)
		f.ReadObject(d, choice)
		if last := args[len(args)-1]; last.Is(value.Function) {
			d.Function = last
		}
		if d.Name == nil && site.Decorator {
			d.Name = f.M.NameOf(d.Function)
		}
		if isSDK || d.Name != nil && d.Function.Is(value.Function) && (recv != nil && (!site.Name.Resolved() || site.Name.Instance) || site.Decorator) {
			d.Server, d.AlwaysArguments, handled = f.ServerOf(recv, site), true, true
			f.Add(d)
		}
	}
	return handled
}

// registerPositional handles tool(name, [description], [shape], [annotations], handler)
// and registerTool(name, configuration, handler), and their kin for prompts and resources.
func (f *family) registerPositional(site *value.Site, k sdk.Kind, recv *Value, args []*Value) bool {
	d := f.NewDefinition(k, nil, site.Span)
	args = withoutSurplus(site, k, args)
	d.Name, d.Function = args[0], args[len(args)-1].Present()
	if d.Function.Is(value.Record) {
		d.Function = f.M.Attribute(d.Function, "createTask")
	}
	isFunction := slices.ContainsFunc(d.Function.Choices(), func(v *Value) bool { return v.Is(value.Function) })
	role := sdk.RoleOf(site.Name)
	isSDK := site.Name.Resolved() && site.Name.Instance && role != "" || role == "tool" && len(args) > 2
	if !isFunction && !isSDK {
		return false
	}
	middle := args[1 : len(args)-1]
	if k == sdk.Resource && len(middle) > 0 {
		if d.URI, middle = middle[0], middle[1:]; d.URI.IsLibrary() && d.URI.Made != nil {
			d.URI = d.URI.Made.Args.At(0)
		}
	}
	configured := strings.HasPrefix(site.Name.Last, "register") || k == sdk.Resource
	for i, arg := range middle {
		switch arg = arg.Present(); {
		case arg == nil:
		case configured, i == 0 && site.Name.Last != "tool" && sdk.HasField(arg, "inputSchema"):
			fn, name, uri := d.Function, d.Name, d.URI
			f.ReadObject(d, arg)
			d.Function, d.Name, d.URI, d.Span = fn, name, uri, site.Span
		case i == 0 && (arg.IsText() || arg.Kind == value.Unknown && !zod.IsSchema(arg) && (len(middle) > 1 || !arg.IsLibrary())):
			d.Description = arg
		case d.Schema == nil && !isAnnotations(arg):
			d.Schema = arg
		default:
			d.Extras = append(d.Extras, value.Keyword{Name: "annotations", Value: arg})
		}
	}
	d.Server = f.ServerOf(recv, site)
	f.Add(d)
	return true
}

// withoutSurplus drops the arguments after the handler, which the SDK ignores.
func withoutSurplus(site *value.Site, k sdk.Kind, args []*Value) []*Value {
	isFunction := func(v *Value) bool {
		return slices.ContainsFunc(v.Choices(), func(choice *Value) bool { return choice.Is(value.Function) })
	}
	// A wrapper of unknown make may take a function before its handler.
	if !site.Name.Resolved() && isFunction(args[len(args)-1]) {
		return args
	}
	if i := slices.IndexFunc(args[1:], isFunction); i >= 0 {
		return args[:i+2]
	}
	if site.Name.Resolved() && k != sdk.Resource && strings.HasPrefix(site.Name.Last, "register") {
		return args[:min(len(args), 3)]
	}
	return args
}

func isAnnotations(v *Value) bool {
	return v.Is(value.Record) && slices.ContainsFunc(v.Obj.Fields, func(field *value.Field) bool {
		return field.V != nil && (field.V.Kind == value.Bool || field.V.Kind == value.Literal && field.Name == "title")
	})
}
