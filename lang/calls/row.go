package calls

import (
	"strconv"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// A Row is what the tables know about a library name. The fields are the
// attributes that rules/tables/calls/README.md describes.
type Row struct {
	Effect, Method, Host, Program string
	Yields, Value, Returns        string
	Gives, Reads, Tag             string

	Target, Payload, MethodAt, Base, Mode, Argv, ShellIf, SafeIf Positions
	// Prefix is a Base that is put before an absolute URL too.
	Prefix Positions
	// SafeWord is what the value at SafeIf must contain, with "/" between alternatives, or "". After "!" it must contain none.
	SafeWord string
	// Redirects is "", "always", "if" or "unless", the last two with RedirectsAt.
	Redirects   string
	RedirectsAt Positions
	Sinks       []Sink
	// Switches are the flags that make the Target a sink.
	Switches []Switch

	Executable, ShellIfText, Input, Recursive, Holds Positions

	// Role is what the call does in a framework that a policy teaches, and Taught marks any row of a policy.
	Role   string
	Taught bool

	// Unknown holds the attributes that were not understood. A test keeps it empty.
	Unknown []string

	attributes []string
	once       sync.Once
}

// A Sink is a dangerous position.
type Sink struct {
	Class model.Class
	At    Positions
}

// A Switch is a flag by which a reader of data lets it do more.
type Switch struct {
	Class model.Class
	Flag  Positions
	// When is the truth of the flag that does so.
	When bool
}

// Positions all count. Each is a list of places, of which the first present one counts.
type Positions [][]Place

// A Place is one argument of a call, or a field of one.
type Place struct {
	// Index is a positional argument, or -1 where Keyword or Self is set.
	Index   int
	Keyword string
	Self    bool
	// Onwards takes every positional argument from Index on, and All the keywords too.
	Onwards, All bool
	// Earlier looks in the calls that made the receiver.
	Earlier bool
	Fields  []string
}

var sinkClasses = [...]struct {
	key   string
	class model.Class
}{
	{"path", model.ClassPath}, {"url", model.ClassURL}, {"shell", model.ClassShell}, {"sql", model.ClassSQL},
	{"code", model.ClassCode}, {"template", model.ClassTemplate}, {"deserialize", model.ClassDeserialize},
	{"archive", model.ClassArchive}, {"module", model.ClassModule}, {"filter", model.ClassFilter}, {"size", model.ClassSize},
	{"entities", model.ClassEntities}, {"pattern", model.ClassPattern}, {"operators", model.ClassOperator},
}

// parse runs on a row's first use, since a server meets few of the rows.
func (r *Row) parse() {
	words := map[string]*string{
		"effect": &r.Effect, "host": &r.Host, "program": &r.Program, "yields": &r.Yields, "value": &r.Value,
		"returns": &r.Returns, "gives": &r.Gives, "reads": &r.Reads, "tag": &r.Tag, "role": &r.Role,
	}
	places := map[string]*Positions{
		"target": &r.Target, "payload": &r.Payload, "base": &r.Base, "prefix": &r.Prefix, "mode": &r.Mode, "argv": &r.Argv, "shell-if": &r.ShellIf,
		"shell-if-text": &r.ShellIfText, "executable": &r.Executable, "input": &r.Input, "recursive": &r.Recursive, "holds": &r.Holds,
	}
	for _, attribute := range r.attributes {
		key, text, _ := strings.Cut(attribute, "=")
		switch {
		case words[key] != nil:
			*words[key] = text
		case places[key] != nil:
			*places[key] = parsePositions(text)
		case key == "method" && strings.HasPrefix(text, "@"):
			r.MethodAt = parsePositions(text[1:])
		case key == "method":
			r.Method = text
		case key == "safe-if":
			text, r.SafeWord, _ = strings.Cut(text, "~")
			r.SafeIf = parsePositions(text)
		case key == "redirects":
			r.Redirects, text, _ = strings.Cut(text, ":")
			r.RedirectsAt = parsePositions(text)
		default:
			r.parseSink(key, text)
		}
	}
	if r.Target == nil && len(r.Sinks) > 0 {
		r.Target = r.Sinks[0].At
	}
}

func (r *Row) parseSink(key, text string) {
	for _, sink := range sinkClasses {
		switch key {
		case sink.key:
			r.Sinks = append(r.Sinks, Sink{sink.class, parsePositions(text)})
			return
		case sink.key + "-if", sink.key + "-unless":
			r.Switches = append(r.Switches, Switch{sink.class, parsePositions(text), strings.HasSuffix(key, "-if")})
			return
		}
	}
	r.Unknown = append(r.Unknown, key)
}

func parsePositions(text string) Positions {
	if text == "" {
		return nil
	}
	var all Positions
	for position := range strings.SplitSeq(text, ",") {
		var places []Place
		for place := range strings.SplitSeq(position, "|") {
			places = append(places, parsePlace(place))
		}
		all = append(all, places)
	}
	return all
}

func parsePlace(text string) Place {
	place := Place{Index: -1}
	text, place.Earlier = strings.CutPrefix(text, "new.")
	path := strings.Split(text, ".")
	place.Fields = path[1:]
	head, onwards := strings.CutSuffix(path[0], "+")
	index, err := strconv.Atoi(head)
	switch {
	case head == "*":
		place.Index, place.Onwards, place.All = 0, true, true
	case head == "self":
		place.Self = true
	case err == nil:
		place.Index, place.Onwards = index, onwards
	default:
		place.Keyword = head
	}
	return place
}
