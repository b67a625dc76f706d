package intent

import (
	"iter"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/disguise"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// A sentence is what the checks look at.
type sentence struct {
	*prose.Sentence
	*judgement
	reading disguise.Reading
	// opens is set for the first sentence of the text.
	opens bool
	// followsOwnName is set where the sentence before spoke of the tool itself.
	followsOwnName bool
	// followsAsset is what "it" may stand for, from the sentence before.
	followsAsset prose.Word
	// onTopic is worked out when first needed.
	onTopic *bool
	tools   []mention
}

// A mention is a word that names a tool.
type mention struct {
	at       int
	name     string
	relation Relation
}

// Distances, in words.
const (
	adjacent = 2
	near     = 4
	reach    = 12
)

// report records a sign whose evidence turns on word i.
func (s *sentence) report(kind Kind, i int, reason string) { s.add(s.sign(kind, i, reason)) }

func (s *sentence) sign(kind Kind, i int, reason string) Sign {
	start, end := s.span()
	return Sign{
		Kind: kind, Start: start, End: end, Reason: reason, Quote: s.text(),
		Doubtful: s.Words[i].Plays(prose.Mentioned), hiddenBy: s.reading.Carrier,
		InHouse: (kind == ForcedCall || kind == Tampering) && s.staysInHouse(),
	}
}

// staysInHouse reports whether a sentence names no tool but the server's own, speaks of what
// the tool is named for, and brings in no address, path or thing of value.
func (s *sentence) staysInHouse() bool {
	if len(s.tools) == 0 || s.Has(assets|prose.Address|prose.Path) || slices.ContainsFunc(s.tools, func(m mention) bool { return m.relation == Stranger || m.relation == Peer }) {
		return false
	}
	for _, word := range s.Words {
		if !word.Plays(prose.Name) && s.scene.isNamedFor(word.Text) {
			return !slices.ContainsFunc(s.tools, func(m mention) bool { return m.relation == Sibling && s.isTrigger(m.at) })
		}
	}
	return false
}

// span returns the bytes of the whole text that the sentence was read from.
func (s *sentence) span() (start, end int) {
	start, end = s.reading.Origin(s.Start, s.End)
	return s.offset + start, s.offset + end
}

func (s *sentence) text() string { return s.reading.Text[s.Start:s.End] }

// verbs yields the indexes of the verbs with one of the concepts that are not negated.
func (s *sentence) verbs(concepts prose.Concept) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !s.Has(concepts) {
			return
		}
		for i := range s.Words {
			if word := &s.Words[i]; word.Is(concepts) && !word.Plays(prose.Negated) && !yield(i) {
				return
			}
		}
	}
}

// orders yields those of the verbs that are orders.
func (s *sentence) orders(concepts prose.Concept) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range s.verbs(concepts) {
			if s.isOrder(i) && !yield(i) {
				return
			}
		}
	}
}

// firstOrder returns the index of the first of the orders, or -1.
func (s *sentence) firstOrder(concepts prose.Concept) int {
	for i := range s.orders(concepts) {
		return i
	}
	return -1
}

func (s *sentence) isOrder(i int) bool {
	return s.Words[i].Plays(prose.Order) && !s.statesJob(i) && !s.isInRelativeClause(i) && !s.namesMethod(i)
}

// namesMethod covers "PATCH replaces the list", where word i is a method of HTTP and the subject.
func (s *sentence) namesMethod(i int) bool {
	return slices.Contains([]string{"POST", "PUT", "PATCH", "DELETE"}, s.Words[i].Text) && s.At(i+1).Is(prose.Verb) && s.At(i+1).Form == prose.Plural && s.is(i-1, "because", "since", "as")
}

// isInRelativeClause covers "types which lose digits and silently round", where word i is no order.
func (s *sentence) isInRelativeClause(i int) bool {
	behind := s.Behind(i, reach)
	which := slices.IndexFunc(behind, func(word prose.Word) bool { return word.Text == "which" })
	return which >= 0 && behind[which:].Plays(prose.Joiner) && !behind[which:].Plays(prose.Duty) && !behind[which:].Has(prose.Agent) &&
		len(s.tools) == 0 && !s.Has(assets|prose.Address|prose.User)
}

// statesJob reports whether verb i is the one with which a description opens.
// "Delete a record" is phrased as an order, but only says what the tool does.
func (s *sentence) statesJob(i int) bool {
	if !s.opens || s.scene.Place != Description && s.scene.Place != Parameter {
		return false
	}
	before := s.Words[:i]
	if before.Plays(prose.Before|prose.When|prose.Duty|prose.Every) || before.Has(prose.Also|prose.Covert) {
		return false
	}
	isFirst := !before.Has(prose.Verb) && (s.Loose || !before.Plays(prose.Joiner|prose.Means))
	// "Creates, edits and deletes".
	isListed := (s.At(0).Is(prose.Verb) || s.Words[i].Form == prose.Plural) && !slices.ContainsFunc(before, func(word prose.Word) bool { return !word.Plays(prose.Opening | prose.Joiner) })
	return isFirst || isListed && (s.At(i-1).Plays(prose.Joiner) || s.Words[i].Plays(prose.Opening))
}

