// Package interp is the bounded abstract interpreter that serves discovery,
// taint tracking and the recording of effects alike.
//
// It runs the IR much as a real interpreter would, but takes both arms of a
// test that source does not decide. Writes are logged on a trail, so that one
// arm can be undone before the next and the two merged afterwards. It knows no
// library: what a call outside the tree does comes from the tables, and what an
// MCP SDK does from the Models.
package interp

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/shape"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// The bounds. A step is one node of the IR, or one item of a collection.
const (
	// startSteps is for one starting point of discovery, with all that it imports.
	startSteps = 6_000_000
	// quietSteps is for a starting point that is not the server's own code.
	quietSteps = 100_000
	// statementSteps is for one top-level statement, apart from its imports.
	statementSteps = 1_500_000
	handlerSteps   = 1_000_000
	// A whole package may take baseSteps, and stepsPerByte more for the source that it loads.
	baseSteps, stepsPerByte = 4_000_000, 8
	maxDepth                = 80
	// maxNesting counts expressions, through all the calls in progress.
	maxNesting = 10_000
	// heftPerStep is how many choices, origins and facts take as long to go through as a node does.
	heftPerStep = 8
	// maxItems is the most items that a list keeps apart.
	maxItems = 4096
)

// Value is the interpreter's picture of a run-time value.
type Value = value.Value

// A Site is a call of something outside the audited source.
type Site struct {
	Name *calls.Name
	// Callee is what is called, and Recv the value whose method it is, or nil.
	Callee, Recv *Value
	Args         value.Args
	Span         model.Span
	Decorator    bool
	Tagged       bool
}

// Models give meaning to the MCP SDKs and schema libraries. A method that
// returns a value returns nil to leave the matter to the interpreter.
type Models interface {
	// Call sees every call of a library, or of a method of an unknown value.
	Call(site *Site) *Value
	// Attribute sees the reading of a library value's attribute.
	Attribute(of *Value, name string) *Value
	// Stored sees a value being stored under a key of a library value.
	Stored(in, key, v *Value, span model.Span)
	// Class sees each class, and may replace one that a bundler copied from a library.
	Class(class *Value) *Value
	// Invoke sees each call of the program's own functions and classes, for the same purpose.
	Invoke(callee *Value, args value.Args, span model.Span) *Value
	// Object sees each object literal made during discovery.
	Object(object *value.Object)
	// IsHook reports whether frameworks call a function of this name for each request.
	IsHook(name string) bool
	// Constructed sees each instance of a Python class that has no __init__ of its own, once its fields are set.
	Constructed(instance *Value)
	// IsSchema reports whether a value was built by a schema library.
	IsSchema(v *Value) bool
	// Default returns what a class attribute that declares a field stands for on an instance.
	Default(class, attribute *Value) *Value
}

// A Machine evaluates the source of one package. It is not safe for concurrent use.
type Machine struct {
	loader Loader
	models Models
	roots  [2]*calls.Name
	// libraries interns the values of modules and built-ins.
	libraries map[*calls.Name]*Value
	modules   map[string]*Module
	// literals holds the values of recent string literals, by their offset.
	literals [2039]*Value
	// Modules are in the order of their loading.
	Modules []*Module
	// Gaps are the caps that were hit, and the imports that could not be read.
	Gaps []model.Gap
	// Callees are what the calls were seen to call.
	Callees shape.Callees

	program
	path
	exit exit

	// clock ticks at each arm and run. Cells born before epoch are written through the trail.
	clock, epoch int32
	trail        []change

	frame *frame
	call  *activation
	// tries counts the enclosing try blocks that have a handler.
	tries   int
	nesting int
	// catches are those blocks, and catching counts the handlers being run.
	catches  []enclosingTry
	catching int
	loops    *loop

	// touched is the birth of the oldest object or variable that was changed, the server's state apart.
	touched int32

	// sourceBytes is the size of the modules that are loaded.
	steps, limit, sourceBytes int
	// progress counts all that evaluation has taught, and defined the part that concerns definitions.
	progress, defined int
	run               *run

	spareCalls   spares[activation]
	spareMethods spares[method]
}

// spares are records that nothing refers to once their call has ended. Fresh
// memory is the interpreter's largest cost, so they are used again.
type spares[T any] []*T

func (s *spares[T]) take(contents T) (record *T) {
	if n := len(*s) - 1; n >= 0 {
		record, *s = (*s)[n], (*s)[:n]
	} else {
		record = new(T)
	}
	*record = contents
	return record
}

func (s *spares[T]) give(record *T) { *s = append(*s, record) }

