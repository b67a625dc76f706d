package eval

import (
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/index"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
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
	MaxDepth                = 80
	// maxNesting counts expressions, through all the calls in progress.
	maxNesting = 10_000
	// sizePerStep is how many choices, origins and facts take as long to go through as a node does.
	sizePerStep = 8
	// MaxItems is the most items that a list keeps apart.
	MaxItems = 4096
)

// Models give meaning to the MCP SDKs and schema libraries. A method that
// returns a value returns nil to leave the matter to the interpreter.
type Models interface {
	// Call sees every call of a library, or of a method of an unknown value.
	Call(site *value.Site) *Value
	// Attribute sees the reading of a library value's attribute.
	Attribute(of *Value, name string) *Value
	// Stored sees a value being stored under a key of a library value.
	Stored(in, key, v *Value, span model.Span)
	// Class sees each class, and may replace one that a bundler copied from a library.
	Class(class *Value) *Value
	// Imported sees each import of a module of the tree, and may replace one that was copied from a library.
	Imported(module *Module) *Value
	// Invoke sees each call of the program's own functions and classes, for the same purpose.
	Invoke(callee *Value, args value.Args, span model.Span) *Value
	// Object sees each object literal made during discovery.
	Object(object *value.Object)
	// IsHook reports whether frameworks call a function of this name for each request.
	IsHook(name string) bool
	// Constructed sees each instance of a class that has no constructor of its own, once its fields are set.
	Constructed(instance *Value)
	// IsSchema reports whether a value was built by a schema library.
	IsSchema(v *Value) bool
	// Default returns what a class attribute that declares a field stands for on an instance.
	Default(class, attribute *Value) *Value
}

// A Machine evaluates the source of one package. It is not safe for concurrent use.
type Machine struct {
	loader    Loader
	models    Models
	libraries Library
	languages map[ir.Language]Language
	roots     map[ir.Language]*calls.Name
	// externals interns the values of libraries' modules and of built-ins.
	externals map[*calls.Name]*Value
	modules   map[string]*Module
	// literals holds the values of recent string literals, by their offset.
	literals [2039]*Value
	// Modules are in the order of their loading.
	Modules []*Module
	// Ledger takes all that evaluation records or admits.
	Ledger *ledger.Ledger
	// Exhaustive turns summaries off.
	Exhaustive bool
	// Patterns holds the regular expressions that were met.
	Patterns guard.Patterns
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
	// defined counts the part of the ledger's progress that concerns definitions.
	defined int
	run     *run

	spareCalls   spares[activation]
	spareMethods spares[Method]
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
	// setters holds the attribute names for which some object has a setter.
	setters map[string]bool
	// grown has, for the rest of a shared object, the clock at which the object last gained a field.
	grown map[*value.Cell]int32
	// serials counts the objects and sources that signatures have numbered, and pinned is as in an invocation, for discovery.
	serials uint32
	pinned  []*Value
	// Skipped are the arms that discovery has decided against, each once.
	Skipped []Skipped
	skipped map[ir.Node]bool
	// pending are callbacks that start-up code handed to libraries.
	pending []callback
	// patches are the functions that were put on built-in prototypes, by name.
	patches map[string]*Value
	// workers are those that may run after a tool, and keepsArguments is set once a tool has left one in the server's state.
	workers        []*worker
	watching       watch
	keepsArguments bool

	pluginsLoaded bool

	// index is nil until it is first asked for, and covers the first indexed of the modules.
	index   *index.Index
	indexed int
	byCode  map[*ir.Module]*Module
	swept   map[*index.Function]bool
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
func New(loader Loader, languages map[ir.Language]Language, libraries Library) *Machine {
	m := &Machine{
		libraries: libraries, languages: languages, Patterns: guard.Patterns{},
		loader:    loader,
		roots:     map[ir.Language]*calls.Name{},
		externals: map[*calls.Name]*Value{},
		modules:   map[string]*Module{},
		program: program{
			methods:   map[string][]*value.Object{},
			functions: map[*ir.Func]*functionNotes{},
			sources:   map[sourceKey]*Value{},
			skipped:   map[ir.Node]bool{},
			grown:     map[*value.Cell]int32{},
			setters:   map[string]bool{},
			byCode:    map[*ir.Module]*Module{},
			swept:     map[*index.Function]bool{},
		},
	}
	for name := range languages {
		m.roots[name] = calls.NewRoot(name)
		m.roots[name].CapitalsExport = languages[name].Traits().CapitalsExport
	}
	m.Ledger = ledger.New(witness{m})
	return m
}

// SetModels gives the machine its SDK models, which in turn need the machine.
func (m *Machine) SetModels(models Models) { m.models = models }

// Teach adds a policy's rows to the tables, for this machine alone. It must be called before it runs.
func (m *Machine) Teach(rows []model.LibraryRow) {
	for _, root := range m.roots {
		root.Teach(rows)
	}
}

func (m *Machine) root() *calls.Name { return m.frame.module.root }

// Name returns a library name in the language being run.
func (m *Machine) Name(text string) *calls.Name { return m.root().Parse(text) }

// Library returns the value of a module outside the tree, as if it were imported.
func (m *Machine) Library(specifier string) *Value { return m.LibraryValue(m.root().Import(specifier)) }

// LibraryValue returns the one value that stands for a library's name.
func (m *Machine) LibraryValue(name *calls.Name) *Value {
	v := m.externals[name]
	if v == nil {
		v = &Value{Name: name}
		m.externals[name] = v
	}
	return v
}

// Span places a node of the code being run.
func (m *Machine) Span(pos ir.Pos) model.Span {
	return model.Span{File: m.frame.module.Code.File, Start: int(pos.Start), End: int(pos.End)}
}

func (m *Machine) totalSteps() int { return baseSteps + stepsPerByte*m.sourceBytes }

// Spend charges steps, and reports whether the budget allows going on.
func (m *Machine) Spend(steps int) bool {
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

// Models returns the SDK models.
func (m *Machine) Models() Models { return m.models }

// Loader returns the files of the tree.
func (m *Machine) Loader() Loader { return m.loader }

// Charge adds steps to the count. The next node notices a budget that has run out.
func (m *Machine) Charge(steps int) { m.steps += steps }

// Running reports whether the path goes on: it has not returned, thrown or run out of budget.
func (m *Machine) Running() bool { return m.exit == running }

// Facts returns what the checks on the path have proved.
func (m *Machine) Facts() *value.Facts { return m.facts }

// Learn adds to what the path has proved.
func (m *Machine) Learn(facts *value.Facts) { m.facts = m.facts.And(facts) }

// Prover returns the judge of tests on this path.
func (m *Machine) Prover() guard.Prover { return guard.Prover{Facts: m.facts, Tracing: m.run.handler} }

// ImportedName is Name for one that starts with a module, which the program itself may not import.
func (m *Machine) ImportedName(text string) *calls.Name { return m.root().Qualified(text) }
