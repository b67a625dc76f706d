package interp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/snippet"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// describeProcess works out which program a call starts, and records where an
// argument reaches its command line.
func (m *Machine) describeProcess(r *recording, e *effect) {
	e.detail = strings.TrimRight(r.row.Program, "+"+builtUp)
	if r.row.Argv == nil {
		if e.target != nil && e.detail == "" {
			e.detail = snippet.Program(m.commandText(e.target).Render().Value)
			e.target = innerLine(e, e.target)
		}
		return
	}
	shell := m.mayBe(true, r, r.row.ShellIf)
	var lines, started *Value
	for _, argv := range m.commandLines(r, shell) {
		if len(argv.Items) == 1 && !shell {
			argv = m.wordsOfLine(argv)
		}
		nameInterpreter(argv)
		line := m.commandText(argv.Value())
		started = value.Join(started, line)
		if shell {
			lines = value.Join(lines, innerLine(e, line))
			m.recordSink(r, model.ClassShell, line)
		} else {
			lines = value.Join(lines, m.lineOfWords(e, argv, line))
			m.recordArgv(r, argv)
		}
	}
	if e.target = lines; lines != nil {
		e.detail = snippet.Program(started.Choices()[0].Render().Value)
	}
}

// commandLines returns the lists that a call's program and arguments can be.
func (m *Machine) commandLines(r *recording, shell bool) []*value.Object {
	const maxLines = 6
	span := r.site.Span
	start := m.NewObject(value.List, span)
	if r.row.Program == builtUp {
		m.addBuiltUp(start, r.site.Callee, 0)
	} else if program, subcommand := strings.CutSuffix(r.row.Program, "+"); program != "" {
		m.push(start, value.OfString(program, span))
		if subcommand {
			m.push(start, value.OfString(strings.ReplaceAll(r.site.Name.Last, "_", "-"), span))
		}
	}
	lines := []*value.Object{start}
	given := m.at(r.site, r.row.Argv)
	if r.site.Tagged {
		given = []*Value{m.taggedWords(r.site, shell)}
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
				m.addWords(next, choice)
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
func (m *Machine) addBuiltUp(argv *value.Object, command *Value, depth int) {
	if command == nil || command.Name == nil || depth > maxDepth {
		return
	}
	made := command.Made
	if made != nil {
		m.addBuiltUp(argv, made.From, depth+1)
	}
	switch name := command.Name; {
	case made != nil && (made.Call || made.Subscript):
		for _, word := range made.Args.List {
			m.addWords(argv, word)
		}
	case name.Text != name.Module && !hooks()["command-builders"][name.Last]:
		argv.Items = append(argv.Items, value.OfString(strings.ReplaceAll(name.Last, "_", "-"), argv.Span))
	}
}

// taggedWords returns the words of a tagged template. Each value stays in one
// word and each item of a list is one, unless a shell reads them all again.
func (m *Machine) taggedWords(site *Site, shell bool) *Value {
	if shell {
		return m.interleave(site)
	}
	argv := m.NewObject(value.List, site.Span)
	literals, _ := m.Items(site.arg(0))
	joined := false
	add := func(word *Value) {
		if last := len(argv.Items) - 1; joined && last >= 0 {
			argv.Items[last] = value.Splice(argv.Items[last], word)
		} else {
			m.addWords(argv, word)
		}
		joined = false
	}
	for i, literal := range literals {
		text, _ := literal.Str()
		joined = strings.TrimLeft(text, " \t\n") == text
		words, _ := m.Items(m.splitWords(literal, site.Span))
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
func (m *Machine) wordsOfLine(argv *value.Object) *value.Object {
	line := argv.Items[0]
	if start, _ := line.Pieces()[0].Str(); line.Kind == value.Concat && strings.Contains(start, " ") {
		return m.splitWords(line, argv.Span).Obj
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
	switch argv.Items[0].Name.Text {
	case "sys.executable":
		argv.Items[0] = value.OfString("python", argv.Span)
	case "process.execPath":
		argv.Items[0] = value.OfString("node", argv.Span)
	}
}

func (m *Machine) addWords(argv *value.Object, v *Value) {
	switch {
	case slices.ContainsFunc(v.Choices(), func(c *Value) bool { return c.Is(value.List) }):
		items, _ := m.Items(v)
		for _, item := range items {
			if item = item.Present(); item != nil {
				argv.Items = append(argv.Items, item)
			}
		}
	case v.Kind == value.Ref:
	case v.Kind == value.Unknown && isSplit(v) && len(argv.Items) == 0:
		argv.Items = append(argv.Items, m.part(v, "0", argv.Span), m.part(v, "[]", argv.Span))
	case v.Kind == value.Unknown && v.Hint != value.AString && len(v.Taints) == 1 && hintOf(subschema(v.Taints[0].Schema, "[]")) != value.Anything:
		argv.Items = append(argv.Items, m.part(v, "[]", argv.Span))
	default:
		argv.Items = append(argv.Items, v)
	}
}

// commandText joins the words of a command line.
func (m *Machine) commandText(v *Value) *Value {
	if !v.Is(value.List) {
		return v
	}
	return m.joinText(v, value.OfString(" ", v.Obj.Span), v.Obj.Span)
}

// recordArgv records the sinks of a command line that no shell sees. An argument
// may still choose the program, be an option, or be the source that an interpreter is handed.
func (m *Machine) recordArgv(r *recording, argv *value.Object) {
	if len(argv.Items) == 0 {
		return
	}
	program := m.facts.Apply(argv.Items[0]).Retaint(func(t *value.Taint) *value.Taint {
		if t.Lacks&value.FreeStart != 0 || m.facts.About(firstWord(t.Source)).Safe == model.AllClasses {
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
		r.program = true
		m.recordSink(r, model.ClassShell, program)
		r.program = false
		return
	}
	words := make([]string, len(argv.Items))
	for i, item := range argv.Items {
		words[i] = item.Render().Value
	}
	rest := argv
	if i := snippet.Rejoined(words); i > 0 {
		m.recordSink(r, model.ClassShell, m.commandText(m.NewList(argv.Span, argv.Items[i:]...)))
		rest = m.NewList(argv.Span, argv.Items[:i]...).Obj
	} else if i, isShell := snippet.Script(words); i > 0 {
		class := model.ClassCode
		if isShell {
			class = model.ClassShell
		}
		m.recordSink(r, class, argv.Items[i])
		rest = m.NewList(argv.Span, argv.Items[:i]...).Obj
	}
	// A shell that is given no script reads one from its input.
	if _, isShell := snippet.Script([]string{words[0], "-c", ""}); isShell && len(words) == 1 {
		m.recordSink(r, model.ClassShell, m.first(r.site, r.row.Payload))
	}
	m.recordSink(r, model.ClassArgv, rest.Value())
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
func bindsOptions(site *Site) bool {
	return len(site.Args.List) == 1 && site.Args.List[0].Is(value.Record) && site.Name.Row().Gives == "bound"
}
