package eval

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// RequestArgs returns the arguments of a function that a framework calls for
// each request. The request, or its token, comes first.
func (m *Machine) RequestArgs(name string, span model.Span) value.Args {
	return value.Args{List: []*Value{m.Request(name, span)}, More: value.Any}
}

// EnterHook calls a method as a framework would for a request, unless the
// program itself has. A class that is never put to use defends nothing.
func (m *Machine) EnterHook(class *Value, name string, phase Phase) (entered bool) {
	own := class.Obj.Get(name)
	if !own.Is(value.Function) || m.Entered(own.Obj) || classOf(class).example == nil && !classOf(class).handed {
		return false
	}
	m.Do(ModuleOf(class), own.Obj.Span, phase, func() {
		m.Call(m.Attr(m.Example(class), name, own.Obj.Span), m.RequestArgs(name, own.Obj.Span), model.Span{})
	})
	return true
}

// EnterRequestHandler does the same for a function.
func (m *Machine) EnterRequestHandler(fn *Value, name string, phase Phase) (entered bool) {
	if entered = fn.Is(value.Function) && !m.Entered(fn.Obj) && ModuleOf(fn) != nil; entered {
		m.Do(ModuleOf(fn), fn.Obj.Span, phase, func() { m.Call(fn, m.RequestArgs(name, fn.Obj.Span), model.Span{}) })
	}
	return entered
}

// SetRequest gives the running hook its request, for a framework that keeps that in a global.
func (m *Machine) SetRequest(request *Value) { m.run.request = request }

// ReadRequest returns what SetRequest was given, or nil. The calls under way are then not replayed for another request.
func (m *Machine) ReadRequest() *Value {
	m.touched = 0
	return m.run.request
}

// requestPart returns the taint of a field of the request, which is an origin
// of its own: the caller's token must not be taken for its tenant.
func (m *Machine) requestPart(t *value.Taint, key string) *value.Taint {
	const longestPath = 160 // bytes; a loop could add fields for ever
	origin := t.Source.Origin
	if key == "[]" && strings.HasSuffix(origin.Name, "headers") {
		key = "*" // some header is not all of them
	}
	if len(origin.Name)+len(key) > longestPath || strings.Trim(key, "[]0123456789") == "" {
		return t
	}
	part := t.Copy()
	part.Source = m.Request(origin.Name+"."+key, origin.Span).Taints[0].Source
	return part
}

// recordCheck notes an if statement or a conditional expression that may turn the caller away.
func (m *Machine) recordCheck(s, tested ir.Node, test *Value, leaves bool) {
	key := ledger.CheckKey{Statement: s}
	for _, t := range test.Taints {
		if origin := t.Source.Origin; origin != nil && origin.Kind == model.FromRequest {
			key.Request = t.Source
		}
	}
	if key.Request == nil && (!leaves || !m.run.handler && !m.run.deferred) {
		return
	}
	canHold, canFail := m.Truth(test)
	key.Decided = canHold != canFail
	m.Ledger.Check(key, func() *model.Check {
		return &model.Check{
			Clock: m.recentClock(),
			Span:  m.Span(tested.Range()), Via: m.via(), Leaves: leaves, Decided: key.Decided, Flows: m.Ledger.Flows(test.Taints),
		}
	})
}

// recentClock returns where the time was last read, if that was only a few statements ago.
func (m *Machine) recentClock() model.Span {
	const recent = 400 // steps
	if m.steps-m.run.clockStep > recent {
		return model.Span{}
	}
	return m.run.clockRead
}

func endsPath(body []ir.Node) bool {
	if len(body) == 0 {
		return false
	}
	switch last := body[len(body)-1].(type) {
	case *ir.Return, *ir.Throw:
		return true
	case *ir.Block:
		return endsPath(last.Body)
	}
	return false
}

// NoteClock notes that the time was read, which a check soon after may be about.
func (m *Machine) NoteClock(span model.Span) { m.run.clockRead, m.run.clockStep = span, m.steps }

func isOfRequest(t *value.Taint) bool {
	return t.Source.Origin != nil && t.Source.Origin.Kind == model.FromRequest
}
