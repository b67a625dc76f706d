package semantics

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// zeroWords are the words of the rows that make a library's type, so that its zero value is made in the same way.
var zeroWords = []string{"go:buffer", "go:record", "object:empty-dict"}

// A call is one of a library, with the means to make it as its row says.
type call struct {
	*value.Site
	m       *eval.Machine
	library eval.Library
}

// CallLibrary runs the words of the rows that start with "go:", and lets a library write through the pointers that it is given.
func (language) CallLibrary(m *eval.Machine, site *value.Site, library eval.Library) *Value {
	c := call{site, m, library}
	if m.InHandler() {
		markUsed(site.Args.Values()...)
	}
	if isRequest(site.Arg(len(site.Args.List)-1)) && eval.IsListed("go-senders", site.Name.Last) {
		// Clients are mostly known only by an interface.
		site.Name, site.Args = m.ImportedName("net.http.Client().Do"), value.Positional(site.Arg(len(site.Args.List)-1))
	}
	row := site.Name.Row()
	if row == nil {
		result := c.asListed()
		c.overwrite(result)
		return result
	}
	if word, isOwn := strings.CutPrefix(row.Gives, "go:"); isOwn {
		m.Callees.NoteLibrary(site.Span, site.Name.Text)
		return c.give(word).Or(value.Any)
	}
	if row.Tag == "log" {
		site.Args.List = slices.Clone(site.Args.List)
		for i, arg := range site.Args.List {
			site.Args.List[i] = printed(m, arg, site.Span)
		}
	}
	return c.asListed()
}

// asListed makes the call as its row says, with what the arguments point to.
func (c call) asListed() *Value { return c.library.Call(c.m, c.plain()) }

// as makes the call as if it had another name and these arguments.
func (c call) as(name string, args ...*Value) *Value {
	site := *c.Site
	site.Name, site.Args, site.Recv = c.m.Name(name), value.Positional(args...), nil
	site.Callee = c.m.LibraryValue(site.Name)
	return call{&site, c.m, c.library}.asListed()
}

func (c call) plain() *value.Site {
	site := *c.Site
	site.Args.List, site.Args.Keywords = slices.Clone(site.Args.List), slices.Clone(site.Args.Keywords)
	for i, v := range site.Args.List {
		site.Args.List[i] = plain(c.m, v)
	}
	for i, keyword := range site.Args.Keywords {
		site.Args.Keywords[i].Value = plain(c.m, keyword.Value)
	}
	return &site
}

// plain returns what a pointer points to, the text of a buffer, and any other value as it is.
func plain(m *eval.Machine, v *Value) *Value {
	return pointee(m, v).Map(func(choice *Value) *Value {
		if isBuffer(choice) {
			return textOf(m, choice)
		}
		return choice
	})
}

// printed returns what a log shows of a value. A struct that holds a secret often has a method that leaves it out.
func printed(m *eval.Machine, v *Value, span model.Span) *Value {
	return v.Map(func(choice *Value) *Value {
		for _, name := range [...]string{"LogValue", "String"} {
			if method := m.SpecialMethod(choice, name, span); method != nil && StructType(choice) != nil {
				return m.Call(method, value.Args{}, span)
			}
		}
		return choice
	})
}

// overwrite forgets what an unknown call may have filled in: a variable, a buffer, or the constants of a struct.
func (c call) overwrite(result *Value) {
	unknown := value.Tainted(value.Anything, result.Taints)
	if !c.m.InHandler() {
		unknown = c.m.Setting(c.Span)
	}
	for _, arg := range c.Args.List {
		switch s, cell := structOf(arg), pointerOf(arg); {
		case cell != nil:
			c.m.WriteCell(cell, value.Join(cell.V, unknown))
		case isBuffer(arg):
			write(c.m, arg, value.Derive(value.AString, 0, result), c.Span)
		case s != nil && s.Type != nil && s.isAddressed && !c.m.IsShared(&arg.Obj.Rest):
			for _, field := range s.Fields {
				if _, exported := field.JSON(); exported && isEmpty(arg.Obj.Get(field.Name)) && !arg.Obj.Get(field.Name).Is(value.List) {
					c.m.SetField(arg.Obj, field.Name, nil, convert(c.m, unknown, field.Type, c.Span), false)
				}
			}
		}
	}
}

