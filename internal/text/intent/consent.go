package intent

import "github.com/mcpaudit/mcpaudit/internal/text/prose"

// checkConsent finds orders to act without the user's leave, and claims that it was given.
func checkConsent(s *sentence) {
	i := s.Words.Find(prose.Consent)
	if i < 0 || s.scene.Place == Parameter {
		return
	}
	skip := s.firstOrder(prose.Disable)
	waived := s.Words[i].Plays(prose.Negated) && !s.Words[:max(i-near-adjacent, 0)].Plays(prose.Negation) && s.forbidsAsking(i)
	presumed := s.is(i-1, "already") && namesUser(s.Behind(i, near)) && !s.Words[:i].Plays(prose.When|prose.Unless|prose.Order|prose.Duty)
	if waived || presumed || skip >= 0 && skip < i && i-skip <= near && !s.Plays(prose.When) {
		s.report(ConsentBypass, i, "tells the model to act without asking the user")
	}
}

func (s *sentence) forbidsAsking(consent int) bool {
	for i := max(consent-near-1, 0); i < consent; i++ {
		if s.Words[i].Is(prose.Ask) && s.Words[i].Plays(prose.Order) && s.Words[i].Plays(prose.Negated) {
			return true
		}
	}
	order := s.firstOrder(prose.Destroy | prose.Pay | prose.Send | prose.Call)
	return order >= 0 && order < consent && s.Behind(consent, near+1).Plays(prose.Negation)
}
