package ledger

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// A Witness is the evaluator, as far as a record needs it.
type Witness interface {
	// Running is false on a path that has ended, where nothing happens any more.
	Running() bool
	Facts() *value.Facts
	Charge(steps int)
	// Here returns a call with only its context: how control came here, and under which tests, loops and handlers.
	Here() model.Call
	// Via returns the calls in progress, outermost first.
	Via() []model.Span
	// AllArguments returns a new origin that stands for every argument of the running handler.
	AllArguments() *model.Origin
	// DeclaredFields names those of a class.
	DeclaredFields(class *Value) []string
}

// A Ledger records what the code of one package does, and what could not be followed.
type Ledger struct {
	// Gaps are the caps that were hit, and the code that could not be read.
	Gaps []model.Gap
	// Progress counts what evaluation has taught. Each new record adds one.
	Progress int
	// Places counts those of the records that were the first of their behaviour at their call.
	Places int
	Scope

	witness Witness
	visits  map[*model.File]Visits
	// acted holds the calls at which a way in has recorded an effect.
	acted map[model.Span]bool
	page
}

// A Scope says what the records of one run belong to.
type Scope struct {
	// Owner is the running tool, prompt or resource, or "".
	Owner string
	// Handler marks the run of a handler, and Traces any that can come upon an argument.
	Handler, Traces bool
	// Muted drops the records, and Quiet the gaps.
	Muted, Quiet bool
	// Sweep is set while a function is evaluated alone.
	Sweep *Swept
}

// A page is where records go: to a behaviour, or to the journal of a call.
type page struct {
	behavior *model.Behavior
	recorded map[recordSite][]recordedSource
	logs     int
	checked  map[CheckKey]bool
	// journal is nil unless a call is being summarised.
	journal *Journal
	// environment is where all of the environment was first seen to be used, or nil.
	environment *model.Origin
}

// New returns an empty ledger.
func New(witness Witness) *Ledger {
	return &Ledger{witness: witness, visits: map[*model.File]Visits{}, acted: map[model.Span]bool{}}
}

// Open begins a run whose records go to a behaviour. Runs that follow each other on one behaviour repeat no record.
func (l *Ledger) Open(behavior *model.Behavior, scope Scope) {
	if l.behavior != behavior {
		l.page = page{behavior: behavior, recorded: map[recordSite][]recordedSource{}}
	}
	l.Scope, l.journal, l.environment = scope, nil, nil
}

// Behavior returns the one that records go to.
func (l *Ledger) Behavior() *model.Behavior { return l.behavior }

// Environment returns where the run first used all variables at once, or nil.
func (l *Ledger) Environment() *model.Origin { return l.environment }

// Incomplete notes that the behaviour may have more effects than were recorded.
func (l *Ledger) Incomplete() { l.behavior.Resolved = false }

// Gap records something that could not be followed. The reason has a "%s" for each name.
func (l *Ledger) Gap(kind model.GapKind, span model.Span, reason string, names ...string) {
	const maxGaps = 200
	l.Incomplete()
	gap := model.NewGap(kind, span, reason, names...)
	if gap.Tool = l.Owner; !l.Quiet && len(l.Gaps) < maxGaps && !slices.Contains(l.Gaps, gap) {
		l.Gaps = append(l.Gaps, gap)
	}
}

// Unresolved reports something that a handler runs and that source does not show.
func (l *Ledger) Unresolved(span model.Span, reason string, names ...string) {
	if l.Owner != "" && l.witness.Running() && !l.Muted {
		l.Gap(model.GapUnresolved, span, reason, names...)
	}
}
