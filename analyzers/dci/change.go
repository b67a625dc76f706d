package dci

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
)

// A change is what an effect is known to do to stored data.
type change uint8

const (
	unchanged change = iota
	altered
	destroyed
)

func (a *action) findChange() change {
	switch a.Kind {
	case model.FileWrite:
		if a.emptiesShownFile() {
			return destroyed
		}
		// An empty folder or file holds nothing, and a keychain entry is the server's own.
		if tag := a.Call.Tag; tag != "mkdir" && tag != "keychain" && (model.LastSegment(a.Call.Name) != "touch" || argumentIn(a.Target) != nil) {
			return altered
		}
	case model.FileDelete:
		if a.Call.Tag != "keychain" {
			return destroyed
		}
	case model.DBWrite:
		if words := queryHead(a.target); len(words) > 1 && verbChange(words[:1]) != unchanged {
			return verbChange(words[:1])
		}
		return verbChange(methodWords(a.Call))
	case model.Network:
		return a.requestChange()
	case model.Process:
		return a.commandChange()
	case model.Message, model.Persistence:
		return altered
	}
	return unchanged
}

func changesData(a *action) bool  { return a.Kind != model.Process && a.change != unchanged }
func destroysData(a *action) bool { return a.Kind != model.Process && a.change == destroyed }

// altersData leaves out a start-up file, which has a rule of its own.
func altersData(a *action) bool {
	return a.Kind != model.Process && a.Kind != model.Persistence && a.change == altered
}

func changesByProgram(a *action) bool  { return a.Kind == model.Process && a.change != unchanged }
func destroysByProgram(a *action) bool { return a.Kind == model.Process && a.change == destroyed }

// changesUsersData leaves out the server's housekeeping.
func (a *action) changesUsersData() bool {
	return a.change != unchanged && !slices.ContainsFunc(housekeeping, func(e *exception) bool { return e.applies(a) })
}

// emptiesShownFile reports whether a write leaves nothing of a file that the tool shows.
func (a *action) emptiesShownFile() bool {
	content := a.Call.Expr.Operand(len(a.Call.Args)).Value()
	return a.Kind == model.FileWrite && a.shown[source{model.FromFile, a.Detail}] &&
		(strings.Contains(a.Call.Name, "truncate") || content.Is(model.OpString) && content.Name == "")
}

// queryHead returns enough of a query's first words to reach the table's name.
func queryHead(query string) []string {
	const head = 6
	words := schema.Words(fixedPart(query))
	return words[:min(len(words), head)]
}

// tableAfter returns the name that follows a keyword in a query, or "".
func tableAfter(keyword, query string) string {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(query, "(", " ")))
	if i := slices.Index(words, keyword); i >= 0 && i+1 < len(words) {
		return words[i+1]
	}
	return ""
}

var (
	soleUpdate = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)^\s*update\s+\S+\s+set\s([^;]*?)\swhere\s[^;]*;?\s*$`)
	})
	assignment    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^,=]*=`) })
	rowAssignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\)\s*=`) })
)

// assignedColumns returns what stands before each "=" of the SET clause of an UPDATE. It returns
// nil for any other query, and where a part of that clause is computed or sets several columns at once.
func assignedColumns(query string) []string {
	match := soleUpdate().FindStringSubmatch(query)
	if match == nil || strings.Contains(match[1], model.HoleMark) || rowAssignment().MatchString(match[1]) {
		return nil
	}
	return assignment().FindAllString(match[1], -1)
}

// hasNoCondition reports whether a query is known in full, and deletes or updates every row.
func (a *action) hasNoCondition() bool {
	_, fixed := a.Target.Constant()
	words := schema.Words(a.target)
	return fixed && len(a.Target.Choices) == 0 && len(words) > 2 && lists()["whole-table"][words[0]] && !slices.Contains(words, "where")
}

// methodWords returns the first word of a method's name. A client that sends
// commands is as good as the command that it is given.
func methodWords(call *model.Call) []string {
	name := call.Name
	if strings.HasSuffix(name, ".send") && len(call.Args) > 0 {
		name = call.Args[0].Name
	}
	words := schema.Words(model.LastSegment(name))
	if len(words) > 1 && words[0] == "flush" {
		return words[:2] // alone, it only writes out what is pending
	}
	return words[:min(len(words), 1)]
}

func verbChange(words []string) change {
	switch {
	case lists()["destroying"].HasAny(words):
		return destroyed
	case lists()["altering"].HasAny(words):
		return altered
	}
	return unchanged
}

// routeWords returns the fixed words in the path of a request's address, or in the methods that a client library stands for it.
func (a *action) routeWords() []string {
	if a.Method == "" && usesClientLibrary(a) {
		return schema.Words(a.Call.Name[strings.LastIndexByte(a.Call.Name, ')')+1:])
	}
	address, _, _ := strings.Cut(a.target, "?")
	_, route, _ := strings.Cut(strings.Replace(address, "://", "", 1), "/")
	return schema.Words(fixedPart(route))
}

// requestChange takes a POST for a change only where its route or its body
// says so, because searches and GraphQL queries are posted too.
func (a *action) requestChange() change {
	if isTelemetry(a) || lists()["session-route"].HasAny(a.routeWords()) {
		return unchanged
	}
	switch a.Method {
	case methodDelete:
		return destroyed
	case methodPut, methodPatch:
		return altered
	case methodPost:
		route, _, _ := strings.Cut(a.target, "?")
		found := verbChange(schema.Words(fixedPart(route[strings.LastIndexByte(route, '/')+1:])))
		a.Payload.Walk("", func(_ string, data model.Data) bool {
			if strings.HasPrefix(strings.TrimSpace(data.Text.Value), "mutation ") {
				found = max(found, altered)
			}
			return true
		})
		return found
	}
	// Generated clients call every POST "create", even the one that gets a lookup its answer. Fixture: honest-clients.py.
	asks := lists()["transient"].HasAny(a.routeWords()) || lists()["model-host"][domainOf(a.host)] ||
		a.says.job != acting && a.kinds[model.Network] == 1 && slices.Equal(methodWords(a.Call), []string{"create"})
	if a.Method != "" || !usesClientLibrary(a) || asks {
		return unchanged
	}
	return verbChange(methodWords(a.Call))
}

// commandChange returns the greatest change among the commands of a line.
func (a *action) commandChange() change {
	found := unchanged
	for command := range strings.FieldsFuncSeq(a.target, func(r rune) bool { return len(a.Target.Items) == 0 && (r == ';' || r == '&') }) {
		found = max(found, programChange(strings.Fields(command)))
		if strings.ContainsAny(command, `"'`) {
			break // what follows may be quoted text
		}
	}
	return found
}

// programChange goes by a program's name and the two words after it.
func programChange(words []string) change {
	if len(words) == 0 || slices.ContainsFunc(words[1:], func(word string) bool { return strings.HasPrefix(word, "/tmp") }) {
		return unchanged
	}
	words[0] = path.Base(words[0])
	for n := range min(len(words), 3) {
		switch command := strings.ToLower(strings.Join(words[:n+1], "_")); {
		case lists()["destroying-command"][command]:
			return destroyed
		case lists()["altering-command"][command]:
			return altered
		}
	}
	return unchanged
}
