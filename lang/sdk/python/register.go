package python

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/sdk"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Register implements sdk.Family, for the decorators, called or bare, and the add_ methods.
func (f *family) Register(site *value.Site, k sdk.Kind) *Value {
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
	if fn == nil || !site.Name.Resolved() && (recv == nil || !slices.ContainsFunc(fn.Choices(), isCallable) && k != sdk.Tool) {
		return nil
	}
	s := f.ServerOf(recv, site)
	for _, choice := range fn.Choices() {
		d := f.NewDefinition(k, s, site.Span)
		d.Call, d.TitledByAnnotation = site.Name.Text, site.Name.Module == "fastmcp"
		d.Unbound = site.Decorator && site.Name.Resolved() && !strings.Contains(site.Name.Text, "().")
		switch inner := sdk.WrappedFunction(choice); {
		case inner != nil:
			d.Function = inner
			f.ReadWrappers(d, choice)
		case choice.IsLibrary() || choice.Is(value.Record) && f.OwnField(choice, "name") != nil:
			f.ReadObject(d, choice)
		default:
			d.Function = choice
		}
		f.readPositional(d, options)
		f.ReadKeywords(d, options)
		f.ReadFunction(d)
		f.Add(d)
		if own := d.Options.Keyword("transform_fn"); own.Is(value.Function) {
			// It runs in the place of the tool's function, and may forward to that.
			outer := *d
			outer.Function, outer.Options = own, value.Args{}
			f.Add(&outer)
		}
	}
	return fn
}

func isCallable(v *Value) bool { return v.Kind == value.Ref || sdk.WrappedFunction(v) != nil }

func (f *family) readPositional(d *sdk.Definition, options value.Args) {
	if first := options.At(0).Present(); first != nil && d.Kind == sdk.Resource {
		d.URI = first
	} else if first != nil {
		d.Name = first
	}
	// The official SDK has a title before the description, and older ones have none.
	if last := options.At(min(len(options.List), 3) - 1).Present(); last != nil && len(options.List) > 1 && last.IsText() {
		d.Description = last
	}
}

// noteOwnDecorator takes the method "tool" of a class that speaks the protocol itself for the SDK's.
func (f *family) noteOwnDecorator(callee, fn *Value, span model.Span) {
	if !fn.Is(value.Function) || !callee.Is(value.Function) || callee.Made == nil {
		return
	}
	class := eval.OwnerOf(callee.Obj)
	if class == nil || class.Obj.Get("tool").Or(value.Any).Obj != callee.Obj || !strings.Contains(class.Obj.Span.Source(), "tools/list") {
		return
	}
	s := f.ServerOf(callee.Made.From, &value.Site{Name: f.M.Library("mcp").Name, Span: class.Obj.Span})
	d := f.NewDefinition(sdk.Tool, s, span)
	d.Function = fn
	f.ReadFunction(d)
	f.Add(d)
}
