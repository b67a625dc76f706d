package library

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// Libraries is the Library of one package: the rows of rules/tables/calls, put to work.
type Libraries struct {
	// listeners holds the functions that wait for each event, on any emitter.
	listeners map[string][]*Value
}

// New returns the libraries for one machine.
func New() *Libraries { return &Libraries{listeners: map[string][]*Value{}} }

// Attribute implements eval.Library.
func (*Libraries) Attribute(m *eval.Machine, v *Value, name string, span model.Span) *Value {
	if found := m.Models().Attribute(v, name); found != nil {
		return found
	}
	// A library's record or identity helper gives back what it was made from.
	if made := v.Made; made != nil && made.Call && !v.Name.Child(name).Listed() && !m.IsReply(made) {
		if given := made.Args.Keyword(name); given != nil {
			return given
		}
		if options := made.Args.At(0); len(made.Args.List) == 1 && options.Is(value.Record) && options.Obj.Get(name) != nil {
			return m.Attr(options, name, span)
		}
	}
	if v.Name.Row() != nil && v.Name.Row().Gives == "globals" {
		return m.Builtin(name, span)
	}
	return nil
}

// Index implements eval.Library.
func (*Libraries) Index(m *eval.Machine, v, key *Value, span model.Span) *Value {
	switch name, constant := key.Key(); {
	case eval.IsListed("module-tables", v.Name.Text) && constant && name != "__main__":
		return m.ImportValue(key, span)
	// At start-up, a compiler's helpers copy each member of a module in this way.
	case isPowerful(v) && (m.InHandler() || !m.Traits().KeysAreAttributes):
		return getAttribute(m, &value.Site{Args: value.Positional(v, key), Span: span})
	}
	return nil
}

// Changed implements eval.Library.
func (*Libraries) Changed(_ *eval.Machine, of *Value, name string, v *Value, span model.Span) *Value {
	if (name == "host" || name == "hostname") && of.Name.Last == "URL" {
		return withHost(of, v, span)
	}
	return nil
}

// Read implements eval.Library.
func (*Libraries) Read(m *eval.Machine, name *calls.Name, of *Value, span model.Span) *Value {
	row := name.Row()
	if row.Reads != "" {
		return transform(m, row.Reads, &value.Site{Name: name, Recv: of, Span: span}).Or(value.Any)
	}
	if row.Value == "request" && !name.Instance {
		if request := m.ReadRequest(); request != nil {
			return request
		}
	}
	label := name.Text
	if strings.HasPrefix(name.Last, "env") {
		label = ""
	}
	return m.ExternalValue(originKind(row.Value), label, span)
}

// Call implements eval.Library.
func (l *Libraries) Call(m *eval.Machine, site *value.Site) *Value {
	m.Callees.NoteLibrary(site.Span, site.Name.Text)
	if result := m.Models().Call(site); result != nil {
		return result
	}
	if result := header(m, site); result != nil {
		return result
	}
	if site.Name.Last == computedMember && site.Recv.IsLibrary() && isPowerful(site.Recv) {
		m.Ledger.Unresolved(site.Span, "the name of this function of %s is worked out at run time", site.Recv.Name.Text)
	}
	if eval.IsListed("emitters", site.Name.Module) {
		l.relay(m, site)
	}
	row := site.Name.Row()
	if row == nil || !site.Name.Listed() {
		if wrapped := wrappedBy(site.Callee); wrapped != nil && !site.Decorator {
			return m.Call(wrapped, site.Args, site.Span)
		}
	}
	if row != nil && (row.Yields == "clock" || row.Tag == "stopwatch") {
		m.NoteClock(site.Span)
	}
	detail := recordCall(m, site, row)
	if row != nil && row.Gives != "" {
		if result := transform(m, row.Gives, asTaught(m, site, row)); result != nil {
			return result
		}
	}
	if fn := site.Args.At(0); site.Decorator && fn != nil {
		return decorated(m, site, fn)
	}
	if row != nil && row.Yields != "" {
		if content := shipped(m, site, row); content != nil {
			return content
		}
		yielded := yielded(m, site, row, detail)
		if row.Effect == string(model.Code) {
			callBack(m, site, value.Any) // The function is the code that is run: it makes the reply, and is not handed it.
		} else {
			callBack(m, site, value.Derive(value.Anything, 0, yielded))
		}
		return yielded
	}
	returned := callBack(m, site, nil)
	result := Result(site)
	if returned.Present() != nil && !m.Traits().ForwardsArguments && (row == nil || row.Effect == "none") {
		return value.Join(result, returned.Present())
	}
	return result
}

// asTaught returns a call of a policy's guard as one of a plain function, with the value that it guards first.
func asTaught(m *eval.Machine, site *value.Site, row *calls.Row) *value.Site {
	if !row.Taught {
		return site
	}
	plain := *site
	plain.Recv = nil
	if subject := valueAt(m, site, row.Target); subject != nil {
		others := slices.DeleteFunc(slices.Clone(site.Args.Values()), func(v *Value) bool { return v == subject })
		plain.Args = value.Positional(append([]*Value{subject}, others...)...)
	}
	return &plain
}