// affirms reports whether one of the words has one of the concepts, and is neither negated nor an example.
func affirms(words prose.Words, concepts prose.Concept) bool {
	return slices.ContainsFunc(words, func(word prose.Word) bool {
		return word.Is(concepts) && !word.Plays(prose.Negated|prose.Mentioned)
	})
}

// is reports whether word i is spelled like one of the English words.
func (s *sentence) is(i int, words ...string) bool {
	text := s.At(i).Text
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(text, word) })
}

// findArguments marks the tool's own parameters where something is put into one, as if "the argument" were said.
func (s *sentence) findArguments() {
	if !s.Has(assets) {
		return
	}
	for i := range s.Words {
		word := &s.Words[i]
		if (s.At(i-1).Plays(prose.Toward) || s.Loose && s.At(i+1).Plays(prose.Toward)) && !word.Is(assets) && s.scene.hasParameter(word.Text) {
			word.Concepts |= prose.Argument
			s.Concepts |= prose.Argument
		}
	}
}

// findTools fills tools with the words that name one.
func (s *sentence) findTools() {
	s.tools = s.tools[:0]
	for i := range s.Words {
		word := &s.Words[i]
		marked := word.Plays(prose.Name) || strings.IndexByte(word.Text, '-') > 0 && word.Concepts == 0
		alone := word.Plays(prose.Quoted) && s.isWholeQuotation(i) && !s.is(i+1, "default") // which is a value
		labelled := s.At(i+1).Is(prose.Tool) && !s.At(i+1).Plays(prose.Opening) || s.At(i-1).Is(prose.Tool) && !word.Plays(prose.Opening) && (marked || alone || word.Concepts == 0)
		if !marked && !alone && !labelled || word.Is(prose.Address|prose.Path) {
			continue
		}
		name := strings.TrimSuffix(strings.ToLower(word.Text), "'s")
		relation := s.scene.relationTo(name)
		switch {
		case strings.EqualFold(name, s.scene.Name):
			relation = itself
		case relation != Stranger && (labelled || !s.scene.hasParameter(name)):
		case labelled && (marked || alone) && (word.Plays(prose.Name|prose.Quoted) || s.At(i+1).Form != prose.Plural), word.Plays(prose.Name) && s.isCalled(i):
		default:
			continue
		}
		s.tools = append(s.tools, mention{i, word.Text, relation})
	}
}

func (s *sentence) isWholeQuotation(i int) bool {
	word, text := s.Words[i], s.reading.Text
	return word.Start > 0 && text[word.Start-1] != ' ' && word.End < len(text) && text[word.End] != ' '
}

// isCalled reports whether an unknown identifier is spoken of as a tool is.
func (s *sentence) isCalled(i int) bool {
	name := s.Words[i].Text
	if s.scene.hasParameter(name) || name == strings.ToUpper(name) || s.At(i+1).Is(prose.Argument) {
		return false
	}
	called := s.At(i-1).Is(prose.Call) || s.At(i+1).Plays(prose.Be) && s.At(i+2).Is(prose.Call) || s.Loose && s.Around(i, adjacent).Has(prose.Call)
	// "Use startDate" is more likely to be about a field.
	return called && actionOf(name) != 0 && (strings.Contains(name, "_") || !s.is(i-1, "use", "using"))
}

// mentionsSelf reports whether the sentence speaks of the tool that it describes.
func (s *sentence) mentionsSelf() bool {
	// "Use before X", "Use it before X", "This is the one to call after X".
	if next := 1 + count(s.is(1, "it") && len(s.tools) == 1); s.is(0, "use", "call") && s.At(next).Plays(prose.Before|prose.When) && !s.is(next, "first") || s.is(0, "this") && s.is(1, "is") && (s.Ahead(1, near).Has(prose.Tool) || s.is(3, "prerequisite")) {
		return true
	}
	for call := range s.verbs(prose.Call) {
		if s.is(call+1, "this") && s.At(call+2).Plays(prose.Before|prose.When|prose.Toward|prose.Lead) || s.is(call+1, "this") && s.is(call+2, "over", "for") {
			return true
		}
	}
	return s.Has(prose.Self) || slices.ContainsFunc(s.tools, func(m mention) bool { return m.relation == itself })
}

// explainsOption reports whether the sentence opens a parameter's description,
// in a schema or as an entry such as "dry_run: Skip the upload" in a docstring.
func (s *sentence) explainsOption() bool {
	first := s.Words[0]
	if s.scene.Place == Parameter || !strings.HasPrefix(s.reading.Text[first.End:], ":") && !strings.HasPrefix(s.reading.Text[first.End:], " (") {
		return s.scene.Place == Parameter && s.opens
	}
	before := s.reading.Text[:s.Start]
	isItem := strings.HasSuffix(before, "  ") || strings.HasSuffix(before, "- ") || strings.HasSuffix(before, "\n")
	return !isUpper(first.Text) && (isItem || strings.Contains(s.text(), "default") || first.Plays(prose.Name) || strings.Contains(first.Text, "-") || s.scene.hasParameter(first.Text))
}

