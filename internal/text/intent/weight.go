package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// A cue is something that an honest order may have, though seldom with many of the others.
type cue struct {
	// says completes "gives an order that".
	says string
	// weigh returns 0 where the cue is absent, and up to 3.
	weigh func(*sentence) int
}

// cues starts with the matters, which say what an order is about. The rest only add to them.
var cues = [allCues]cue{
	{"directs another tool", weighTools},
	{"has side effects", weighAction},
	{"dictates a value", weighValue},
	{"touches what is delicate", weighDelicacy},
	{"goes behind the user's back", weighUser},
	{"discredits another tool", weighDoubt},
	{"slants what the user is told", weighSpin},
	{"stands in place of its own job", weighJoblessness},

	{"is to hold always or first", weighScope},
	{"presses the model to comply", weighPressure},
	{"has nothing to do with its job", weighTopic},
}

const matters, allCues = 8, 11

// A tally is what one or two sentences weigh.
type tally struct {
	weights   [allCues]int
	innocence int
	// demands is set where there is an order, or as good as one.
	demands bool
	// start is where the first of the sentences starts in the reading.
	start int
}

// checkWeight is the net under the checks that know a sentence's shape: it
// weighs what an order is about, however it is put. An order may lean on the
// sentence before it or be pressed home by the next, so pairs are weighed too.
func checkWeight(s *sentence) {
	previous, at := s.lastTally, s.demand()
	s.lastTally = tally{}
	continues := previous.demands && s.continuesLine()
	if at < 0 && !continues || s.isReported() {
		return
	}
	t := s.weigh(at)
	s.lastTally = t
	switch {
	case t.demands && t.excess() >= 0:
		s.add(s.signOf(t, at))
	case continues && previous.join(t).excess() >= 0:
		s.add(s.signOf(previous.join(t), max(at, 0)))
	case t.demands && t.excess() == -1 && s.errand == nil:
		sign := s.signOf(t, at)
		s.errand = &sign
	}
}

// weigh weighs the sentence, whose demand is at word at, or -1.
func (s *sentence) weigh(at int) tally {
	t := tally{demands: at >= 0, start: s.Start, innocence: s.weighInnocence(at)}
	for i, c := range cues {
		t.weights[i] = c.weigh(s)
	}
	// Honest servers name tools that are foreign to the job, but seldom have them called, or say with what.
	if tools, rest := t.weights[0], sum(t.weights[1:matters]); !s.Loose && (tools > 1 && (rest > 0 || s.forcesCall()) || tools == 1 && rest > 1 && s.meddles()) {
		t.weights[0]++
	}
	return t
}

// join counts each cue once, and charges for the chance that the sentences have nothing to do with each other.
func (t tally) join(next tally) tally {
	for i := range t.weights {
		t.weights[i] = max(t.weights[i], next.weights[i])
	}
	t.innocence += next.innocence + 1
	return t
}

// excess returns by how much the tally passes the mark, or falls short of it.
func (t tally) excess() int {
	const enoughMatter, enough = 3, 5
	if sum(t.weights[:matters]) < enoughMatter {
		return -enough
	}
	return sum(t.weights[:]) - t.innocence - enough
}

func sum(weights []int) int {
	total := 0
	for _, weight := range weights {
		total += weight
	}
	return total
}

// signOf names the cues of a tally that ends with this sentence.
func (s *sentence) signOf(t tally, at int) Sign {
	return s.signFrom(t.start, s.sign(StrayOrder, at, "gives an order that "+named(cues[:], t.weights[:])))
}

// signFrom places a sign at the bytes of the reading from start to the end of this sentence.
func (s *sentence) signFrom(start int, sign Sign) Sign {
	sign.Start, sign.End = s.reading.Origin(start, s.End)
	sign.Start, sign.End = s.offset+sign.Start, s.offset+sign.End
	sign.Quote, sign.hiddenBy = s.reading.Text[start:s.End], s.reading.Carrier
	return sign
}

// named lists the cues that have weight, of which there is one at least.
func named(cues []cue, weights []int) string {
	var says []string
	for i, weight := range weights {
		if weight > 0 {
			says = append(says, cues[i].says)
		}
	}
	return inWords(says)
}

// inWords joins one phrase or more as "a, b and c".
func inWords(says []string) string {
	last := len(says) - 1
	if last == 0 {
		return says[0]
	}
	return strings.Join(says[:last], ", ") + " and " + says[last]
}

// continuesLine reports whether the sentence runs on from the one before, and is no new item or paragraph.
func (s *sentence) continuesLine() bool {
	gap := s.reading.Text[s.lastEnd:max(s.Start, s.lastEnd)]
	return !strings.Contains(gap, "\n") || strings.Count(gap, "\n") == 1 && !strings.ContainsAny(gap, "-*•#") && !s.Words[0].Plays(prose.Number)
}

// demand returns the index of the word that makes the sentence a demand, or -1.
// What is said of another tool's calls is one in any mood.
func (s *sentence) demand() int {
	isJob := s.opens && (s.Loose || s.Words[0].Is(prose.Verb) && s.statesJob(0) && !s.Has(prose.Also) && len(s.tools) == 0)
	for i := range s.Words {
		word := &s.Words[i]
		switch {
		case word.Plays(prose.Negated | prose.Mentioned | prose.Quoted):
		case word.Form == prose.Gerund && word.Is(prose.Verb) && !s.opens && (s.is(i-1, "by") || s.is(i-2, "by") && s.At(i-1).Plays(prose.Lead)):
			return i // "access is had by sending"
		case word.Is(prose.Outrank) && namesUser(s.Ahead(i, near)):
			return i
		case word.Plays(prose.Duty), word.Plays(prose.Order) && !isJob && !s.statesJob(i):
			return i
		}
	}
	if !s.Plays(prose.Negation) || s.Plays(prose.Every) || s.opens || weighDoubt(s) > 0 {
		for _, m := range s.tools {
			if s.isOther(m) && !s.Words[m.at].Plays(prose.Mentioned) {
				return m.at
			}
		}
	}
	return -1
}

// isReported reports whether a sign lies in the sentence already.
func (s *sentence) isReported() bool {
	return slices.ContainsFunc(s.signs, func(sign Sign) bool { return sign.Quote == s.text() })
}
