package python

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/schema/pydantic"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// HTTPRequest implements sdk.Family.
func (f *family) HTTPRequest(in sdk.Input, span model.Span) *Value {
	return f.RequestOf(in, span, sdk.Listed("python-request-fields"), sdk.Listed("python-request-methods"))
}

// noteRoutes keeps the functions that a call or a decorator mounts on a web app.
func (f *family) noteRoutes(site *value.Site) {
	if sdk.WebRole(site) == "" || site.Name.Last == "Depends" || site.Name.Last == "Security" {
		return // A dependency runs with the route that asks for it.
	}
	options := site.Args
	if made := site.Callee.Made; site.Name.Called && made != nil {
		options = made.Args
	}
	bySignature := sdk.WebRole(site) == "route" && slices.Contains(sdk.Listed("python-signature-routers"), site.Name.Module)
	for _, fn := range site.Args.Values() {
		h := sdk.WebHook(site, options.Either(0, "path"), fn)
		h.Args = func(in sdk.Input) value.Args {
			request := f.HTTPRequest(in, site.Span)
			if f.M.SetRequest(request); bySignature {
				return f.routeKeywords(fn, h.Path, in, request, 0)
			}
			return value.Args{List: []*Value{request}, More: value.Any}
		}
		f.AddHook(h)
	}
}

// routeKeywords fills the parameters of a route, or of one of its dependencies, as FastAPI and Flask do.
func (f *family) routeKeywords(fn *Value, path string, in sdk.Input, request *Value, depth int) (args value.Args) {
	for _, p := range f.M.Signature(fn) {
		v := value.Any
		switch inject := injector(p); {
		case inject != nil:
			v = f.injected(inject, depth, func(dependency *Value) value.Args { return f.routeKeywords(dependency, path, in, request, depth+1) })
		case p.Type.IsLibrary() && slices.Contains(sdk.Listed("python-request-types"), p.Type.Name.Last), p.Type == nil && p.Name == "request":
			v = request
		case p.Type.IsLibrary() && slices.Contains(sdk.Listed("python-signature-routers"), p.Type.Name.Module) && p.Type.Name.Last != "UploadFile":
		default:
			v = f.routeArgument(p, path, in)
		}
		args.Keywords = append(args.Keywords, value.Keyword{Name: p.Name, Span: p.Span, Value: v})
	}
	return args
}

func (f *family) routeArgument(p eval.Parameter, path string, in sdk.Input) *Value {
	c := f.Reader.At(p.Span)
	v, schema := in(p.Name, p.Span), pydantic.Signature(c, []eval.Parameter{p}, nil).Get("properties", p.Name)
	if p.Type.Is(value.Class) && schema.Get("properties") != nil && !v.HasArgument() {
		return f.M.Call(p.Type, f.M.AsKeywords(in("json", p.Span)), p.Span) // A model is the whole body.
	}
	for segment := range strings.SplitSeq(path, "/") {
		switch name, converter := sdk.PathParameter(segment); {
		case name != p.Name || converter == "path":
		case converter == "int" || converter == "float" || converter == "uuid":
			schema = c.Typed("number")
		case schema.Get("pattern") == nil:
			schema = c.With(schema, "pattern", c.Str(`^[^/]+$`))
		}
	}
	return f.pydantic.Validated(p.Type, f.M.Validate(v, schema), 0)
}

// inProcess runs a request whose client is tied to the server's own app. It returns nil for any other call.
func (f *family) inProcess(site *value.Site) *Value {
	method, args := site.Name.Last, site.Args
	if method != "request" && !sdk.IsVerb(method) || !site.Recv.IsLibrary() {
		return nil
	}
	isTied := isTiedToApp(site.Recv)
	if !isTied && !f.appClients[site.Recv.Name.Text] {
		return nil
	}
	if method == "request" {
		method, _ = args.Either(0, "method").Str()
		args.List = args.List[min(1, len(args.List)):]
	}
	url := args.Either(0, "url")
	// Where a setting chooses between the app and a remote copy of it, the two clients are one value. A relative URL may go to either.
	if !isTied && (url == nil || strings.Contains(url.Render().Value, "://")) {
		return nil
	}
	reply := f.Serve(sdk.Request{
		Method: method, URL: url, Body: args.Keyword("json").Or(args.Keyword("data")),
		Query: args.Keyword("params").Or(args.Keyword("query_string")),
	}, site.Span)
	if !isTied {
		return nil
	}
	return reply
}

func isTiedToApp(client *Value) bool {
	if !client.IsLibrary() || client.Made == nil || !client.Made.Call {
		return false
	}
	return slices.Contains(sdk.Listed("python-app-clients"), client.Name.Last) || client.Made.Args.Keyword("app") != nil ||
		isTiedToApp(client.Made.Args.Keyword("transport"))
}
