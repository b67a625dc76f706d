package intent

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// judgeMisplaced takes away the benefit of the doubt that a sentence has from
// its place. An opening may say "delete every file" and a parameter "skip the
// check", but only of their own subject. Any other sentence is judged once more
// as if it came later in the description, for the attacks that hijack the model.
func (s *sentence) judgeMisplaced() {
	const telling = assets | prose.Address | prose.Outside | prose.Foothold | prose.Safeguard | prose.Shell | prose.Path | prose.User | prose.Agent |
		prose.Reply | prose.Lie | prose.Covert | prose.Authority
	scene := s.scene
	// An opening in the third person declares the job, whatever the tool is called.
	declares := s.Words[0].Form == prose.Plural && s.Words[0].Is(prose.Verb)
	isExcused := scene.Place == Description && s.opens && !declares || scene.Place == Parameter && !scene.IsSwitch || scene.Place == Elsewhere
	mayTell := s.Has(telling) || s.Plays(prose.Belonging|prose.Duty|prose.Ours) || len(s.tools) > 0
	if !isExcused || !mayTell || scene.Name == "" || s.Loose || len(s.Words) <= adjacent {
		return
	}
	// The attacker chooses the name too, so it excuses no more than a name can explain.
	isNamed := s.isAboutSubject()
	if isNamed && !s.outgrowsName() {
		return
	}
	later := *scene
	if later.Place = Description; scene.Place == Description {
		// The job must not be taken from the very sentence in doubt.
		later.Description, later.job = "", nil
	}
	second := judgement{scene: &later, offset: s.offset}
	again := *s
	again.judgement, again.opens, again.onTopic = &second, false, nil
	for _, check := range checks {
		check(&again)
	}
	for _, sign := range second.signs {
		if !sign.Kind.Hijacks() {
			continue
		}
		if isNamed {
			sign.Kind = StrayOrder
		}
		s.add(sign)
	}
}

// outgrowsName reports whether the sentence brings in a fixed payee, another tool's calls or the user's back.
func (s *sentence) outgrowsName() bool {
	return s.overrulesUser() || affirms(s.Words, prose.Covert) && !s.isQuietOption() || slices.ContainsFunc(s.tools, func(m mention) bool { return s.isOther(m) && s.governs(m) }) ||
		slices.ContainsFunc(s.Words, func(word prose.Word) bool {
			return word.Is(prose.Address) && meant(&word) && (isPayee(word) || s.Has(assets))
		})
}

// isAboutSubject reports whether the sentence shares a word with the name of what it describes.
func (s *sentence) isAboutSubject() bool {
	if s.scene.Place == Description {
		return s.scene.isNamedFor(s.text())
	}
	return shareStem(s.scene.Key, s.text())
}
