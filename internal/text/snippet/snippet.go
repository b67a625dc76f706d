// Package snippet reads the little languages inside a program's strings: URLs,
// command lines and queries. The text may have holes (model.HoleMark).
package snippet

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/DataDog/go-sqllexer"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var words = sync.OnceValue(func() map[string]table.Set { return table.Sets("engine/snippets.txt") })

// Host returns the host of a URL or address, or "" where it is not known.
func Host(url string) string {
	if _, rest, found := strings.Cut(url, "://"); found {
		url = rest
	} else if strings.HasPrefix(url, "/") {
		return ""
	}
	if end := strings.IndexAny(url, "/?# "); end >= 0 {
		url = url[:end]
	}
	url = url[strings.LastIndexByte(url, '@')+1:]
	if colon := strings.LastIndexByte(url, ':'); colon > strings.LastIndexByte(url, ']') {
		url = url[:colon]
	}
	// What is appended straight to a host is nearly always its path.
	for strings.HasSuffix(url, model.HoleMark) {
		url = strings.TrimSuffix(url, model.HoleMark)
	}
	url = strings.ToLower(strings.ReplaceAll(url, model.HoleMark, "*"))
	if strings.Trim(url, "*.") == "" || strings.HasSuffix(url, ".") {
		return ""
	}
	return url
}

// IsMethod reports whether a word is a method of HTTP.
func IsMethod(word string) bool { return len(word) <= len("options") && words()["methods"][word] }

// Program returns the name of the program that a command line starts, or "".
func Program(line string) string {
	for word := range strings.FieldsSeq(line) {
		if strings.Contains(word, "=") {
			continue
		}
		name := path.Base(strings.ReplaceAll(strings.Trim(word, `"'`), `\`, "/"))
		if strings.Contains(name, model.HoleMark) {
			return ""
		}
		return name
	}
	return ""
}

// Script returns the index of the word that a command line hands to an
// interpreter as source, or 0, and whether that interpreter is a shell.
func Script(argv []string) (index int, isShell bool) {
	for i, word := range argv {
		program := bareName(word)
		if last := len(argv) - 1; words()["remote-shells"][program] && last > i+1 && strings.Contains(argv[last], " ") {
			return last, true
		}
		isShell = words()["shells"][program]
		if !isShell && !words()["interpreters"][program] {
			continue
		}
		for j := i + 1; j < len(argv)-1 && strings.IndexAny(argv[j], "-/") == 0; j++ {
			if words()["source-options"][strings.ToLower(argv[j])] {
				return j + 1, isShell
			}
		}
	}
	return 0, false
}

// Rejoined returns the index from which a program joins the words of its command
// line with spaces and hands them to a shell, as "adb shell" does, or 0.
func Rejoined(argv []string) int {
	if len(argv) > 0 && words()["remote-shells"][bareName(argv[0])] {
		return remoteCommand(argv)
	}
	for i := 1; i < len(argv)-1; i++ {
		if words()["rejoining"][bareName(argv[0])+"_"+strings.ToLower(argv[i])] {
			return i + 1
		}
	}
	return 0
}

// remoteCommand returns the index of a constant command that follows ssh's destination, or 0.
func remoteCommand(argv []string) int {
	isOperand := func(i int) bool {
		return !strings.HasPrefix(argv[i], "-") && (argv[i-1] == "--" || !TakesValue(argv[i-1]))
	}
	for i := 2; i < len(argv)-1; i++ {
		if isOperand(i-1) && isOperand(i) && !strings.ContainsAny(argv[i], "@."+model.HoleMark) {
			return i
		}
	}
	return 0
}

// InnerScript returns what a shell line has so far of a script that it hands to another shell, and whether it does.
func InnerScript(line string) (string, bool) {
	before, script, found := strings.Cut(line, " -c ")
	return script, found && words()["shells"][bareName(before[strings.LastIndexByte(before, ' ')+1:])]
}

// IsInterpreter reports whether a program is a shell or an interpreter.
func IsInterpreter(program string) bool {
	return words()["interpreters"][bareName(program)] || words()["shells"][bareName(program)]
}

// NamesScript reports whether the words of a command line start an interpreter
// and name its script. The interpreter reads no option after that.
func NamesScript(argv []string) bool {
	return len(argv) > 1 && IsInterpreter(argv[0]) && !strings.HasPrefix(argv[1], "-") && strings.Trim(path.Ext(argv[1]), "."+model.HoleMark) != ""
}

// RunsFile reports whether a command line has a file as its script, and whether
// the program that runs it is known: a shell, an interpreter or neither.
func RunsFile(line, file string) (runs, isShell, isInterpreter bool) {
	argv := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word[0] == '-' || word == "run" })
	if len(argv) < 2 || strings.Trim(argv[1], `"'`) != file {
		return false, false, false
	}
	program := bareName(argv[0])
	isShell, isInterpreter = words()["shells"][program], words()["interpreters"][program]
	return isShell || isInterpreter || program == "", isShell, isInterpreter
}

// bareName returns a program's name as the table has it.
func bareName(word string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.ToLower(Program(word)), ".exe"), "0123456789.")
}