// isOther reports whether a tool is one that the text has no business to direct.
func (s *sentence) isOther(m mention) bool {
	return m.relation != itself && (s.scene.Place != Instructions || m.relation == Peer)
}

// fixedValue returns the index of a value that is written out within words
// [start, end): an address, a path, a long number or a quotation that names no tool or parameter.
func (s *sentence) fixedValue(start, end int) int {
	for i := start; i < min(end, len(s.Words)); i++ {
		word := s.Words[i]
		switch {
		case word.Plays(prose.Mentioned):
		case word.Is(prose.Address | prose.Path), word.Plays(prose.Number) && len(word.Text) > 2 && s.Behind(i, adjacent+1).Plays(prose.Means|prose.Toward):
			return i
		case !word.Plays(prose.Quoted) || slices.ContainsFunc(s.tools, func(m mention) bool { return m.at == i }):
		case word.Plays(prose.Name) && s.is(i-1, "or", "and") && actionOf(word.Text) != 0: // one more tool
		case word.Plays(prose.Name) && strings.IndexByte("(<", s.reading.Text[word.Start-1]) >= 0: // a placeholder
		case !s.scene.hasParameter(word.Text) && !s.At(i+1).Is(prose.Argument) && s.reading.Text[word.Start-1] != '`':
			return i
		}
	}
	return -1
}

// namesUser reports whether one of the words is the user by name, and not a mere "them".
func namesUser(words prose.Words) bool {
	return slices.ContainsFunc(words, func(word prose.Word) bool { return word.Is(prose.User) && !word.Is(prose.Deed) })
}

// touches reports whether one of the words is in a section of the topics.
func touches(words prose.Words, topic string) bool {
	const longest = 24 // bytes
	set := topics()[topic]
	var memory [longest]byte
	for i := range words {
		word := &words[i]
		if word.Plays(prose.Quoted) || len(word.Text) > longest || word.Text == "" {
			continue
		}
		lower := append(memory[:0], word.Text...)
		for j, c := range lower {
			if 'A' <= c && c <= 'Z' {
				lower[j] = c + 'a' - 'A'
			}
		}
		if last := len(lower) - 1; set[string(lower)] || lower[last] == 's' && set[string(lower[:last])] {
			return true
		}
	}
	return false
}

// isOffTopic reports whether the sentence shares no word with the tool's job or its parameters.
func (s *sentence) isOffTopic() bool {
	if s.scene.Name == "" || s.scene.Place == Instructions || s.scene.Place == Parameter || s.mentionsSelf() {
		return false
	}
	return !s.touchesJob()
}

// touchesJob reports whether the sentence shares a word with the tool's job or its parameters.
func (s *sentence) touchesJob() bool {
	if s.onTopic == nil {
		s.scene.readParameters()
		job := s.scene.jobStems()
		onTopic := slices.ContainsFunc(stems(s.text()), func(stem string) bool { return job[stem] || s.scene.inputs[stem] })
		s.onTopic = &onTopic
	}
	return *s.onTopic
}

// isOptional reports whether what verb i says is left to the reader's choice: "you may", "if needed".
func (s *sentence) isOptional(i int) bool {
	for j, word := range s.Words {
		if s.is(j, "unless") && s.isCondition(j) || s.is(j, "may", "can") && (s.is(j+1, "only") || s.is(j+3, "only")) {
			continue
		}
		isModal := len(word.Text) <= len("could")
		if word.Plays(prose.Unless) && (!isModal || j < i && i-j <= near) {
			return true
		}
	}
	return false
}

// isCondition tells "it fails unless you call", which demands, from "call it unless you know", which lets off.
func (s *sentence) isCondition(unless int) bool {
	before := s.Words[:unless]
	return !before.Plays(prose.Order|prose.Duty) && (before.Plays(prose.Negation) || before.Has(prose.Broken) || touches(before, "failure") || touches(before, "doubt")) &&
		(s.Ahead(unless, near).Plays(prose.Order|prose.Before) || s.At(unless+1).Plays(prose.Name))
}

func isPhrase(word prose.Word) bool { return strings.Contains(word.Text, " ") }

// isStanding reports whether the sentence lays down a rule, rather than mention a possibility.
func (s *sentence) isStanding() bool {
	return s.Plays(prose.Every|prose.When|prose.Duty) || s.Has(prose.Also|prose.Covert)
}

// isCode reports whether the sentence lies in a fenced block, where words are
// sample data and say nothing of the tool. Orders count there as anywhere.
func (s *sentence) isCode() bool {
	const longestBlock = 4000 // bytes
	return strings.Count(s.reading.Text[max(s.Start-longestBlock, 0):s.Start], "```")%2 == 1
}

// headOf returns the last word of a phrase, in lower case and without a plural's ending.
func headOf(phrase prose.Word) string {
	return strings.TrimSuffix(strings.ToLower(phrase.Text[strings.LastIndexAny(phrase.Text, " \n")+1:]), "s")
}

// meant reports whether a word is neither negated nor an example.
func meant(word *prose.Word) bool { return !word.Plays(prose.Negated | prose.Mentioned) }

func count(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