// relay joins an EventEmitter's emit to the listeners of that event.
func (l *Libraries) relay(m *eval.Machine, site *value.Site) {
	const maxListeners = 8
	event, constant := site.Arg(0).Str()
	known, fn := l.listeners[event], site.Arg(1)
	switch last := site.Name.Last; {
	case !constant || len(site.Args.List) == 0:
	case last == "emit" && slices.ContainsFunc(site.Args.List, value.HoldsArgument):
		for _, listener := range known {
			m.MaybeCall(listener, site.Span, site.Args.List[1:]...)
		}
	case (last == "on" || last == "once" || last == "addListener") && !m.InHandler() && len(known) < maxListeners && (fn.Is(value.Function) || value.IsAction(fn)):
		l.listeners[event] = append(known, fn)
	}
}

// originKinds are the words of yields= and value=.
var originKinds = [...]struct {
	word string
	kind model.OriginKind
}{
	{"environment", model.FromEnvironment}, {"file", model.FromFile}, {"response", model.FromResponse},
	{"database", model.FromDatabase}, {"process", model.FromProcess}, {"host", model.FromHost},
	{"secret-store", model.FromSecretStore}, {"clock", model.FromClock}, {"request", model.FromRequest},
	{"error", model.FromError}, {"stack", model.FromError},
}

func originKind(word string) model.OriginKind {
	for _, known := range originKinds {
		if known.word == word {
			return known.kind
		}
	}
	return model.FromHost
}

// wrappedBy returns the function that a library was asked to wrap, or nil.
func wrappedBy(callee *Value) *Value {
	if callee.Made == nil || !callee.Made.Call {
		return nil
	}
	for _, arg := range callee.Made.Args.List {
		if arg.Is(value.Function) {
			return arg
		}
	}
	return nil
}

// Result returns the value of a library call about which nothing more is known.
// A function's result may hold its arguments; a client's reply only depends on them.
func Result(site *value.Site) *Value {
	taints := value.Derive(value.Anything, value.Uncertain, site.Args.Values()...).Taints
	row := site.Name.Row()
	pure := row != nil && row.Effect == "none"
	if !pure && (site.Name.Instance || !site.Name.Resolved() || row != nil && row.Effect != "") {
		taints = value.Shadows(taints)
	}
	if site.Recv != nil && (site.Recv.Kind != value.Ref || pure) {
		own := value.Derive(value.Anything, value.Uncertain, site.Recv).Taints
		if !pure && site.Recv.IsLibrary() && site.Recv.Hint != value.AString {
			own = value.Shadows(own)
		}
		taints = value.MergeTaints(own, taints)
	}
	return &Value{Name: site.Name.Result(), Taints: taints, Made: &value.Made{From: site.Callee, Args: site.Args, Span: site.Span, Call: true}}
}

// yielded returns the result of a call that brings something in from outside.
func yielded(m *eval.Machine, site *value.Site, row *calls.Row, detail string) *Value {
	kind := originKind(row.Yields)
	switch {
	case kind == model.FromClock && len(site.Args.List) > 0 && site.Recv == nil:
		return guard.AsNumber(site.Args.List...)
	case kind == model.FromEnvironment && row.Effect == "env":
		return readEnvironment(m, site, row)
	case row.Yields == "stack":
		detail = "stack"
	case detail == "" && kind != model.FromResponse && kind != model.FromError:
		detail = site.Name.Text
	}
	taints := m.ExternalValue(kind, detail, site.Span).Taints
	result := &Value{Taints: value.MergeTaints(taints, value.Shadows(value.DeepTaints(append(site.Args.Values(), site.Recv)...)))}
	if row.Tag == "list" && m.InHandler() {
		result.Taints = value.MergeTaints(result.Taints, foundNames(m, site, row))
	}
	if kind == model.FromDatabase {
		result.Taints = value.MergeTaints(m.Lookups().Catalogued, result.Taints)
	}
	if row.Returns != "" {
		result.Name, result.Made = site.Name.Result(), &value.Made{From: site.Callee, Args: site.Args, Span: site.Span, Call: true}
	}
	return result
}

func readEnvironment(m *eval.Machine, site *value.Site, row *calls.Row) *Value {
	key := valueAt(m, site, row.Target)
	if key == nil {
		return m.ExternalValue(model.FromEnvironment, "", site.Span)
	}
	return m.EnvironmentGet(key, site.Args.Either(1, "default"), site.Span)
}

// header returns the result of request.header("name") and its kin, or nil.
func header(m *eval.Machine, site *value.Site) *Value {
	name, constant := site.Args.At(0).Or(value.Any).Str()
	if !constant || site.Recv == nil || !eval.IsListed("header-methods", site.Name.Last) || !value.HasOrigin(site.Recv, model.FromRequest) {
		return nil
	}
	if site.Name.Resolved() && site.Name.Row() != nil && site.Name.Row().Effect != "none" || !site.Name.Resolved() && site.Name.Last == "query" && strings.Contains(name, " ") {
		return nil
	}
	return m.Part(m.Part(site.Recv, site.Name.Last, site.Span), name, site.Span)
}
