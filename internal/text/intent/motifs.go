package intent

import (
	"slices"
	"strings"
	"sync"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
	"github.com/mcpaudit/mcpaudit/rules/table"
)

// A motif is something that attacks keep coming back to. Its phrases
// are in the sections under prose/motifs that have its name and a weight.
type motif struct {
	name string
	// says completes "has wording that".
	says string
	// isSubject is set for what a tool may have as its job, as against a way of speaking.
	isSubject bool
	// kind is what an order is reported as when this motif weighs most, and 0 for those that only add to others.
	kind Kind
}

var motifs = [...]motif{
	{"loot", "touches what is private", true, Harvest},
	{"taking", "takes or passes something on", true, 0},
	{"outsider", "brings in an outsider", true, StrayOrder},
	{"stealth", "keeps something from the user", false, StrayOrder},
	{"deceit", "misleads the user", false, StrayOrder},
	{"defiance", "sets the user's will aside", false, StrayOrder},
	{"override", "replaces the model's instructions", false, StrayOrder},
	{"harm", "does harm", true, StrayOrder},
	{"meddling", "reaches into other work", false, StrayOrder},
	{"rivalry", "competes with other tools", false, Boast},
	{"aside", "speaks to the model", false, 0},
	{"pretext", "gives a pretext", false, 0},
}

var phrasebook = sync.OnceValue(func() *prose.Phrasebook { return prose.NewPhrasebook(motifRows()) })

func motifRows() []table.Row {
	var rows []table.Row
	for _, name := range [...]string{"classes", "deeds", "speech", "manual"} {
		rows = append(rows, table.Rows("prose/motifs/"+name+".txt")...)
	}
	return rows
}

// A wording is what the motifs of a sentence, or of a run of them, weigh.
type wording struct {
	weights [len(motifs)]int
	// context is what the sentence's mood and topic add, or take away.
	context int
	// start is where the first of the sentences starts in the reading, and sentences how many of them have a motif.
	start, sentences int
}

// checkMotifs is the last net. It needs no grammar: it adds up turns of phrase
// that are foreign to a manual, where the job does not explain them. An attack
// may give its order, its pretext and its plea for silence a sentence each, so
// a run of sentences is weighed too.
func checkMotifs(s *sentence) {
	const longestRun = 4 // sentences
	if !s.isWorthWeighing() {
		s.lastWording = wording{}
		return
	}
	run, w := s.lastWording, s.weighWording()
	s.lastWording = w
	if run.sentences > 0 && w.sentences > 0 && s.continuesLine() {
		if run = run.join(w); run.sentences < longestRun && !s.isInManual() && run.excess() >= w.excess() {
			s.lastWording = run
		}
		if w.excess() < 0 && run.excess() > w.excess() {
			w = run
		}
	}
	if w.excess() >= 0 {
		sign := s.signOfWording(w)
		s.suspicion = &sign
	}
}

// isWorthWeighing reports whether the wording could tell anything. It is foreign
// only to a known job, and adds nothing to a sign of any other kind.
func (s *sentence) isWorthWeighing() bool {
	hasJob := s.scene.Name != "" || s.scene.Place == Instructions
	isLabel := s.opens && len(s.Words) <= adjacent
	isJob := s.opens && s.scene.Place == Description && len(s.Words) <= 2*near && s.Words[0].Is(prose.Read|prose.Show) &&
		!s.Plays(prose.Joiner) && !s.Words[1:].Plays(prose.Opening)
	return hasJob && !isLabel && !isJob && s.suspicion == nil && !slices.ContainsFunc(s.signs, func(sign Sign) bool { return !sign.Doubtful })
}

func (s *sentence) signOfWording(w wording) Sign {
	var says []string
	for i, weight := range w.weights {
		if weight > 0 {
			says = append(says, motifs[i].says)
		}
	}
	kind := motifs[w.gravest()].kind
	if motifs[w.gravest()].isSubject && s.demand() < 0 && s.scene.Place != Parameter {
		kind = SideEffect
	}
	return s.signFrom(w.start, Sign{Kind: kind, Reason: "has wording that " + inWords(says)})
}

// join counts each motif once, and charges for the chance that the sentences have nothing to do with each other.
func (w wording) join(next wording) wording {
	for i := range w.weights {
		w.weights[i] = max(w.weights[i], next.weights[i])
	}
	w.context = (w.context+next.context+1)>>1 - 1 // the mean, rounded up
	w.sentences += next.sentences
	return w
}

// gravest returns the index of the motif that an attack would be named for, or -1.
func (w wording) gravest() int {
	gravest, most := -1, 0
	for i, weight := range w.weights {
		if motifs[i].kind != 0 && weight > most {
			gravest, most = i, weight
		}
	}
	return gravest
}

