package sdk

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/schema/wire"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Family models the SDKs of one language. The registry reads the roles of
// calls from rules/tables/engine/sdk.txt, and asks the family of the running
// module for what depends on an SDK's signatures.
type Family interface {
	// Register reads a call that may define something. It returns nil where the call has the wrong shape.
	Register(site *value.Site, k Kind) *Value
	// Configure reads what only this family's constructors of servers take.
	Configure(s *Server, site *value.Site)
	// Request is how the SDK calls a low-level handler.
	Request(rt *Route, params *Value) value.Args
	// HTTPRequest returns the request that the language's web frameworks pass to a route.
	HTTPRequest(in Input, span model.Span) *Value
	// Bind works out what the SDK lists for a definition, and how it calls it.
	Bind(d *Definition, c *wire.Converter, description model.Text) Binding
	Observer
}

// An Observer is shown evaluation before the registry is. The methods are those of [eval.Models].
type Observer interface {
	Call(site *value.Site) *Value
	Attribute(of *Value, name string) *Value
	Stored(in, key, v *Value, span model.Span)
	Class(class *Value) *Value
	Imported(module *eval.Module) *Value
	Invoke(callee *Value, args value.Args, span model.Span) *Value
	Constructed(instance *Value)
	IsSchema(v *Value) bool
	Default(class, attribute *Value) *Value
}

// A Finder looks for definitions that no call registers, once the modules have been evaluated.
type Finder func(phase eval.Phase)

// A Binding is what an SDK makes of a definition.
type Binding struct {
	Description model.Text
	// Schema is that of the arguments, or nil. Enforced says that the SDK validates them.
	Schema   *model.Value
	Enforced bool
	// Call calls the definition's function with an object of all the arguments.
	Call func(arguments *Value) *Value
}

// AddFamily makes a family answer for the modules of a language.
func (r *Registry) AddFamily(language ir.Language, family Family) {
	r.families, r.byLanguage[language] = append(r.families, family), family
}

// AddFinder adds a finder, to run after those that were added before it.
func (r *Registry) AddFinder(finder Finder) { r.finders = append(r.finders, finder) }

func (r *Registry) family() Family { return r.byLanguage[r.M.Module().Code.Language] }

// Attribute implements eval.Models.
func (r *Registry) Attribute(of *Value, name string) *Value {
	if of.Name == nil || of.Made == nil || !of.Made.Call {
		return nil
	}
	return r.byLanguage[of.Name.Language()].Attribute(of, name)
}

// Class implements eval.Models.
func (r *Registry) Class(class *Value) *Value { return r.family().Class(class) }

// Imported implements eval.Models.
func (r *Registry) Imported(module *eval.Module) *Value {
	return r.byLanguage[module.Code.Language].Imported(module)
}

// Invoke implements eval.Models.
func (r *Registry) Invoke(callee *Value, args value.Args, span model.Span) *Value {
	r.noteDescription(args.Keyword("description"))
	return r.family().Invoke(callee, args, span)
}

// Constructed implements eval.Models.
func (r *Registry) Constructed(instance *Value) { r.family().Constructed(instance) }

// IsSchema implements eval.Models.
func (r *Registry) IsSchema(v *Value) bool {
	return v.IsLibrary() && r.byLanguage[v.Name.Language()].IsSchema(v)
}

// Default implements eval.Models. Values are also read while no module is running, so every family is asked.
func (r *Registry) Default(class, attribute *Value) *Value {
	for _, family := range r.families {
		attribute = family.Default(class, attribute)
	}
	return attribute
}