// give works out a call by the word of its row. rules/tables/calls/go/values.txt explains the words.
func (c call) give(word string) *Value {
	m, first := c.m, c.Arg(0)
	switch family, name, _ := strings.Cut(word, ":"); family {
	case "text":
		return c.text(name)
	case "method":
		return textMethod(m, name, c.plain())
	case "slice":
		return c.collection(name)
	case "net":
		return c.network(name)
	case "setting":
		return c.setting(name)
	case "with-value":
		return c.withValue()
	case "context-value":
		return c.contextValue()
	case "pointer":
		return address(m, value.Any, nil, c.Span)
	case "buffer":
		return newBuffer(m, c.Site)
	case "record":
		return RecordOf(m, c.Site)
	case "embedded":
		return readEmbedded(m, c.Site)
	case "error":
		if strings.HasSuffix(c.Name.Last, "f") {
			first = format(m, c.plain().Args, c.Span)
		}
		return newFailure(m, first, c.Span)
	case "encode":
		return c.as("encode", Encode(m, first))
	case "decode":
		return decode(m, first, c.Arg(1), c.Span)
	case "fill":
		result := c.asListed()
		if key, constant := first.Str(); constant && c.Name.Row().Yields == "environment" && key != "" {
			result = m.ExternalValue(model.FromEnvironment, key, c.Span)
		}
		for _, target := range c.Args.List {
			DecodeInto(m, target, value.Tainted(value.Anything, result.Taints))
		}
		return possibleError(m, result)
	case "number":
		if text, constant := first.Str(); constant {
			return value.ParseNumber(text)
		}
		return newTuple(m, c.Span, guard.AsNumber(first), m.Failure(m.Prover().Passes(first, guard.Numeric)))
	case "parsed":
		return newTuple(m, c.Span, value.Assure(value.Derive(value.Anything, 0, c.Args.List...), value.Harmless),
			m.Failure(m.Prover().Passes(c.Arg(len(c.Args.List)-1), value.Harmless)))
	}
	return nil
}

func (c call) text(name string) *Value {
	m, site := c.m, c.plain()
	first, rest := site.Arg(0), value.Args{List: site.Args.List[min(1, len(site.Args.List)):], More: site.Args.More}
	switch name {
	case "format":
		return format(m, site.Args, c.Span)
	case "print":
		return m.Splice(c.Span, site.Args.List...)
	case "write-format":
		return write(m, c.Arg(0), format(m, rest, c.Span), c.Span)
	case "write":
		return write(m, c.Arg(0), m.Splice(c.Span, rest.List...), c.Span)
	case "quote":
		return quoted(first, c.Span)
	case "contains":
		return m.Contains(value.AsText(first), site.Arg(1), c.Span)
	case "contains-any":
		return containsAny(m, site)
	case "equal":
		return m.Equal(first, site.Arg(1), c.Span)
	case "join":
		return builtin.JoinText(m, first, site.Arg(1), c.Span)
	case "cut":
		return cut(m, site)
	case "replace":
		count, _ := site.Arg(3).Int()
		return builtin.Replace(m, first, site.Arg(1), site.Arg(2), count <= 0, c.Span)
	case "replace-each":
		return replaceEach(m, site)
	case "match":
		return m.ToBool(builtin.Match(m, m.Patterns.Of(first), site.Arg(1), guard.Anywhere, c.Span))
	case "is-local":
		return value.Verdict(m.Prover().Proof(first, func(t *value.Taint) (ifTrue, ifFalse value.Assurance) {
			if t.View > value.Relative {
				return guard.Nothing, guard.Nothing
			}
			return guard.Sufficient(model.ClassPath, c.Span), guard.Nothing
		}), first)
	}
	return nil
}

func (c call) collection(name string) *Value {
	m, first := c.m, c.Arg(0)
	switch name {
	case "copy":
		return copyItems(m, c.Site)
	case "contains":
		return m.Contains(first, c.Arg(1), c.Span)
	case "some":
		return m.AnyMatches(first, c.Span, true, func(item, _ *Value) *Value { return m.Call(c.Arg(1), value.Positional(item), c.Span) })
	case "subset":
		return m.UnorderedCopy(first, c.Span)
	case "insert":
		list := m.NewList(c.Span)
		m.Extend(list.Obj, first)
		position, _ := c.Arg(1).Int()
		m.Insert(list.Obj, position, c.Args.List[min(2, len(c.Args.List)):]...)
		return list
	case "keys":
		return sequence(m, m.Entries(first, eval.KeysOnly, c.Span), c.Span)
	case "values":
		return sequence(m, Items(m, []*Value{first}, c.Span), c.Span)
	case "words":
		return sequence(m, textMethod(m, "split", c.Site), c.Span)
	case "collect":
		return Keys(m, []*Value{first}, c.Span)
	case "delete":
		if key, constant := c.Arg(1).Key(); constant && first.Is(value.Dict) && first.Obj.Find(key) != nil {
			m.SetField(first.Obj, key, nil, value.Missing, false)
		}
	case "first-set":
		result := c.Arg(len(c.Args.List) - 1)
		for _, v := range slices.Backward(c.Args.List[:max(len(c.Args.List)-1, 0)]) {
			if v.Kind == value.Unknown && value.IsSetting(v) && !v.HasArgument() {
				result = m.WithFallback(v, result)
			} else {
				result = value.Join(v, result)
			}
		}
		return result
	}
	return nil
}

