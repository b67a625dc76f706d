package eval

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/index"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// The bounds on sweeping one function. Each function that it calls is swept
// too, so they only limit how far one flow is followed across functions.
const (
	// The function's own code may take sweepSteps, and sweepStepsPerByte more for its size.
	sweepSteps, sweepStepsPerByte = 50_000, 40
	// Its calls are followed to sweepDepth, until they have taken calleeSteps and one step more for each calleeBytes of it.
	sweepDepth, calleeSteps, calleeBytes = 5, 1500, 2
	// In a bundle, which is mostly other people's code, they get this fraction. So they do in the end in a costly package.
	bundleFraction = 4
)

// A sweep is the part of a run that evaluates one function alone.
type sweep struct {
	// forces is the function, and calleeLeft the steps that its calls may still take. calleeLimit is that as a count, while one is being made.
	forces                  *index.Function
	calleeLeft, calleeLimit int
}

// Sites returns the index of the modules which have been evaluated with their effects recorded.
func (m *Machine) Sites() *index.Index {
	if m.index != nil && m.indexed == len(m.Modules) {
		return m.index
	}
	var units []*index.Unit
	for _, module := range m.Modules {
		if !module.Muffled {
			units = append(units, m.unitOf(module))
		}
	}
	m.index, m.indexed = index.New(units), len(m.Modules)
	return m.index
}

func (m *Machine) unitOf(module *Module) *index.Unit {
	return &index.Unit{
		Code: module.Code, Root: module.root, IsBuiltinMethod: module.Language.HasMethod, IsImplicit: module.traits.isImplicit,
		KeysAreAttributes: module.traits.KeysAreAttributes,
		IsOwn: func(specifier string) bool {
			_, found := m.loader.Resolve(module.Place.File, specifier)
			return found
		},
	}
}

// reachesSite reports whether a function may lead to a site. Without an entry in the index, it may.
func (m *Machine) reachesSite(code *ir.Func) bool {
	if m.index == nil {
		return true
	}
	f := m.index.Of(code)
	return f == nil || f.Reaches()
}

// Sweep evaluates a function alone, with unknown arguments and through all its
// arms, if it has a point that no way in has reached. Otherwise it returns nil.
// What it writes to the server's state is undone.
func (m *Machine) Sweep(f *index.Function) *ledger.Swept {
	if !m.isPending(f) {
		return nil
	}
	return m.sweep(f)
}

// isPending reports whether a function has a point that only a sweep can show.
func (m *Machine) isPending(f *index.Function) bool {
	if len(f.Points) == 0 {
		return false
	}
	visits := m.Ledger.Visits(f.Unit.Code.File)
	return slices.ContainsFunc(f.Points, func(p index.Point) bool {
		visit := visits.At(p.End)
		return p.Kind != index.Harmless && !p.IsBare && visit&ledger.Reached == 0 && (p.Kind != index.Computed || visit == 0)
	})
}

func (m *Machine) sweep(f *index.Function) *ledger.Swept {
	module, pos := m.byCode[f.Unit.Code], f.Statement
	if f.Code != nil {
		if pos = f.Code; m.notes(f.Code).closure == nil && !m.swept[f.Parent] {
			m.sweep(f.Parent) // It makes the closure.
		}
	}
	m.swept[f] = true
	span := f.Span(pos.Range())
	swept := &ledger.Swept{Behavior: &model.Behavior{Span: span, Language: string(module.Code.Language)}}
	m.begin(Phase{Behavior: swept.Behavior})
	m.Ledger.Scope = ledger.Scope{Traces: true, Quiet: true, Sweep: swept}
	r, size := m.run, span.End-span.Start
	r.handler, r.limit, m.epoch = true, m.steps+sweepSteps+sweepStepsPerByte*size, r.started
	r.invocation = invocation{of: &Handler{}, arguments: &value.Source{}}
	r.sweep = sweep{forces: f}
	if f.Reaches() {
		r.calleeLeft = calleeSteps + size/calleeBytes
	}
	if IsBundle(span.File) {
		r.calleeLeft /= bundleFraction
	} else {
		r.calleeLeft /= min(m.pressure(), bundleFraction)
	}
	r.calleeLimit = m.steps + calleeSteps/bundleFraction
	m.limit = r.limit
	m.within(module, func() {
		if f.Code == nil {
			m.call.forced = true
			m.statement(f.Statement)
		} else {
			m.enterAlone(f.Code)
		}
	})
	m.undo(0)
	r.arguments.Retire()
	return swept
}

// enterAlone calls a function with arguments that a caller may choose.
func (m *Machine) enterAlone(code *ir.Func) {
	closure := m.notes(code).closure
	if closure == nil {
		closure = m.newFunction(code).Obj // The variables around it are unknown.
	}
	fn, this := functionOf(closure.Value()), value.Any
	switch class := OwnerOf(closure); {
	case fn.static || class == nil && m.Traits().ExplicitReceiver:
		this = nil
	case class != nil && fn.onClass:
		this = class
	case class != nil:
		this = m.instanceOf(class)
	}
	all := &Value{Taints: []*value.Taint{{Source: m.run.arguments}}}
	var args value.Args
	for i, param := range code.Code().Params {
		switch {
		case i == 0 && this != nil && m.Traits().ExplicitReceiver:
		case param.Kind == ir.KeywordOnly:
			args.Keywords = append(args.Keywords, value.Keyword{Name: param.Name, Value: m.parameterAlone(all, &param)})
		case param.Kind != ir.RestDict:
			args.List = append(args.List, m.parameterAlone(all, &param))
		}
	}
	if m.exit == running {
		fn.active++
		m.enter(fn, this, args, model.Span{})
		fn.active--
	}
}

func (m *Machine) parameterAlone(all *Value, param *ir.Param) *Value {
	name := param.Name
	if name == "" {
		name = "arguments"
	}
	return m.Part(all, name, m.Span(param.Pos))
}

// isForced reports whether the code being run is that of the function being
// swept. No test there is taken for decided, and nothing ends its path.
func (m *Machine) isForced() bool { return m.call.forced }

// isBeyondSweep reports whether a sweep has followed as many calls as it may.
func (m *Machine) isBeyondSweep() bool {
	if m.isForced() {
		return m.run.calleeLeft <= 0
	}
	return m.run.forces != nil && (m.call.depth > sweepDepth || m.steps > m.run.calleeLimit)
}

// callFromSweep makes a call of the function that is being swept.
func (m *Machine) callFromSweep(notes *functionNotes, c ownCall) *Value {
	r := m.run
	r.calleeLimit = m.steps + r.calleeLeft
	result := m.callCheaply(notes, c)
	r.calleeLeft = r.calleeLimit - m.steps
	return result
}

// execForced also runs the statements after one that leaves.
func (m *Machine) execForced(body []ir.Node) {
	left := running
	for _, node := range body {
		if m.exit == aborted {
			return
		}
		if m.exit != running {
			left, m.exit = m.exit, running
		}
		m.statement(node)
	}
	if m.exit == running {
		m.exit = left
	}
}

// forceHeader evaluates the defaults and types of a function, which a call may leave out.
func (m *Machine) forceHeader(code *ir.Code) {
	for i := range code.Params {
		m.evalOptional(code.Params[i].Default)
		m.evalOptional(code.Params[i].Type)
	}
	m.evalOptional(code.Returns)
}

// visit notes that the node which ends here has been evaluated.
func (m *Machine) visit(end int32) {
	if visits := m.frame.module.visits; m.exit == running && int(end) < len(visits) {
		visits[end] |= m.Ledger.Visit()
	}
}