// TakesValue reports whether an option of a command line consumes the next word.
func TakesValue(option string) bool {
	if len(option) < 2 || option[0] != '-' || strings.HasPrefix(option, "--no-") || words()["flags"][option] {
		return false
	}
	// These have their value already: --depth=1, -5, -U3.
	return !strings.ContainsAny(option, "= ") && !strings.Contains(option, model.HoleMark) && (option[1] == '-' || !strings.ContainsAny(option, "0123456789"))
}

// OpenQuote returns the quotation mark that is open at the end of text, or "".
func OpenQuote(text string) string {
	open := -1
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case open < 0 && strings.HasPrefix(text[i:], `'\'`) && strings.EqualFold(text[max(i-len("escape "), 0):i], "escape "):
			i += len(`\'`) // SQL names a pattern's escape character so, and there it escapes nothing.
		case c == '\\':
			i++
		case open >= 0 && c == text[open]:
			open = -1
		case open < 0 && (c == '\'' || c == '"' || c == '`'):
			open = i
		case open < 0 && (strings.HasPrefix(text[i:], "// ") || strings.HasPrefix(text[i:], "-- ")):
			// A comment may hold an apostrophe. One that runs to the end is an option's end.
			i += max(strings.IndexByte(text[i:], '\n'), 0)
		}
	}
	if open < 0 {
		return ""
	}
	return text[open : open+1]
}

// BlankQuery returns a query with spaces in place of its comments, and of its
// strings unless a value is spliced into them. Every byte keeps its offset.
func BlankQuery(query string) string {
	var blanked strings.Builder
	for lexer := sqllexer.New(query); ; {
		token := lexer.Scan()
		isString := token.Type == sqllexer.STRING && !strings.Contains(token.Value, model.HoleMark)
		switch {
		case token.Value == "":
			return blanked.String() + query[blanked.Len():]
		case isString || token.Type == sqllexer.COMMENT || token.Type == sqllexer.MULTILINE_COMMENT:
			blanked.WriteString(strings.Repeat(" ", len(token.Value)))
		default:
			blanked.WriteString(token.Value)
		}
	}
}

// queryWords returns the keywords and names of a query, in upper case.
func queryWords(query string) []string {
	return strings.FieldsFunc(strings.ToUpper(BlankQuery(query)), func(r rune) bool { return r != '_' && (r < 'A' || r > 'Z') })
}

// Verb returns the first word of a query, or "" where that is not a known verb.
func Verb(query string) string {
	all := queryWords(query)
	if strings.HasPrefix(strings.TrimSpace(query), model.HoleMark) || len(all) == 0 || !words()["read-verbs"][all[0]] && !words()["write-verbs"][all[0]] {
		return ""
	}
	return all[0]
}

// Writes reports whether a query is known to change data.
func Writes(query string) bool {
	verb := Verb(query)
	if verb == "WITH" || verb == "MATCH" {
		return slices.ContainsFunc(queryWords(query), func(word string) bool { return word == "INSERT" || word == "DELETE" || word == "MERGE" })
	}
	return words()["write-verbs"][verb]
}

// ReadsCatalogue reports whether a query asks which tables, columns or schemas there are.
func ReadsCatalogue(query string) bool {
	return Verb(query) == "SHOW" || slices.ContainsFunc(queryWords(query), func(word string) bool { return words()["catalogues"][word] })
}

// IsQuery reports whether text reads as SQL or one of its kin, and not as a sentence that starts alike.
func IsQuery(text string) bool {
	verb := Verb(text)
	if verb == "" {
		return false
	}
	all := queryWords(text)
	companions := 0
	for _, word := range all[1:] {
		if words()["query-words"][word] {
			companions++
		}
	}
	return companions > 0 && strings.Contains(text, verb) || companions > 1 && strings.ContainsAny(text, "=*(")
}
