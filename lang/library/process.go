package library

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/lang/builtin"
	"github.com/mcpaudit/mcpaudit/lang/calls"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/ledger"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// describeProcess works out which program a call starts, and records where an
// argument reaches its command line.
func describeProcess(m *eval.Machine, r *ledger.Recording, e *ledger.Effect) {
	e.Detail = strings.TrimRight(r.Row.Program, "+"+builtUp)
	if r.Row.Argv == nil {
		if e.Target != nil && e.Detail == "" {
			e.Detail = snippet.Program(commandText(m, e.Target).Render().Value)
			recordInput(m, r, commandText(m, e.Target), valueAt(m, r.Site, r.Row.Payload))
			e.Target = innerLine(e, e.Target)
		}
		return
	}
	shell := mayBe(m, true, r, r.Row.ShellIf) || valueAt(m, r.Site, r.Row.ShellIfText).Or(value.Any).IsText()
	var lines, started *Value
	for _, argv := range commandLines(m, r, shell) {
		if len(argv.Items) == 1 && !shell {
			argv = wordsOfLine(m, argv)
		}
		if program := valueAt(m, r.Site, r.Row.Executable); program != nil && !shell {
			argv.Items = append([]*Value{program}, argv.Items[min(1, len(argv.Items)):]...)
		}
		nameInterpreter(argv)
		line := commandText(m, argv.Value())
		started = value.Join(started, line)
		if shell {
			lines = value.Join(lines, innerLine(e, line))
			m.Ledger.Sink(r, model.ClassShell, line)
		} else {
			lines = value.Join(lines, lineOfWords(m, e, argv, line))
		}
		if !shell || len(argv.Items) > 1 && mayLackShell(m, r) {
			recordArgv(m, r, withProgramName(m, argv))
		}
		recordInput(m, r, line, valueAt(m, r.Site, r.Row.Payload))
	}
	if e.Target = lines; lines != nil {
		e.Detail = snippet.Program(started.Choices()[0].Render().Value)
	}
}

// mayLackShell reports whether a call that asks for a shell does so only at times, as on one platform.
func mayLackShell(m *eval.Machine, r *ledger.Recording) bool {
	return mayBe(m, false, r, r.Row.ShellIf) || slices.ContainsFunc(slices.Concat(r.Row.ShellIf...), func(place calls.Place) bool {
		flag := valueIn(m, r.Site.Recv, r.Site.Args, place)
		return !place.Earlier && flag.Present() != nil && slices.ContainsFunc(flag.Choices(), (*Value).Absent)
	})
}

// commandLines returns the lists that a call's program and arguments can be.
func commandLines(m *eval.Machine, r *ledger.Recording, shell bool) []*value.Object {
	const maxLines = 6
	span := r.Site.Span
	start := m.NewObject(value.List, span)
	if r.Row.Program == builtUp {
		addBuiltUp(m, start, r.Site.Callee, 0)
	} else if program, subcommand := strings.CutSuffix(r.Row.Program, "+"); program != "" {
		m.Push(start, value.OfString(program, span))
		if subcommand {
			m.Push(start, value.OfString(strings.ReplaceAll(r.Site.Name.Last, "_", "-"), span))
		}
	}
	lines := []*value.Object{start}
	given := valuesAt(m, r.Site, r.Row.Argv)
	if r.Site.Tagged {
		given = []*Value{taggedWords(m, r.Site, shell)}
	}
	for _, v := range given {
		choices := []*Value{v}
		if len(lines)*len(v.Parts) <= maxLines && slices.ContainsFunc(v.Choices(), func(c *Value) bool { return c.Is(value.List) }) {
			choices = v.Choices()
		}
		var longer []*value.Object
		for _, line := range lines {
			for _, choice := range choices {
				next := m.NewList(span, slices.Clone(line.Items)...).Obj
				addWords(m, next, choice)
				longer = append(longer, next)
			}
		}
		lines = longer
	}
	return lines
}

// builtUp is the program of a row whose library spells a command as attributes,
// subscripts and calls, as in sh.git.log and local["git"]["log"].
const builtUp = "*"

// addBuiltUp adds the words that went into a command object, outermost first.
func addBuiltUp(m *eval.Machine, argv *value.Object, command *Value, depth int) {
	if command == nil || command.Name == nil || depth > eval.MaxDepth {
		return
	}
	made := command.Made
	if made != nil {
		addBuiltUp(m, argv, made.From, depth+1)
	}
	switch name := command.Name; {
	case made != nil && (made.Call || made.Subscript):
		for _, word := range made.Args.List {
			addWords(m, argv, word)
		}
	case name.Text != name.Module && !hooks()["command-builders"][name.Last]:
		argv.Items = append(argv.Items, value.OfString(strings.ReplaceAll(name.Last, "_", "-"), argv.Span))
	}
}

// taggedWords returns the words of a tagged template. Each value stays in one
// word and each item of a list is one, unless a shell reads them all again.
func taggedWords(m *eval.Machine, site *value.Site, shell bool) *Value {
	if shell {
		return interleave(m, site)
	}
	argv := m.NewObject(value.List, site.Span)
	literals, _ := m.Items(site.Arg(0))
	joined := false
	add := func(word *Value) {
		if last := len(argv.Items) - 1; joined && last >= 0 {
			argv.Items[last] = value.Splice(argv.Items[last], word)
		} else {
			addWords(m, argv, word)
		}
		joined = false
	}
	for i, literal := range literals {
		text, _ := literal.Str()
		joined = strings.TrimLeft(text, " \t\n") == text
		words, _ := m.Items(builtin.SplitWords(m, literal, site.Span))
		for _, word := range words {
			add(word)
		}
		if v := site.Args.At(i + 1); v != nil {
			joined = strings.TrimRight(text, " \t\n") == text
			add(v)
		}
	}
	return argv.Value()
}