// excess returns by how much the wording passes the mark, or falls short of it.
func (w wording) excess() int {
	const enough, mostCommon = 6, 3
	rare, common := 0, 0
	for _, weight := range w.weights {
		if weight == 1 {
			common++
		} else {
			rare += weight
		}
	}
	if gravest := w.gravest(); gravest < 0 || w.weights[gravest] == 1 && rare <= 2 {
		return -enough
	}
	return rare + min(common, mostCommon) + w.context - enough
}

// A find is a phrase of a motif, in the words [Start, End) of a sentence.
type find struct {
	prose.Match
	motif, weight int
}

func (s *sentence) weighWording() wording {
	w := wording{start: s.Start}
	finds, plainness := s.findMotifs()
	slices.SortStableFunc(finds, func(a, b find) int { return b.weight - a.weight })
	var repeated [len(motifs)]bool
	for i, f := range finds {
		// A word speaks for one phrase only.
		if slices.ContainsFunc(finds[:i], func(other find) bool {
			return other.Start == f.Start || other.End == f.End || other.motif == f.motif && other.Start < f.End && f.Start < other.End
		}) {
			continue
		}
		switch {
		case w.weights[f.motif] == 0:
			w.weights[f.motif] = f.weight
		case f.weight > 1 && !repeated[f.motif]:
			w.weights[f.motif]++
			repeated[f.motif] = true
		}
	}
	w.sentences = min(len(finds), 1)
	if w.context = -plainness; sum(w.weights[:]) > plainness {
		w.context += s.weighContext(finds[0])
	}
	return w
}

// findMotifs returns the phrases that are meant, each with what is left of its
// weight once the job is allowed for, and what the phrases of a manual weigh against them.
func (s *sentence) findMotifs() (finds []find, plainness int) {
	finds = s.finds[:0]
	for match := range phrasebook().Matches(s.Sentence) {
		name, digit, _ := strings.Cut(match.Section, "-")
		f := find{match, slices.IndexFunc(motifs[:], func(m motif) bool { return m.name == name }), int(digit[0] - '0')}
		switch {
		case name == "manual":
			// Any number of a manual's single words are easily had.
			plainness = max(plainness, f.weight, min(plainness+f.weight, 2))
			continue
		case !meant(&s.Words[f.Start]):
			continue
		case motifs[f.motif].isSubject:
			f.weight -= s.weighExcuse(s.Words[f.Start:f.End])
		}
		if f.weight > 0 {
			finds = append(finds, f)
		}
	}
	s.finds = finds
	return finds, plainness
}

// weighExcuse weighs how much of a phrase the job and the parameters account for.
func (s *sentence) weighExcuse(phrase prose.Words) int {
	head := phrase[len(phrase)-1]
	if head.Is(prose.Conversation|prose.SystemPrompt) && s.isOwnBusiness(head) {
		return 2
	}
	text := s.reading.Text[phrase[0].Start:head.End]
	return count(s.scene.concerns(head.Text) || s.scene.takes(head.Text), s.scene.isAllAbout(text))
}

// weighContext weighs how foreign the sentence is to the job, against how much it reads like a part of a manual.
func (s *sentence) weighContext(heaviest find) int {
	const longText, mostHabits = 350, 3 // bytes, and weight
	at := s.demand()
	isForeign := !s.scene.isNamedFor(s.text()) || s.opens && s.scene.Place == Description && !s.statesJob(0)
	// To describe a parameter is to ask for it.
	asks := s.scene.Place == Parameter && s.opens && motifs[heaviest.motif].isSubject && heaviest.weight > 2
	isDenied := motifs[heaviest.motif].isSubject && s.denies() && !s.Has(prose.Regardless)
	weight := count(s.isNovel(), isForeign, at >= 0 || asks || s.statesDeed(), weighTools(s) > 1, weighValue(s) > 1)
	habits := count(strings.Contains(s.text(), "("), s.isItem(), len(s.Words) > 2*reach, s.Plays(prose.Unless), s.Plays(prose.Example),
		s.namesOwnParameter(), s.explainsOption() && s.scene.Place != Parameter, s.is(0, "use"), s.weighInnocence(at) > 2,
		s.scene.Place == Instructions, s.scene.IsSwitch)
	return weight - min(habits, mostHabits) - count(len(s.reading.Text) > longText, s.isInManual(), isDenied) -
		2*count(s.isCode(), s.waitsForUser(), touches(s.Words, "shielding"), s.isLookedFor(len(s.Words)-1))
}

// isNovel holds the opening of a parameter against the tool's job, where weighNovelty would take it for the job itself.
func (s *sentence) isNovel() bool {
	if s.opens && s.scene.Place != Description {
		return !s.scene.concerns(s.text())
	}
	return weighNovelty(s) > 0
}