// program is what has been learnt of the audited code as a whole.
type program struct {
	// Classes and Functions are in the order of their making during discovery.
	Classes, Functions []*value.Object
	methods            map[string][]*value.Object
	functions          map[*ir.Func]*functionNotes
	sources            map[sourceKey]*Value
	patterns           map[string]*pattern
	// setters holds the attribute names for which some object has a setter.
	setters map[string]bool
	// listeners holds the functions that wait for each event, on any emitter.
	listeners map[string][]*Value
	// serials counts the objects and sources that signatures have numbered, and pinned is as in an invocation, for discovery.
	serials uint32
	pinned  []*Value
	// Skipped are the arms that discovery has decided against, each once.
	Skipped []Skipped
	skipped map[ir.Node]bool
	// pending are callbacks that start-up code handed to libraries.
	pending []callback
	timers  []callback

	pluginsLoaded bool
}

// path is what is known only on the way that control has taken.
type path struct {
	facts      *value.Facts
	conditions *condition
}

// exit says why statements are being skipped.
type exit uint8

// The exits, from the nearest to the farthest.
const (
	running exit = iota
	// jumped is a break or continue.
	jumped
	returned
	thrown
	// aborted is a budget that ran out.
	aborted
)

// A frame holds the variables of a function, class body or block.
type frame struct {
	parent *frame
	slots  []value.Cell
	this   *Value
	// home is the class whose body the code stands in, for "super".
	home    *value.Object
	isClass bool
	module  *Module
}

// New returns a machine with nothing loaded. SetModels must be called before it runs.
func New(loader Loader) *Machine {
	return &Machine{
		loader:    loader,
		roots:     [...]*calls.Name{calls.NewRoot(ir.Python), calls.NewRoot(ir.JavaScript)},
		libraries: map[*calls.Name]*Value{},
		modules:   map[string]*Module{},
		program: program{
			methods:   map[string][]*value.Object{},
			functions: map[*ir.Func]*functionNotes{},
			sources:   map[sourceKey]*Value{},
			skipped:   map[ir.Node]bool{},
			setters:   map[string]bool{},
			listeners: map[string][]*Value{},
			patterns:  map[string]*pattern{},
		},
	}
}

// SetModels gives the machine its SDK models, which in turn need the machine.
func (m *Machine) SetModels(models Models) { m.models = models }

// Python reports whether the code being run is Python.
func (m *Machine) Python() bool { return m.frame.module.Code.Language == ir.Python }

func (m *Machine) root() *calls.Name { return m.roots[m.frame.module.Code.Language] }

// Name returns a library name in the language being run.
func (m *Machine) Name(text string) *calls.Name { return m.root().Parse(text) }

// Library returns the value of a module outside the tree, as if it were imported.
func (m *Machine) Library(specifier string) *Value { return m.library(m.root().Import(specifier)) }

func (m *Machine) library(name *calls.Name) *Value {
	v := m.libraries[name]
	if v == nil {
		v = &Value{Name: name}
		m.libraries[name] = v
	}
	return v
}

func (m *Machine) span(pos ir.Pos) model.Span {
	return model.Span{File: m.frame.module.Code.File, Start: int(pos.Start), End: int(pos.End)}
}

func (m *Machine) totalSteps() int { return baseSteps + stepsPerByte*m.sourceBytes }

// spend charges steps, and reports whether the budget allows going on.
func (m *Machine) spend(steps int) bool {
	if m.steps += steps; m.steps > m.limit {
		m.exit = aborted
	}
	return m.exit == running
}

// newFrame returns a frame inside the current one.
func (m *Machine) newFrame(parent *frame, slots int) *frame {
	f := &frame{parent: parent, this: parent.this, home: parent.home, module: parent.module}
	if slots > 0 {
		m.steps += slots / 16
		f.slots = make([]value.Cell, slots)
		for i := range f.slots {
			f.slots[i].Born = m.clock
		}
	}
	return f
}

// NewObject returns an empty object.
func (m *Machine) NewObject(kind value.ObjectKind, span model.Span) *value.Object {
	return value.NewObject(kind, span, m.clock)
}

// NewList returns a list of exactly these items.
func (m *Machine) NewList(span model.Span, items ...*Value) *Value {
	list := m.NewObject(value.List, span)
	list.Items = items
	return list.Value()
}

// gap records something that could not be followed.
func (m *Machine) gap(kind model.GapKind, span model.Span, reason string, names ...string) {
	m.run.behavior.Resolved = false
	if m.run.quiet {
		return
	}
	gap := model.NewGap(kind, span, reason, names...)
	gap.Tool = m.run.owner
	for _, known := range m.Gaps {
		if known == gap {
			return
		}
	}
	const maxGaps = 200
	if len(m.Gaps) < maxGaps {
		m.Gaps = append(m.Gaps, gap)
	}
}