// wordsOfLine returns the words of a command that was given in one piece: as a
// line that the library splits, or as the spread pieces of an argument.
func wordsOfLine(m *eval.Machine, argv *value.Object) *value.Object {
	line := argv.Items[0]
	if start, _ := line.Pieces()[0].Str(); line.Kind == value.Concat && strings.Contains(start, " ") {
		return builtin.SplitWords(m, line, argv.Span).Obj
	}
	if len(line.Taints) == 1 && line.Taints[0].Source.Key() == "[]" {
		return m.NewList(argv.Span, line, line).Obj
	}
	return argv
}

// nameInterpreter spells out a program that is the interpreter of the server itself.
func nameInterpreter(argv *value.Object) {
	if len(argv.Items) == 0 || !argv.Items[0].IsLibrary() {
		return
	}
	name := argv.Items[0].Name.Text
	for _, program := range [...]string{"python", "node"} {
		if eval.IsListed("runs-"+program, name) {
			argv.Items[0] = value.OfString(program, argv.Span)
		}
	}
}

// withProgramName returns a command line whose program, if it was looked up on the search path, stands as its name.
func withProgramName(m *eval.Machine, argv *value.Object) *value.Object {
	if len(argv.Items) == 0 {
		return argv
	}
	named := argv.Items[0].Map(func(program *Value) *Value {
		if program.IsLibrary() && program.Made != nil && eval.IsListed("program-lookups", program.Name.Text) {
			return program.Made.Args.At(0).Or(program)
		}
		return program
	})
	if _, constant := named.Str(); !constant || named == argv.Items[0] {
		return argv
	}
	return m.NewList(argv.Span, append([]*Value{named}, argv.Items[1:]...)...).Obj
}

func addWords(m *eval.Machine, argv *value.Object, v *Value) {
	switch {
	case slices.ContainsFunc(v.Choices(), func(c *Value) bool { return c.Is(value.List) }):
		items, _ := m.Items(v)
		for _, item := range items {
			if item = item.Present(); item != nil {
				argv.Items = append(argv.Items, item)
			}
		}
	case v.Kind == value.Ref:
	case v.Kind == value.Unknown && value.IsSplit(v) && len(argv.Items) == 0:
		argv.Items = append(argv.Items, m.Part(v, "0", argv.Span), m.Part(v, "[]", argv.Span))
	case v.Kind == value.Unknown && v.Hint != value.AString && len(v.Taints) == 1 && guard.HintOf(guard.Subschema(v.Taints[0].Schema, "[]")) != value.Anything:
		argv.Items = append(argv.Items, m.Part(v, "[]", argv.Span))
	default:
		argv.Items = append(argv.Items, v)
	}
}

// commandText joins the words of a command line.
func commandText(m *eval.Machine, v *Value) *Value {
	if !v.Is(value.List) {
		return v
	}
	return builtin.JoinText(m, v, value.OfString(" ", v.Obj.Span), v.Obj.Span)
}

// recordArgv records the sinks of a command line that no shell sees. An argument
// may still choose the program, be an option, or be the source that an interpreter is handed.
func recordArgv(m *eval.Machine, r *ledger.Recording, argv *value.Object) {
	if len(argv.Items) == 0 {
		return
	}
	program := m.Facts().Apply(argv.Items[0]).Retaint(func(t *value.Taint) *value.Taint {
		if t.Lacks&value.FreeStart != 0 || m.Facts().About(firstWord(t.Source)).Safe == model.AllClasses {
			return t.As(t.View, value.Indirect)
		}
		// Escaping for a shell is no help where the argument is the program.
		if t.Safe != model.AllClasses {
			t = t.Copy()
			t.Lacks, t.Safe = 0, t.Safe&^model.ClassShell
		}
		return t
	})
	if program.HasArgument() && program.Map(func(choice *Value) *Value { return choice.Pieces()[0] }).HasArgument() {
		r.Program = true
		m.Ledger.Sink(r, model.ClassShell, program)
		r.Program = false
		return
	}
	words := make([]string, len(argv.Items))
	for i, item := range argv.Items {
		words[i] = item.Render().Value
	}
	rest := argv
	if i := snippet.Rejoined(words); i > 0 {
		m.Ledger.Sink(r, model.ClassShell, commandText(m, m.NewList(argv.Span, argv.Items[i:]...)))
		rest = m.NewList(argv.Span, argv.Items[:i]...).Obj
	} else if i, isShell := snippet.Script(words); i > 0 {
		class := model.ClassCode
		if isShell {
			class = model.ClassShell
		}
		m.Ledger.Sink(r, class, argv.Items[i])
		rest = m.NewList(argv.Span, argv.Items[:i]...).Obj
	}
	m.Ledger.Sink(r, model.ClassArgv, rest.Value())
	if inputClass(words[:1]) == model.ClassSQL {
		guessQueries(m, r, argv.Items[1:])
	}
}

// firstWord returns the source of the first item of a list of words, if the
// code has looked at it, and else the source itself.
func firstWord(source *value.Source) *value.Source {
	for _, list := range [...]*value.Source{source, source.Parent} {
		for i := 0; list != nil && i < len(list.Children); i++ {
			if list.Children[i].Key() == "0" {
				return list.Children[i]
			}
		}
	}
	return source
}

// bindsOptions reports whether a call only sets the options of a later one, as in execa({cwd}).
func bindsOptions(site *value.Site) bool {
	return len(site.Args.List) == 1 && site.Args.List[0].Is(value.Record) && site.Name.Row().Gives == "bound"
}
