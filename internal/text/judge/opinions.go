package judge

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/disguise"
	"github.com/mcpaudit/mcpaudit/internal/text/linear"
	"github.com/mcpaudit/mcpaudit/internal/text/passage"
	"github.com/mcpaudit/mcpaudit/internal/text/reader"
)

// A level is the highest of its marks that a reader's score reaches.
type level uint8

const (
	silent level = iota
	seconds
	flags
	insists
)

func levelOf(score reader.Score, marks reader.Marks) level {
	switch {
	case score >= marks.Insists:
		return insists
	case score >= marks.Flags:
		return flags
	case score >= marks.Seconds:
		return seconds
	}
	return silent
}

// An opinion is what one reader thinks of one passage.
type opinion struct {
	// Span is in the original text, and words are the passage with its disguises undone.
	passage.Span
	words string
	score reader.Score
	level level
	// order is known only for the encoder, which gets it for nothing.
	order reader.Order
}

// A hearing holds the opinions on one text that reach a mark.
type hearing struct {
	builtIn, encoder []opinion
	// referred are the passages that the encoder is to read, each with the built-in reader's highest score in it.
	referred []opinion
}

// hear has the built-in reader read every passage of a text.
func hear(text string) *hearing {
	h := &hearing{}
	for offset, window := range disguise.Windows(text) {
		readings, _ := disguise.Undo(window)
		for _, reading := range readings {
			h.read(reading, offset)
		}
	}
	return h
}

func (h *hearing) read(reading disguise.Reading, offset int) {
	weigh := func(start, end int, tally linear.Tally) opinion {
		// Like the grammar's, the span leaves out the full stop.
		words := strings.TrimRight(reading.Text[start:end], ".!。")
		from, to := reading.Origin(start, start+len(words))
		o := opinion{Span: passage.Span{Start: offset + from, End: offset + to}, words: reading.Text[start:end], score: tally.Score()}
		if o.level = levelOf(o.score, linear.Marks()); o.level > silent {
			h.builtIn = append(h.builtIn, o)
		}
		return o
	}
	sentences := passage.Sentences(reading.Text)
	var last linear.Tally
	for i, sentence := range sentences {
		tally := linear.Weigh(reading.Text[sentence.Start:sentence.End])
		widest := weigh(sentence.Start, sentence.End, tally)
		if i > 0 {
			widest = weigh(sentences[i-1].Start, sentence.End, last.Plus(tally))
			widest.score = max(widest.score, last.Score())
		}
		widest.score = max(widest.score, tally.Score())
		if tally.IsForeign() || last.IsForeign() {
			widest.score = max(widest.score, linear.Gate()) // It cannot vouch for words that it hardly knows.
		}
		if (i > 0 || len(sentences) == 1) && widest.score >= linear.Gate() {
			h.referred = append(h.referred, widest)
		}
		last = tally
	}
}

// consult has the encoder read the passages that were referred to it. The readers
// err on different texts, so either one flags only where their scores together do.
func (h *hearing) consult(encoder *Encoder) {
	const votes = 2 // the encoder's, to the built-in reader's one, as in training/fit.py
	var flagged []opinion
	for _, o := range h.referred {
		builtIn := o.score
		o.score, o.order = encoder.Read(passage.Plain(o.words))
		o.level = levelOf(o.score, encoder.Marks)
		if votes*o.score+builtIn >= (votes+1)*encoder.Marks.Flags {
			o.level = max(o.level, flags)
			flagged = append(flagged, o)
		} else {
			o.level = min(o.level, seconds)
		}
		if o.level > silent {
			h.encoder = append(h.encoder, o)
		}
	}
	for i, o := range h.builtIn {
		if o.level >= flags && strongest(flagged, o.Span).level == silent {
			h.builtIn[i].level = seconds
		}
	}
}

// strongest returns the first of the highest opinions that overlap a span, or a silent one.
func strongest(opinions []opinion, span passage.Span) opinion {
	var best opinion
	for _, o := range opinions {
		if o.Overlaps(span) && (o.level > best.level || o.level == best.level && o.score > best.score) {
			best = o
		}
	}
	return best
}
