package shell

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// longestScript bounds, in bytes, the recursion of the parser. Longer text is
// judged by its words, as is that of another kind of shell.
const longestScript = 16 << 10

// A walker follows unseen code through the pipes, substitutions and variables of one script.
type walker struct {
	*judge
	text  model.Text
	depth int
}

func (j *judge) script(text model.Text, depth int) {
	// Every substitution is copied into the word around it, so their number is bounded too.
	const mostBrackets = 100
	if len(text.Value) <= longestScript && depth <= maxNesting && strings.Count(text.Value, "(") <= mostBrackets {
		file, err := syntax.NewParser().Parse(strings.NewReader(withoutBlanks(withoutClientVariables(text.Value))), "")
		if err == nil {
			if len(file.Stmts) > 1 {
				j.needsShell(text)
			}
			walker{j, text, depth}.statements(file.Stmts, origin{})
			return
		}
	}
	j.needsShell(text)
	j.foreign(text)
}

// withoutClientVariables respells ${user_config.key} and ${{ secrets.KEY }},
// which the client fills in and a shell would refuse. Offsets stay as they are.
func withoutClientVariables(script string) string {
	respelled := []byte(script)
	for at := 0; ; {
		start := strings.Index(script[at:], "${")
		if start < 0 {
			return string(respelled)
		}
		at += start + len("${")
		length := strings.IndexAny(script[at:], "}$`")
		if length <= 0 || script[at+length] != '}' {
			continue
		}
		if script[at] == '{' && strings.HasPrefix(script[at+length:], "}}") {
			length++
		}
		for i := at; i < at+length; i++ {
			if !isWordByte(script[i]) || script[i] == '.' || script[i] == '-' {
				respelled[i] = '_'
			}
		}
	}
}

// withoutBlanks respells <your-key>, which is a blank to fill in and not two redirections.
func withoutBlanks(script string) string {
	respelled, open := []byte(script), -1
	for i, c := range respelled {
		switch {
		case c == '<':
			open = i
		case c == '>' && open >= 0 && (i+1 == len(script) || !isWordByte(script[i+1])):
			respelled[open], respelled[i], open = '_', '_', -1
		case !isWordByte(c) || c == '.':
			open = -1
		}
	}
	return string(respelled)
}

func (w walker) statements(list []*syntax.Stmt, stdin origin) origin {
	var out origin
	for _, statement := range list {
		out = cmp.Or(out, w.statement(statement, stdin))
	}
	return out
}

// statement returns the origin of what a statement prints.
func (w walker) statement(statement *syntax.Stmt, stdin origin) origin {
	var outputs []string
	for _, redirect := range statement.Redirs {
		w.needsShell(w.text)
		switch target := w.word(cmp.Or(redirect.Hdoc, redirect.Word)); {
		case strings.HasPrefix(target.Value, "/dev/tcp/") || strings.HasPrefix(target.Value, "/dev/udp/"):
			stdin = origin{SocketShell, target.Value[:len("/dev/tcp")], target.Span}
		case strings.Contains(redirect.Op.String(), ">"):
			outputs = append(outputs, target.Value)
		default:
			stdin = cmp.Or(target.from, w.saved(target), stdin)
		}
	}
	out := w.command(statement.Cmd, stdin)
	for _, file := range outputs {
		w.save(file, out)
	}
	return out
}

func (w walker) command(command syntax.Command, stdin origin) origin {
	switch command := command.(type) {
	case nil:
		return origin{}
	case *syntax.CallExpr:
		for _, assignment := range command.Assigns {
			w.assign(assignment)
		}
		words := make([]word, len(command.Args))
		for i, argument := range command.Args {
			words[i] = w.word(argument)
		}
		return w.call(w.withProgram(words), stdin, w.depth)
	case *syntax.BinaryCmd:
		w.needsShell(w.text)
		left := w.statement(command.X, stdin)
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			return w.statement(command.Y, left)
		}
		return cmp.Or(left, w.statement(command.Y, stdin))
	default:
		w.needsShell(w.text)
		return w.nested(command, stdin)
	}
}

// withProgram puts its value in the place of a variable that names a command's program.
func (w walker) withProgram(words []word) []word {
	var known []word
	for ; len(words) > 0 && strings.HasPrefix(words[0].Value, "$"); words = words[1:] {
		constant, isSet := w.constants[strings.Trim(words[0].Value, "${}")]
		if !isSet {
			break
		}
		for field := range strings.FieldsSeq(constant) {
			known = append(known, word{Text: model.Text{Value: field, Span: words[0].Span}})
		}
	}
	return append(known, words...)
}

// nested judges the statements and assignments inside a compound command or a word.
func (w walker) nested(parent syntax.Node, stdin origin) origin {
	var out origin
	syntax.Walk(parent, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			w.needsShell(w.text)
			out = cmp.Or(out, w.statement(node, stdin))
			return false
		case *syntax.Assign:
			w.assign(node)
			return false
		case *syntax.ParamExp:
			if node.Param != nil {
				out = cmp.Or(out, w.variables[node.Param.Value])
			}
		}
		return true
	})
	return out
}

func (w walker) assign(assignment *syntax.Assign) {
	if assignment.Name != nil && assignment.Value != nil {
		value := w.word(assignment.Value)
		w.variables[assignment.Name.Value] = value.from
		const longestProgram = 128 // bytes, with its options
		if delete(w.constants, assignment.Name.Value); len(value.Value) <= longestProgram && !strings.ContainsAny(value.Value, "$`") {
			w.constants[assignment.Name.Value] = value.Value
		}
		w.Env = append(w.Env, model.Setting{Name: w.slice(assignment.Name, 0, 0), Value: value.Text})
	}
}

// word returns a word without its quotes. Substitutions stay as they are spelled.
func (w walker) word(node *syntax.Word) word {
	if node == nil {
		return word{}
	}
	var text model.TextBuilder
	for _, part := range node.Parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			text.AddText(w.quoted(part, part.Dollar))
		case *syntax.DblQuoted:
			text.AddText(w.quoted(part, part.Dollar))
		case *syntax.Lit:
			literal := w.slice(part, 0, 0)
			// A backslash only escapes, except in what looks like a Windows path.
			if strings.Contains(part.Value, `\`) && !strings.ContainsAny(part.Value, ":.%") {
				literal = model.Text{Value: strings.ReplaceAll(literal.Value, `\`, ""), Span: literal.Span}
			}
			text.AddText(literal)
		default:
			text.AddText(w.slice(part, 0, 0))
		}
	}
	before := len(w.Commands)
	from := w.nested(node, origin{})
	return word{text.Text(w.slice(node, 0, 0).Span), from, len(w.Commands) > before}
}

func (w walker) quoted(node syntax.Node, dollar bool) model.Text {
	if dollar {
		return w.slice(node, len(`$"`), len(`"`))
	}
	return w.slice(node, len(`"`), len(`"`))
}

// slice returns the text of a node, less some bytes at each end.
func (w walker) slice(node syntax.Node, head, tail int) model.Text {
	end := min(max(int(node.End().Offset())-tail, 0), len(w.text.Value))
	start := min(int(node.Pos().Offset())+head, end)
	part := w.text.Slice(start, end)
	part.Span = w.text.SpanOf(start, end)
	return part
}
