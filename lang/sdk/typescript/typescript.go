// Package typescript models the SDKs for JavaScript and TypeScript: the
// official ones, fastmcp, mcp-framework and xmcp.
package typescript

import (
	"cmp"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/schema/zod"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Value is the interpreter's picture of a run-time value.
type Value = value.Value

type family struct {
	*sdk.Registry
	zod *zod.Library
}

// Add gives a registry the family.
func Add(r *sdk.Registry) {
	f := &family{r, zod.New(r.Reader)}
	r.AddFamily("javascript", f)
	r.AddFinder(f.readClasses)
	if _, uses := r.Dependencies["xmcp"]; uses {
		r.AddFinder(f.readModules)
	}
}

// Request implements sdk.Family.
func (f *family) Request(rt *sdk.Route, params *Value) value.Args {
	return f.WithRequest(rt, params)
}

// Bind implements sdk.Family.
func (f *family) Bind(d *sdk.Definition, c *wire.Converter, description model.Text) sdk.Binding {
	return f.BindObject(d, c, description, func(arguments *Value) *Value { return f.zod.Refined(d.Schema, arguments, 0) })
}

// Call implements sdk.Observer.
func (f *family) Call(site *value.Site) *Value {
	if !f.M.InHandler() {
		f.noteRoutes(site)
		f.noteCompleters(site)
		if f.replacesHandler(site) {
			return value.Any
		}
	} else if reply := f.inProcess(site); reply != nil {
		return reply
	}
	return f.zod.Call(site)
}

// replacesHandler keeps a function that is put straight into the SDK's table of
// handlers. It declines one that answers for a list, which then ends in a gap.
func (f *family) replacesHandler(site *value.Site) bool {
	method, _ := site.Args.At(0).Str()
	if _, lists, _ := sdk.MethodOf(method); lists || !strings.HasSuffix(site.Name.Text, "._requestHandlers.set") {
		return false
	}
	f.AddRequestHook(cmp.Or(method, sdk.ServerMiddleware), site.Args.At(1), site.Span)
	return true
}

// Attribute implements sdk.Observer.
func (f *family) Attribute(of *Value, name string) *Value { return f.zod.Attribute(of, name) }

// IsSchema implements sdk.Observer.
func (*family) IsSchema(v *Value) bool { return zod.IsSchema(v) }

// Stored implements sdk.Observer.
func (f *family) Stored(in, key, v *Value, span model.Span) {
	field, _ := key.Str()
	if field != "fallbackRequestHandler" && field != "fallbackNotificationHandler" || !v.Is(value.Function) {
		return
	}
	var methods []string
	for _, method := range []string{"tools/list", "tools/call"} {
		if strings.Contains(v.Obj.Span.Source(), method) {
			methods = append(methods, method)
		}
	}
	for _, method := range append(methods, field) {
		f.AddRoute(f.ServerOf(in, &value.Site{Name: in.Name, Span: span}), method, v, f.WithRequest, span)
	}
}

// Imported implements sdk.Observer. A copy of a library is known by its classes.
func (*family) Imported(*eval.Module) *Value { return nil }

// Constructed implements sdk.Observer. No schema library checks an instance.
func (*family) Constructed(*Value) {}

// Default implements sdk.Observer.
func (*family) Default(_, attribute *Value) *Value { return attribute }
