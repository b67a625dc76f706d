// Package shape tells the analyzers how code is built, so that they need not
// read it: the structure of tests and calls, and what becomes of a result.
//
// It runs after evaluation, and finds the IR of each record by its span. All
// that it needs from the interpreter is what each call has called.
package shape

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
)

// Callees hold the first thing that each call was seen to call. The zero value is ready.
type Callees struct {
	library map[model.Span]string
	own     map[model.Span]model.Span
}

// NoteLibrary records the resolved name of a call that leaves the program.
func (c *Callees) NoteLibrary(call model.Span, name string) { noteFirst(&c.library, call, name) }

// NoteOwn records a function of the program that a call runs.
func (c *Callees) NoteOwn(call, function model.Span) { noteFirst(&c.own, call, function) }

func noteFirst[V any](notes *map[model.Span]V, call model.Span, callee V) {
	if *notes == nil {
		*notes = map[model.Span]V{}
	}
	if _, known := (*notes)[call]; !known {
		(*notes)[call] = callee
	}
}

// A program is the modules of one server. Each is indexed when a record first points into it.
type program struct {
	callees Callees
	modules map[*model.File]*ir.Module
	indexes map[*model.File]*index
	uses    map[*node]use
	// pending fills in Values. They can chain without end, so they are not built by recursion.
	pending []func()
}

// Fill adds the facts to everything that a server's source was seen to do.
func Fill(server *model.Server, modules []*ir.Module, callees Callees) {
	p := &program{callees: callees, modules: map[*model.File]*ir.Module{}, indexes: map[*model.File]*index{}, uses: map[*node]use{}}
	for _, module := range modules {
		p.modules[module.File] = module
	}
	p.fillBehavior(server.Program.Startup)
	p.fillBehavior(server.Program.Install)
	for _, swept := range server.Program.Swept {
		p.fillBehavior(swept)
	}
	for _, tool := range slices.Concat(server.Tools, server.Program.Unlisted) {
		tool.Registration = p.expr(p.outermost(tool.Span).decorated())
		p.fillBehavior(tool.Handler)
	}
	for _, item := range slices.Concat(server.Prompts, server.Resources, server.Program.Hooks) {
		p.fillBehavior(item.Handler)
	}
	for i := 0; i < len(p.pending); i++ { //nolint:intrange // the list grows meanwhile
		p.pending[i]()
	}
}

func (p *program) fillBehavior(behavior *model.Behavior) {
	if behavior == nil {
		return
	}
	for _, effect := range behavior.Effects {
		p.fillCall(effect.Call)
		p.fillOrigins(effect.Target.Flows)
		p.fillOrigins(effect.Payload.Flows)
	}
	for _, call := range behavior.Calls {
		p.fillCall(call)
		for _, arg := range call.Args {
			p.fillOrigins(arg.Flows)
		}
	}
	for _, result := range behavior.Results {
		p.fillOrigins(result.Flows)
	}
	for _, check := range behavior.Checks {
		test := p.outermost(check.Span)
		check.Test, check.Arms = p.expr(test), p.arms(test)
		if n := len(check.Via); n > 0 {
			check.Caller = p.expr(p.innermost(check.Via[n-1]))
		}
	}
	for i := range behavior.Inputs {
		switch input := &behavior.Inputs[i]; {
		case !input.Declared:
			input.Use = p.use(p.innermost(input.Span)).Use
		case !input.Used:
			input.Mentioned = p.innermost(behavior.Span).readsParameter(input.Name)
		}
	}
}

func (p *program) fillCall(call *model.Call) {
	site := p.innermost(call.Span)
	call.Expr, call.Result = p.expr(site), p.result(site, call.Via)
	if len(call.Via) > 0 {
		call.Entry = p.expr(p.innermost(call.Via[0]))
	}
	for _, condition := range call.Conditions {
		if condition.Test == nil {
			condition.Test = p.test(p.outermost(condition.Span))
			p.fillOrigins(condition.Flows)
		}
	}
	for _, loop := range call.Loops {
		if loop.Expr == nil {
			loop.Expr = p.expr(p.innermost(loop.Span))
		}
	}
}

func (p *program) fillOrigins(flows []model.Flow) {
	for i := range flows {
		origin := flows[i].Origin
		unnamed := origin.Name == "" && (origin.Kind == model.FromEnvironment || origin.Kind == model.FromResponse)
		if origin.Expr == nil && (unnamed || origin.Kind == model.FromClock || origin.Kind == model.FromError && origin.Name != "") {
			site := p.innermost(origin.Span)
			origin.Expr, origin.Use, origin.Under = p.expr(site), p.use(site).Use, p.testsAround(site)
			if origin.Kind == model.FromEnvironment {
				origin.Calls = p.exprs(p.use(site).calls)
			}
		}
	}
}

// outermost returns the largest node that has exactly this span, or nil.
func (p *program) outermost(span model.Span) *node {
	module := p.modules[span.File]
	if module == nil {
		return nil
	}
	if p.indexes[span.File] == nil {
		p.indexes[span.File] = newIndex(module)
	}
	return p.indexes[span.File].at[ir.Pos{Start: int32(span.Start), End: int32(span.End)}]
}

// innermost looks through what lowering has put around a node, as it puts an assignment around a declaration.
func (p *program) innermost(span model.Span) *node {
	n := p.outermost(span)
	for n != nil && !is[*ir.Call](n) && !is[*ir.Func](n) {
		i := slices.IndexFunc(n.children, func(child *node) bool { return child.Range() == n.Range() })
		if i < 0 {
			break
		}
		n = n.children[i]
	}
	return n
}
