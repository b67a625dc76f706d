package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// requestArgs returns the arguments of a function that a framework calls for
// each request. The request, or its token, comes first.
func (m *Machine) requestArgs(name string, span model.Span) value.Args {
	return value.Args{List: []*Value{m.Request(name, span)}, More: value.Any}
}

// EnterHook calls a method as a framework would for a request, unless the
// program itself has. A class that is never put to use defends nothing.
func (m *Machine) EnterHook(class *Value, name string, phase Phase) {
	own := class.Obj.Get(name)
	if !own.Is(value.Function) || m.Entered(own.Obj) || classOf(class).example == nil && !classOf(class).handed {
		return
	}
	m.Do(ModuleOf(class), own.Obj.Span, phase, func() {
		m.Call(m.attribute(m.Example(class), name, own.Obj.Span), m.requestArgs(name, own.Obj.Span), model.Span{})
	})
}

// EnterRequestHandler does the same for a function.
func (m *Machine) EnterRequestHandler(fn *Value, name string, phase Phase) {
	if fn.Is(value.Function) && !m.Entered(fn.Obj) && ModuleOf(fn) != nil {
		m.Do(ModuleOf(fn), fn.Obj.Span, phase, func() { m.Call(fn, m.requestArgs(name, fn.Obj.Span), model.Span{}) })
	}
}

// takesRequests reports whether the functions that a call is handed run for each request.
func takesRequests(site *Site) bool {
	row := site.Name.Row()
	return row != nil && (row.Tag == "middleware" || row.Tag == "route" || row.Tag == "listen" && site.Name.Language() == ir.Python)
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

// header returns the result of request.header("name") and its kin, or nil.
func (m *Machine) header(site *Site) *Value {
	name, constant := site.Args.At(0).Or(value.Any).Str()
	if !constant || site.Recv == nil || !slices.Contains([]string{"header", "getHeader", "query", "get"}, site.Name.Last) || !hasOrigin(site.Recv, model.FromRequest) {
		return nil
	}
	if site.Name.Resolved() && site.Name.Row() != nil && site.Name.Row().Effect != "none" || !site.Name.Resolved() && site.Name.Last == "query" && strings.Contains(name, " ") {
		return nil
	}
	return m.part(m.part(site.Recv, site.Name.Last, site.Span), name, site.Span)
}

// A checkKey tells a check from those that would only repeat it.
type checkKey struct {
	statement ir.Node
	decided   bool
	// request is the last part of the request that it tests, or nil.
	request *value.Source
}

func (m *Machine) isNewCheck(key checkKey) bool {
	const maxChecks = 2 * model.MaxPlainChecks
	count := len(m.run.behavior.Checks)
	return !m.run.muted && m.exit == running && count < maxChecks && (key.request != nil || count < model.MaxPlainChecks) && !m.run.checked[key]
}

func (r *recorder) addCheck(key checkKey, check *model.Check) {
	if r.checked == nil {
		r.checked = map[checkKey]bool{}
	}
	r.checked[key], r.behavior.Checks = true, append(r.behavior.Checks, check)
	if r.journal != nil {
		r.journal.checks = append(r.journal.checks, key)
	}
}

// recordCheck notes an if statement or a conditional expression that may turn the caller away.
func (m *Machine) recordCheck(s, tested ir.Node, test *Value, leaves bool) {
	key := checkKey{statement: s}
	for _, t := range test.Taints {
		if origin := t.Source.Origin; origin != nil && origin.Kind == model.FromRequest {
			key.request = t.Source
		}
	}
	if key.request == nil && (!leaves || !m.run.handler && !m.run.deferred) {
		return
	}
	canHold, canFail := m.truth(test)
	if key.decided = canHold != canFail; m.isNewCheck(key) {
		m.run.addCheck(key, &model.Check{
			Clock: m.recentClock(),
			Span:  m.span(tested.Range()), Statement: m.span(s.Range()), Via: m.via(), Leaves: leaves, Decided: key.decided, Flows: m.bareFlows(test.Taints),
		})
	}
}

// recentClock returns where the time was last read, if that was only a few statements ago.
func (m *Machine) recentClock() model.Span {
	const recent = 400 // steps
	if m.steps-m.run.clockStep > recent {
		return model.Span{}
	}
	return m.run.clockRead
}

// adoptChecks records the checks of a summarised call as made here.
func (m *Machine) adoptChecks(s *summary, span model.Span) {
	var here []model.Span
	for i, key := range s.checks {
		if !m.isNewCheck(key) {
			continue
		}
		if here == nil {
			if here = m.via(); !span.IsZero() {
				here = append(here, span)
			}
		}
		check := *s.behavior.Checks[i]
		check.Via = slices.Concat(here, check.Via[min(s.depth, len(check.Via)):])
		m.run.addCheck(key, &check)
	}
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
