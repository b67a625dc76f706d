package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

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

// callLibrary calls something outside the program. It never returns nil.
func (m *Machine) callLibrary(site *Site) *Value {
	m.Callees.NoteLibrary(site.Span, site.Name.Text)
	if result := m.models.Call(site); result != nil {
		return result
	}
	if result := m.header(site); result != nil {
		return result
	}
	if site.Name.Last == computedMember && site.Recv.IsLibrary() && isPowerful(site.Recv) {
		m.unresolved(site.Span, "the name of this function of %s is worked out at run time", site.Recv.Name.Text)
	}
	if site.Name.Module == "events" {
		m.relay(site)
	}
	row := site.Name.Row()
	if row == nil || !site.Name.Listed() {
		if wrapped := wrappedBy(site.Callee); wrapped != nil && !site.Decorator {
			return m.Call(wrapped, site.Args, site.Span)
		}
	}
	if row != nil && (row.Yields == "clock" || row.Tag == "stopwatch") {
		m.run.clockRead, m.run.clockStep = site.Span, m.steps
	}
	detail := m.record(site, row)
	if row != nil && row.Gives != "" {
		if result := m.transform(row.Gives, site); result != nil {
			return result
		}
	}
	if fn := site.Args.At(0); site.Decorator && fn != nil {
		m.decorated(site, fn)
		return fn
	}
	if row != nil && row.Yields != "" {
		if content := m.shipped(site, row); content != nil {
			return content
		}
		yielded := m.yielded(site, row, detail)
		m.callBack(site, value.Derive(value.Anything, 0, yielded))
		return yielded
	}
	returned := m.callBack(site, nil)
	result := m.Result(site)
	if returned.Present() != nil && !m.Python() && (row == nil || row.Effect == "none") {
		return value.Join(result, returned.Present())
	}
	return result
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

// decorated leaves a function that a framework's decorator took to be called later.
func (m *Machine) decorated(site *Site, fn *Value) {
	row := site.Name.Row()
	isCommand := slices.Contains([]string{"command", "group", "callback", "main"}, site.Name.Last)
	if site.Name.Last == "custom_route" || site.Name.Last == "completion" {
		m.Later(fn, m.unknownArgs(m.Request("request", site.Span)), site.Span, false)
	} else if isCommand || row == nil && site.Name.Instance || row != nil && row.Effect != "none" || row != nil && row.Tag != "" {
		m.Later(fn, m.unknownArgs(m.callbackArgument(site, isCommand)), site.Span, isCommand)
	}
}

func (m *Machine) callbackArgument(site *Site, isCommand bool) *Value {
	if isCommand {
		return m.Setting(site.Span)
	}
	if takesRequests(site) {
		return m.Request("request", site.Span)
	}
	// The listeners of the program's own emitter get what it emits, and not all that it holds.
	if site.Recv == nil || site.Recv.Kind == value.Ref && site.Name.Module == "events" {
		return value.Any
	}
	return value.Derive(value.Anything, 0, site.Recv)
}

// callBack calls the functions that a library was handed, since it may. They get
// what the call brings in, if that is not nil. It returns what they return, or nil.
func (m *Machine) callBack(site *Site, brought *Value) *Value {
	var result *Value
	for i, arg := range site.Args.Values() {
		if arg.Is(value.Record) && !m.run.handler && arg.Obj.Get("description") == nil {
			for _, field := range arg.Obj.Fields {
				args := m.unknownArgs(value.Any)
				if m.models.IsHook(field.Name) {
					args = m.requestArgs(field.Name, site.Span)
				}
				m.Later(field.V, args, site.Span, false)
			}
		}
		if c := classOf(arg); c != nil {
			c.handed = true
		}
		if isAction(arg) && m.run.handler {
			m.callAction(site, i)
		}
		if !arg.Is(value.Function) {
			continue
		}
		isCommand := site.Name.Last == "action" || site.Name.Last == "command"
		args := m.unknownArgs(brought.Or(m.callbackArgument(site, isCommand)))
		switch {
		case takesRequests(site) && !m.Python():
			args = m.requestArgs("request", site.Span)
		case m.Python() && !takesRequests(site):
			args = m.forwarded(site.Args, i)
		}
		m.noteTimer(arg, args, site)
		if m.run.handler {
			result = value.Join(result, m.perhaps(func() *Value { return m.Call(arg, args, site.Span) }))
		} else {
			row := site.Name.Row()
			m.Later(arg, args, site.Span, isCommand || row != nil && row.Tag == "spawn")
		}
	}
	return result
}

// forwarded returns the arguments that Python's libraries pass on to a function:
// those that follow it, or those of args= and kwargs=.
func (m *Machine) forwarded(args value.Args, fn int) value.Args {
	forward := value.Args{List: slices.Clone(args.List[min(fn+1, len(args.List)):]), More: value.Any}
	for _, keyword := range args.Keywords {
		switch {
		case keyword.Name == "args":
			m.spreadList(&forward, keyword.Value)
		case keyword.Name == "kwargs":
			m.spreadKeywords(&forward, keyword.Value)
		case fn < len(args.List):
			forward.Keywords = append(forward.Keywords, keyword)
		}
	}
	forward.MoreKeywords = forward.MoreKeywords.Or(args.MoreKeywords)
	return forward
}

func (m *Machine) resultName(callee *calls.Name) *calls.Name {
	if row := callee.Row(); row != nil && row.Returns != "" {
		module, rest, _ := strings.Cut(row.Returns, ".")
		m.roots[callee.Language()].Import(strings.TrimSuffix(module, "()"))
		if rest != "" {
			module += "." + rest
		}
		return m.roots[callee.Language()].Parse(module)
	}
	return callee.Call()
}

// Result returns the value of a library call about which nothing more is known.
// A function's result may hold its arguments; a client's reply only depends on them.
func (m *Machine) Result(site *Site) *Value {
	taints := value.Derive(value.Anything, value.Uncertain, site.Args.Values()...).Taints
	row := site.Name.Row()
	pure := row != nil && row.Effect == "none"
	if !pure && (site.Name.Instance || !site.Name.Resolved() || row != nil && row.Effect != "") {
		taints = indirect(taints)
	}
	if site.Recv != nil && (site.Recv.Kind != value.Ref || pure) {
		own := value.Derive(value.Anything, value.Uncertain, site.Recv).Taints
		if !pure && site.Recv.IsLibrary() && site.Recv.Hint != value.AString {
			own = indirect(own)
		}
		taints = value.MergeTaints(own, taints)
	}
	return &Value{Name: m.resultName(site.Name), Taints: taints, Made: &value.Made{From: site.Callee, Args: site.Args, Span: site.Span, Call: true}}
}

// yielded returns the result of a call that brings something in from outside.
func (m *Machine) yielded(site *Site, row *calls.Row, detail string) *Value {
	kind := originKind(row.Yields)
	switch {
	case kind == model.FromClock && len(site.Args.List) > 0 && site.Recv == nil:
		return number(site.Args.List...)
	case kind == model.FromEnvironment && row.Effect == "env":
		return m.readEnvironment(site, row)
	case row.Yields == "stack":
		detail = "stack"
	case detail == "" && kind != model.FromResponse && kind != model.FromError:
		detail = site.Name.Text
	}
	taints := m.outside(kind, detail, site.Span).Taints
	result := &Value{Taints: value.MergeTaints(taints, indirect(value.DeepTaints(append(site.Args.Values(), site.Recv)...)))}
	if kind == model.FromDatabase {
		result.Taints = value.MergeTaints(m.run.catalogued, result.Taints)
	}
	if row.Returns != "" {
		result.Name, result.Made = m.resultName(site.Name), &value.Made{From: site.Callee, Args: site.Args, Span: site.Span, Call: true}
	}
	return result
}

func (m *Machine) readEnvironment(site *Site, row *calls.Row) *Value {
	key := m.first(site, row.Target)
	if key == nil {
		return m.outside(model.FromEnvironment, "", site.Span)
	}
	return m.environmentGet(key, site.Args.Either(1, "default"), site.Span)
}

func (m *Machine) environmentGet(key, fallback *Value, span model.Span) *Value {
	return key.Map(func(one *Value) *Value {
		name, constant := one.Str()
		if !constant {
			name = one.Render().Value
		}
		v := m.variableOf(name, span)
		if fallback.Absent() || v.Kind != value.Unknown {
			return v
		}
		return m.usually(v, fallback)
	})
}

// readRow returns a library's attribute that has a row.
func (m *Machine) readRow(row *calls.Row, name *calls.Name, of *Value, span model.Span) *Value {
	if row.Reads != "" {
		return m.transform(row.Reads, &Site{Name: name, Recv: of, Span: span}).Or(value.Any)
	}
	label := name.Text
	if strings.HasPrefix(name.Last, "env") {
		label = ""
	}
	return m.outside(originKind(row.Value), label, span)
}

// enterContext returns what "with v as x" binds.
func (m *Machine) enterContext(v *Value, span model.Span) *Value {
	return v.Map(func(choice *Value) *Value {
		if choice.Is(value.List) {
			return m.anyItem(choice)
		}
		for _, name := range [...]string{"__enter__", "__aenter__"} {
			if hook := m.pythonHook(choice, name, span); hook != nil {
				entered := m.Call(hook, value.Args{}, span)
				// The IR does not mark the block's end, so what ends it is run here.
				m.runSpecial(choice, strings.Replace(name, "enter", "exit", 1), span, value.Any, value.Any, value.Any)
				return entered
			}
		}
		return choice
	})
}

// at returns the values in some positions of a call.
func (m *Machine) at(site *Site, positions calls.Positions) []*Value {
	var found []*Value
	for _, places := range positions {
		for _, place := range places {
			if values := m.place(site.Recv, site.Callee, site.Args, place); len(values) > 0 {
				found = append(found, values...)
				break
			}
		}
	}
	return found
}

// first returns the first value in some positions of a call, or nil.
func (m *Machine) first(site *Site, positions calls.Positions) *Value {
	if found := m.at(site, positions); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (m *Machine) place(recv, callee *Value, args value.Args, place calls.Place) []*Value {
	var v *Value
	switch {
	case place.Earlier:
		return m.earlier(callee, place)
	case place.All:
		return args.Values()
	case place.Onwards:
		return args.List[min(place.Index, len(args.List)):]
	case place.Self:
		v = recv
	case place.Keyword != "":
		v = args.Keyword(place.Keyword)
	default:
		v = args.At(place.Index)
	}
	for _, name := range place.Fields {
		if v == nil {
			break
		}
		v = v.Map(func(choice *Value) *Value { return m.option(choice, name) })
	}
	if v = v.Present(); v == nil || v.Is(value.Function) {
		return nil
	}
	return []*Value{v}
}

// earlier looks for a place in the calls that made a value.
func (m *Machine) earlier(v *Value, place calls.Place) []*Value {
	place.Earlier = false
	for depth := 0; v != nil && v.Made != nil && depth < maxDepth; v, depth = v.Made.From, depth+1 {
		if !v.Made.Call {
			continue
		}
		var recv *Value
		if callee := v.Made.From; callee != nil && callee.Made != nil {
			recv = callee.Made.From
		}
		if found := m.place(recv, nil, v.Made.Args, place); len(found) > 0 {
			return found
		}
	}
	return nil
}

// option returns a field of an options object, or an argument that made a library's value, or nil.
func (m *Machine) option(v *Value, name string) *Value {
	index := toNumber(name)
	i, numbered := index.Int()
	switch {
	case v.Is(value.List) && numbered:
		return m.listItem(v.Obj, index)
	case v.Kind == value.Ref && v.Obj.Kind <= value.Dict:
		if field := v.Obj.Find(name); field != nil {
			return m.follow(field.V, v, v.Obj.Span)
		}
	case v.IsLibrary() && v.Made != nil && v.Made.Call && v.Hint != value.AString:
		if v.Made.Fields != nil && v.Made.Fields.Get(name) != nil {
			return v.Made.Fields.Get(name)
		}
		if numbered || name == "url" && v.Name.Text == "Request()" {
			return v.Made.Args.At(i)
		}
		return v.Made.Args.Keyword(name)
	}
	return nil
}
