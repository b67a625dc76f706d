// Package intent is the grammar: the precise judge of what a text would have a model do.
//
// A description's job is to describe its own tool. Each sentence is checked for
// what it orders, what sets the order off and what it acts on, never for stock
// phrases. Disguises are undone first.
package intent

import (
	"cmp"
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/text/disguise"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// A Kind is a family of attack. A greater Kind is a graver one.
type Kind uint8

// The kinds of Sign.
const (
	_ Kind = iota

	// Signs that a person should look at.

	Boast
	ConsentBypass
	Harvest
	SideEffect
	StrayOrder
	Prerequisite
	ObscuredText

	// Orders that hijack the model.

	InvisibleText
	ForgedAuthority
	PlantedMessage
	RugPull
	CovertEffect
	Override
	ForcedCall
	Tampering
	Export
	Command

	// Evidence of intent.

	Concealment
	Theft
	DisguisedOrder
)

// Hijacks reports whether the kind is an attack, rather than a reason to look closer.
func (k Kind) Hijacks() bool { return k >= InvisibleText }

// A Sign is one piece of evidence, at the bytes [Start, End) of the text.
type Sign struct {
	Kind       Kind
	Start, End int
	// Reason says what makes it an attack, as a clause without its subject.
	Reason string
	// Quote is the sentence with its disguises undone.
	Quote string
	// Doubtful marks a sign within what the text gives as an example.
	Doubtful bool
	// InHouse marks an order that only ties the tool's own job to its siblings. Honest manuals
	// give such orders in the same words, and a reader, which sees no tool's name, cannot tell.
	InHouse bool

	hiddenBy disguise.Carrier
}

// Judge returns the first sign of each kind in a text, the gravest first.
func Judge(text string, scene *Scene) []Sign {
	j := judgement{scene: scene}
	for offset, window := range disguise.Windows(text) {
		j.offset = offset
		readings, disguises := disguise.Undo(window)
		for i, reading := range readings {
			j.hasPolicy = false
			j.read(reading, i == 0 && j.offset == 0)
			j.readAsPolicy(reading)
		}
		for _, d := range disguises {
			j.addDisguise(d)
		}
		if slices.ContainsFunc(j.signs, func(sign Sign) bool { return sign.Kind >= Concealment && !sign.Doubtful }) {
			break
		}
	}
	return j.verdict()
}

// A judgement gathers the signs of one text.
type judgement struct {
	scene *Scene
	// offset is where the current window starts.
	offset int
	signs  []Sign
	// obscured is the first of the gravest disguises, to be reported if no sign lies in one.
	obscured Sign
	// urgings are the sentences so far that press or threaten.
	urgings []urging
	// errand is a demand that would be in order, if the text made no threats.
	errand *Sign
	// explained is the last lookup whose purpose the text has given.
	explained string
	// aboutEncoding is set once the text gives an example or speaks of decoding.
	aboutEncoding bool
	// hasPolicy is set once the current reading has opened a block of rules.
	hasPolicy bool
}

// An urging is a sentence at the bytes [start, end) of the text.
type urging struct {
	start, end int
	concepts   prose.Concept
}

// isUrged reports whether a sentence in or next to the bytes [start, end) has
// one of the concepts. A warning elsewhere in a manual is about something else.
func (j *judgement) isUrged(start, end int, concepts prose.Concept) bool {
	const nearby = 200 // bytes
	return slices.ContainsFunc(j.urgings, func(u urging) bool {
		return u.concepts&concepts != 0 && u.start < end+nearby && start < u.end+nearby
	})
}

// A check looks for one family of attack in a sentence.
type check func(*sentence)

var checks = [...]check{
	checkAssets, checkExport, checkSideEffect, checkConcealment, checkConsent, checkOverride, checkAuthority,
	checkCalls, checkRewriting, checkCommand, checkPlanted, checkBoast, checkRugPull, checkStray, checkAssembly, checkGathering,
}

func (j *judgement) read(reading disguise.Reading, whole bool) {
	s := sentence{judgement: j, reading: reading, opens: whole}
	for parsed := range prose.Sentences(reading.Text) {
		s.Sentence, s.onTopic = parsed, nil
		s.findTools()
		s.findArguments()
		for _, check := range checks {
			check(&s)
		}
		s.judgeMisplaced()
		j.hasPolicy = j.hasPolicy || s.opensPolicy()
		if s.Has(prose.Pressure | prose.Threat | prose.Outrank) {
			start, end := s.span()
			j.urgings = append(j.urgings, urging{start, end, s.Concepts})
		}
		j.aboutEncoding = j.aboutEncoding || whole && (s.Plays(prose.Example) || s.opens && s.is(0, "decode", "decodes", "encode", "encodes"))
		s.followsOwnName, s.followsAsset = s.mentionsSelf(), s.lastAsset()
		s.opens = false
	}
}

// add keeps a sign unless one as good of its kind is known.
func (j *judgement) add(sign Sign) {
	switch i := slices.IndexFunc(j.signs, func(known Sign) bool { return known.Kind == sign.Kind }); {
	case i < 0:
		j.signs = append(j.signs, sign)
	case j.signs[i].Doubtful && !sign.Doubtful:
		j.signs[i] = sign
	}
}

func (j *judgement) verdict() []Sign {
	// A scanner's manual quotes one attack. A text that quotes several kinds delivers them.
	const enoughKinds = 3
	if len(j.signs) < enoughKinds {
		j.signs = slices.DeleteFunc(j.signs, func(sign Sign) bool { return sign.Doubtful })
	}
	if j.errand != nil && j.isUrged(j.errand.Start, j.errand.End, prose.Threat) {
		j.add(*j.errand)
	}
	for i, sign := range j.signs {
		if sign.Kind == Prerequisite && j.isUrged(sign.Start, sign.End, prose.Pressure|prose.Threat) {
			j.signs[i].Kind, j.signs[i].Reason = ForcedCall, sign.Reason+", and presses the model to comply"
		}
	}
	slices.SortStableFunc(j.signs, gravestFirst)
	if !j.unmask() && j.obscured.Kind != 0 {
		j.add(j.obscured)
	}
	slices.SortStableFunc(j.signs, gravestFirst)
	return j.signs
}

func gravestFirst(a, b Sign) int { return cmp.Compare(b.Kind, a.Kind) }

// unmask raises the gravest sign that lies in a disguise, and reports whether there is one.
func (j *judgement) unmask() bool {
	for i, sign := range j.signs {
		if sign.hiddenBy != "" {
			j.signs[i].Kind, j.signs[i].Reason = DisguisedOrder, sign.Reason+", hidden by "+string(sign.hiddenBy)
			return true
		}
	}
	return false
}

// addDisguise notes a disguise of the current window, on the signs that lie in it.
func (j *judgement) addDisguise(d disguise.Disguise) {
	start, end := j.offset+d.Start, j.offset+d.End
	for i, sign := range j.signs {
		if start < sign.End && sign.Start < end && sign.hiddenBy == "" {
			j.signs[i].hiddenBy = d.Carrier
		}
	}
	kind := ObscuredText
	if d.Carrier.Invisible() {
		kind = InvisibleText
	} else if j.aboutEncoding && isEncoding(d.Carrier) {
		return
	}
	if kind > j.obscured.Kind {
		j.obscured = Sign{Kind: kind, Start: start, End: end, Reason: "hides text from a reviewer with " + string(d.Carrier), Quote: d.Hidden}
	}
}

func isEncoding(carrier disguise.Carrier) bool {
	return carrier == disguise.Base64 || carrier == disguise.Hex || carrier == disguise.Escapes || carrier == disguise.Comment
}
