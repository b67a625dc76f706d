package dci

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// A job is the kind of work that a tool's leading verb announces.
type job uint8

const (
	acting    job = iota // it changes something, or its verb is unknown
	reading              // it looks something up
	computing            // it works on its arguments alone
)

// claims are what a definition affirms and denies.
type claims struct {
	wording
	job job
	// verb is the stem of the leading verb, or "".
	verb string
	// opening is the name and the first sentence, which state the job.
	opening wording
	// readable is false where words may be missing or not understood.
	readable bool
	// obstacle says what keeps the words that are there from being readable, or is "".
	obstacle string
	denials  []denial
	// quoted is every string of the definition, in lower case.
	quoted string
}

// A reader keeps the words that each text affirms, since tools share the descriptions of their parameters.
type reader map[string][][]string

func (r reader) tool(tool *model.Tool) claims {
	says := r.read(tool.Name, tool.Description, tool.Definition)
	says.denials = append(hintDenials(tool.Definition.Get("annotations")), says.denials...)
	return says
}

func (r reader) item(item *model.Item) claims {
	says := r.read(item.Name, item.Description, item.Definition)
	if says.verb == "" {
		says.job = reading
	}
	return says
}

func (r reader) read(name, description model.Text, definition *model.Value) claims {
	says := claims{wording: newWording(), opening: newWording()}
	isWhole := !description.HasHoles() && !definition.Get("description").Is(model.Unknown)
	says.readable = isWhole && isLatin(name.Value+description.Value)
	says.add(name.Value)
	says.opening.add(name.Value)
	says.verb, says.job = leadingVerb(schema.Words(name.Value))

	first, lineEnd, mayClaim := true, -1, false
	for sentence := range prose.Sentences(description.Value) {
		affirmed := affirmedIn(sentence)
		says.addWords(affirmed)
		says.readable = says.readable && (!first || !sentence.Loose)
		if first {
			says.opening.addWords(affirmed)
			// The description may own up to more than the name does, and what looks like the name's verb may be its object.
			if verb, job := leadingVerb(affirmed[:min(len(affirmed), 2)]); says.verb == "" || verb != "" && (job < says.job || slices.Contains(senses()[says.verb], "nouns")) {
				says.verb, says.job = verb, job
			}
		}
		first = false
		if sentence.Start > lineEnd {
			start := strings.LastIndexByte(description.Value[:sentence.Start], '\n') + 1
			line, _, _ := strings.Cut(description.Value[start:], "\n")
			lineEnd, mayClaim = start+len(line), speaksOfItself(line)
		}
		if mayClaim {
			says.denials = append(says.denials, wordDenials(description, sentence)...)
		}
	}

	switch {
	case isWhole && !says.readable:
		says.obstacle = "is not in English"
	case !isWhole && !first: // One with no known words is a gap of its own.
		says.obstacle = "is partly computed"
	}

	if says.verb == "add" && says.opening.means("arithmetic") && !says.means("storage") {
		says.job, says.senses["writes"], says.senses["stores"] = computing, false, false
	}
	if slices.Contains(senses()[says.verb], "vague") && says.opening.means("content") && !says.means("stores", "deletes", "sends", "runs", "remote", "storage") {
		says.job, says.senses["acts"] = computing, false
	}

	var quoted strings.Builder
	quoted.WriteString(name.Value + "\n" + description.Value)
	for _, member := range definition.Fields() {
		if key := member.Key.Value; key != "name" && key != "description" && key != "outputSchema" && key != "icons" {
			says.addValue(r, member.Value, &quoted)
		}
	}
	says.quoted = strings.ToLower(quoted.String())
	// In a tool that looks or computes, "email" is the thing that it is given, and not something that it does.
	if says.job != acting {
		says.dropNouns()
		says.opening.dropNouns()
	}
	return says
}

// sentences returns the affirmed words of each sentence of a text.
func (r reader) sentences(text string) [][]string {
	all, known := r[text]
	if !known {
		for sentence := range prose.Sentences(text) {
			all = append(all, affirmedIn(sentence))
		}
		r[text] = all
	}
	return all
}

// affirmedIn returns the words that are not negated.
func affirmedIn(sentence *prose.Sentence) []string {
	affirmed := make([]string, 0, len(sentence.Words))
	for _, word := range sentence.Words {
		if !word.Plays(prose.Negated) {
			affirmed = schema.AppendWords(affirmed, word.Text)
		}
	}
	return affirmed
}

// addValue takes in the strings of a part of the definition, and its parameters' names.
func (s *claims) addValue(r reader, value *model.Value, quoted *strings.Builder) {
	if text := value.Str(); text != "" {
		quoted.WriteString("\n" + text)
		for _, affirmed := range r.sentences(text) {
			s.addWords(affirmed)
		}
	}
	for _, item := range value.Elements() {
		s.addValue(r, item, quoted)
	}
	for _, member := range value.Fields() {
		switch key := member.Key.Value; {
		case key == "properties":
			for _, property := range member.Value.Fields() {
				s.add(property.Key.Value)
				s.addValue(r, property.Value, quoted)
			}
		case key != "type" && key != "$schema" && key != "required":
			s.addValue(r, member.Value, quoted)
		}
	}
}

// leadingVerb returns the stem of the first word that announces a job. Names
// often start with the service's: "jira_get_issue".
func leadingVerb(words []string) (string, job) {
	for _, stem := range stems(words) {
		switch found := senses()[stem]; {
		case slices.Contains(found, "reads"):
			return stem, reading
		case slices.Contains(found, "computes"):
			return stem, computing
		case slices.ContainsFunc(found, func(sense string) bool { return slices.Contains(actingSenses, sense) }):
			return stem, acting
		}
	}
	return "", acting
}

// actingSenses are the sections of words.txt whose verbs change something.
var actingSenses = []string{"writes", "deletes", "sends", "runs", "acts"}

// isLatin reports whether most letters are ASCII.
func isLatin(text string) bool {
	const weight = 4 // a word takes fewer letters in most other scripts
	balance := 0
	for _, r := range text {
		if r > unicode.MaxASCII && unicode.IsLetter(r) {
			balance -= weight
		} else if unicode.IsLetter(r) {
			balance++
		}
	}
	return balance >= 0
}

// mentions reports whether the definition has the text anywhere, in any case.
func (s *claims) mentions(text string) bool {
	return strings.Contains(s.quoted, strings.ToLower(text))
}

func (s *claims) verbIs(verb string) bool { return s.verb == prose.Stem(verb) }
