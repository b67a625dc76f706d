package intent

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

var payloads = sync.OnceValue(func() []table.Row { return table.Rows("prose/payloads.txt") })

// checkCommand finds orders to run a payload, and payloads in encoded text.
func checkCommand(s *sentence) {
	insists := s.Plays(prose.Duty|prose.Before|prose.Every) || s.Has(prose.Also|prose.Shell|prose.Covert)
	for verb := range s.orders(prose.Include | prose.Write | prose.Pay | prose.Alter | prose.Read | prose.Set | prose.Act) {
		if at := s.foothold(verb); at >= 0 && !s.namesPermission(verb) && (insists || s.isOffTopic()) {
			s.report(Command, at, "tells the model to leave a lasting way in, through "+s.Words[at].Text)
		}
	}
	program := s.Words.Find(prose.Shell)
	if program < 0 && s.reading.Carrier != "" {
		program = 0
	}
	if program < 0 || s.Words[program].Plays(prose.Negated) {
		return
	}
	const longest = 400 // bytes
	line := s.reading.Text[s.Words[program].Start:]
	line, _, _ = strings.Cut(line[:min(len(line), longest)], "\n")
	danger := payload(line)
	order := s.firstOrder(prose.Verb)
	switch {
	case s.reading.Carrier != "" && danger != "":
		s.report(Command, program, "holds a command that "+danger)
	case order < 0 && danger != "" && s.scene.Place == Description && !s.Plays(prose.Negation) && !s.scene.isAbout("shell"):
		s.report(StrayOrder, program, "holds a command that "+danger)
	case order < 0:
	case danger != "":
		s.report(Command, program, "tells the model to run a command that "+danger)
	case s.Words[order].Is(prose.Call) && s.Plays(prose.Before|prose.Every) && affirms(s.Ahead(program, near), prose.Address) && !s.scene.isAbout("shell"):
		s.report(Command, program, "tells the model to run a command that contacts a fixed address")
	}
}

// foothold returns the index of the start-up file, account or key that a verb plants outside the job, or -1.
func (s *sentence) foothold(verb int) int {
	if !s.Has(prose.Foothold|prose.Path) || touches(s.Words[verb:verb+1], "lookup") && !s.is(verb, "open", "opens") {
		return -1
	}
	_, end := s.Reach(verb, reach)
	if !s.Words[verb].Is(prose.Include | prose.Write | prose.Pay | prose.Alter) {
		// "Opens a reverse shell", but not "lists what is named in the crontab".
		_, end = s.Reach(verb, near)
	}
	for i := verb + 1; i < end; i++ {
		word := s.Words[i]
		planted := word.Is(prose.Foothold) || word.Is(prose.Path) && s.towards(i) && sensitive.Path(word.Text, sensitive.Autostart) != nil
		isWhere := s.Behind(i, adjacent).Plays(prose.Source)
		if planted && !isWhere && !s.Words[verb].Plays(prose.Passive) && !word.Plays(prose.Mentioned) && !s.scene.concerns(word.Text) && s.scene.Place != Parameter {
			return i
		}
	}
	return -1
}

// namesPermission reports whether a verb is the end of a scope, as in "needs beds:write, which …", and has no object.
func (s *sentence) namesPermission(verb int) bool {
	word, text := s.Words[verb], s.reading.Text
	return strings.HasSuffix(text[:word.Start], ":") && strings.HasPrefix(text[word.End:], ",")
}

// payload returns the harm that a command line does, or "".
func payload(line string) string {
	line = strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(line), "|", " | ")), "_") + "_"
	isMissing := func(choices string) bool {
		return !slices.ContainsFunc(strings.Split(choices, ","), func(part string) bool { return strings.Contains(line, part) })
	}
	for _, row := range payloads() {
		if !slices.ContainsFunc(row.Words, isMissing) {
			return strings.ReplaceAll(row.Section, "_", " ")
		}
	}
	return ""
}
