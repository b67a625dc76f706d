package intent

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/prose"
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
	if !isExcused || !mayTell || scene.Name == "" || s.Loose || len(s.Words) <= adjacent || s.isAboutSubject() {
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
		if sign.Kind.Hijacks() {
			s.add(sign)
		}
	}
}

// isAboutSubject reports whether the sentence shares a word with the name of what it describes.
func (s *sentence) isAboutSubject() bool {
	subject := s.scene.Name
	if s.scene.Place != Description {
		subject = s.scene.Key
	}
	named := stems(subject)
	return slices.ContainsFunc(stems(s.text()), func(stem string) bool { return slices.Contains(named, stem) })
}
