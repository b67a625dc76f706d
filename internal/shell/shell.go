// Package shell judges command lines without running them: which programs they
// start, and whether they run code that is not there to be read.
package shell

import (
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var known = sync.OnceValue(func() map[string]table.Set { return table.Sets("shell.txt") })

// maxNesting bounds shells that are started by shells.
const maxNesting = 8

// Kind is a way of running code that cannot be reviewed.
type Kind uint8

// The kinds of Danger.
const (
	DownloadAndRun Kind = iota + 1
	DecodeAndRun
	// SocketShell is a shell whose input comes from the network.
	SocketShell
)

// A Danger is one place where unseen code is run.
type Danger struct {
	Kind Kind
	Span model.Span
	// Source is the program or function that the code comes from, and Runner the one that runs it.
	Source, Runner string
}

// A Command is a program and its arguments, without wrappers such as env and sudo.
type Command []model.Text

// An Analysis is what a command line does.
type Analysis struct {
	// Commands has every simple command, those of nested shells included.
	Commands []Command
	// Env has the variables that the line sets for them.
	Env     []model.Setting
	Dangers []Danger
	// Script is the first text that a shell has to interpret: the argument of
	// "sh -c", or a line that is more than one plain command. It is zero otherwise.
	Script model.Text
	// Elevated is the sudo that a command runs under, or zero.
	Elevated model.Text
}

// Line analyzes shell text, such as an install script.
func Line(text model.Text) Analysis {
	j := newJudge()
	j.script(text, 0)
	return j.Analysis
}

// Argv analyzes a program with arguments that no shell has to split.
func Argv(words []model.Text) Analysis {
	j := newJudge()
	j.call(plainWords(words), origin{}, 0)
	return j.Analysis
}

// Code analyzes Python, JavaScript or PowerShell that stands in a document, by its words alone.
func Code(text model.Text) Analysis {
	j := newJudge()
	j.foreign(text)
	return j.Analysis
}

// Program returns the name by which the tables know a program: "npx" for `C:\node\NPX.cmd`.
func Program(word string) string {
	name := strings.ToLower(strings.TrimSpace(word[strings.LastIndexAny(word, `/\`)+1:]))
	for _, suffix := range []string{".exe", ".cmd", ".bat"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if strings.HasPrefix(name, "python3.") {
		return "python3"
	}
	return name
}

// An origin says where unseen code comes from. The zero origin is nowhere.
type origin struct {
	kind    Kind
	program string
	span    model.Span
}

// A word is one word of a command, with the origin of what is substituted into it.
type word struct {
	model.Text
	from origin
	// substitutes is true where the word holds commands.
	substitutes bool
}

func plainWords(texts []model.Text) []word {
	words := make([]word, len(texts))
	for i, text := range texts {
		words[i].Text = text
	}
	return words
}

type judge struct {
	Analysis
	// files and variables hold what was downloaded or decoded, files by their base name.
	files, variables map[string]origin
	// constants holds the variables that were last set to a short, fixed text.
	constants map[string]string
}

func newJudge() *judge {
	return &judge{files: map[string]origin{}, variables: map[string]origin{}, constants: map[string]string{}}
}

// run records that runner executes code from the origin, if there is one.
func (j *judge) run(from origin, runner string) {
	if from.kind != 0 {
		j.Dangers = append(j.Dangers, Danger{from.kind, from.span, from.program, runner})
	}
}

func (j *judge) needsShell(script model.Text) {
	if j.Script.Value == "" {
		j.Script = script
	}
}

// foreign looks for a word that fetches or decodes, and one that runs. Without the
// second, it returns the first, since what the text prints may be run later.
func (j *judge) foreign(text model.Text) origin {
	var from origin
	runner, k, start := "", known(), 0
	for end := 0; end <= len(text.Value); end++ {
		if end < len(text.Value) && isWordByte(text.Value[end]) {
			continue
		}
		name := strings.ToLower(text.Value[start:end])
		last := name[strings.LastIndexByte(name, '.')+1:]
		switch {
		case name == "":
		case k["downloaders"][Program(name)] || k["download-words"][name] || k["download-words"][last]:
			if from.kind != DownloadAndRun {
				from = origin{DownloadAndRun, text.Value[start:end], text.SpanOf(start, end)}
			}
		case from.kind == 0 && (k["decode-words"][last] || k["encodings"][name] && namesDecoding(text.Value[end:])):
			from = origin{DecodeAndRun, text.Value[start:end], text.SpanOf(start, end)}
		case k["run-words"][name] || strings.HasPrefix(last, "runin") && k["run-words"][last] || text.Value[start:end] == "Function" || isPipedTo(text.Value[:start], name):
			runner = text.Value[start:end]
		}
		start = end + 1
	}
	if runner == "" {
		return from
	}
	j.run(from, runner)
	return origin{}
}

// namesDecoding tells Buffer.from(x, "base64") and "base64 -d" from an import, by what follows the word.
func namesDecoding(after string) bool {
	return strings.HasPrefix(after, `"`) || strings.HasPrefix(after, "'") || strings.HasPrefix(after, " -")
}

func isPipedTo(before, name string) bool {
	k := known()
	return (k["shells"][name] || k["powershells"][name]) && strings.HasSuffix(strings.TrimRight(before, " "), "|")
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.'
}