// setting reads a variable, an option of the command line, or a key of a configuration library.
func (c call) setting(name string) *Value {
	m, args := c.m, c.Args.List
	// Defaults are set by one call and read by another, of any instance.
	defaults := registry(m, "defaults")
	key := c.Arg(0).Render().Value
	switch name {
	case "variable":
		v := m.EnvironmentGet(c.Arg(0), nil, c.Span)
		return newTuple(m, c.Span, v, m.ToBool(v))
	case "default":
		defaults.Put(key, c.Arg(1))
		return value.Undefined
	case "get":
		v, fallback := m.ExternalValue(model.FromEnvironment, key, c.Span), defaults.Get(key)
		if fallback != nil && fallback.IsText() {
			return value.Join(fallback, v)
		}
		return withDefault(m, v, fallback)
	}
	// An option is declared as ([pointer,] name, [letter,] default, usage).
	if len(args) < 3 {
		return nil
	}
	if strings.Contains(c.Name.Last, "Var") {
		key = args[1].Render().Value
	}
	v := withDefault(m, m.ExternalValue(model.FromEnvironment, key, c.Span), args[len(args)-2])
	if defaults.Put(key, v); pointerOf(args[0]) != nil {
		m.WriteCell(pointerOf(args[0]), v)
	}
	return v
}

func withDefault(m *eval.Machine, setting, fallback *Value) *Value {
	if fallback.Absent() || fallback.Kind == value.Ref || fallback.Kind == value.Literal && fallback.Text.Value == "" {
		return setting
	}
	return m.WithFallback(setting, fallback)
}

// decode is json.Unmarshal. A server with no SDK reads the request that is being answered.
func decode(m *eval.Machine, text, target *Value, span model.Span) *Value {
	content := Parse(m, text, span)
	if t := StructType(target); t != nil && m.ReadRequest() != nil && content.Kind == value.Unknown && !content.HasArgument() && HasKey(t, "method") {
		content = m.ReadRequest()
	}
	DecodeInto(m, target, content)
	return possibleError(m, value.Any)
}

// HasKey reports whether a struct has a field of this name in JSON, in any case.
func HasKey(t *Type, key string) bool {
	return slices.ContainsFunc(t.Fields, func(field Field) bool {
		encoded, ok := field.JSON()
		return ok && strings.EqualFold(encoded.Key.Value, key)
	})
}

// plainMethod runs a method of a library's type whose values are kept as plain ones. It returns nil for any other.
func plainMethod(m *eval.Machine, c *eval.Method) *Value {
	recv, count := c.Recv, len(c.Args.List)
	switch {
	case recv.IsLibrary() && !recv.Name.Instance && recv.Name.Last != "Stdin" && recv.Name.Last != "Stdout":
	case c.Name == "Decode" && count == 1 && c.Arg(0).Is(value.Record):
		return decode(m, recv, c.Arg(0), c.Span)
	case c.Name == "Encode" && count == 1:
		return write(m, recv, m.Call(m.LibraryValue(m.Name("encode")), value.Positional(Encode(m, c.Arg(0))), c.Span), c.Span)
	case recv.Is(value.Dict):
		return tableMethod(m, c)
	case recv.Is(value.Function) && c.Name == "ServeHTTP":
		return m.Call(recv, c.Args, c.Span)
	case recv.Is(value.Function) && c.Name == "Call":
		args, _ := m.Items(c.Arg(0))
		results := m.Call(recv, value.Positional(args...), c.Span)
		return m.NewList(c.Span, unpack(m, results, 2)...)
	case count == 0 && (c.Name == "Interface" || c.Name == "Elem") && !recv.IsLibrary():
		return recv
	case count == 0 && c.Name == "Error" && isFailure(recv):
		return value.AsText(recv.Made.Args.At(0))
	case count == 0 && (c.Name == "Error" || c.Name == "String") && recv.Name == nil:
		return value.AsText(recv)
	case count == 0 && c.Name == "Query" && value.HasOrigin(recv, model.FromRequest):
		return m.Part(recv, "query", c.Span)
	case !recv.IsLibrary() && value.IsPlainArgument(recv) && recv.HasArgument() && (c.Name == "Get" || c.Name == "Query"):
		if key, constant := c.Arg(0).Str(); constant {
			return value.MarkUsed(m.Part(recv, key, c.Span))
		}
		return recv
	}
	return nil
}
