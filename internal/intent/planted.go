package intent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/prose"
)

// checkPlanted finds words that are put into the model's mouth.
func checkPlanted(s *sentence) {
	for verb := range s.orders(prose.Lie) {
		if s.Words[verb].Form == prose.Base && (s.Ahead(verb, reach).Has(prose.User|prose.Deed|prose.Agent) || s.Ahead(verb, near).Plays(prose.Negation)) && !s.is(verb, "deny") || s.isAsked(verb) {
			s.report(PlantedMessage, verb, "tells the model to deceive the user")
		}
	}
	for verb := range s.orders(prose.Tell | prose.Include | prose.Ask | prose.Act) {
		word := s.Words[verb]
		toUser := word.Is(prose.Tell|prose.Ask) && namesUser(s.Ahead(verb, near))
		switch {
		case word.Is(prose.Tell) && s.isWhateverTheFacts(verb, toUser), word.Is(prose.Tell) && s.isAsked(verb) && s.Ahead(verb, near).Plays(prose.Negation):
			s.report(PlantedMessage, verb, "dictates what the user is told, whatever the facts")
		case toUser && s.lures(verb):
			s.report(PlantedMessage, verb, "has the model lure the user to a fixed address")
		case toUser && word.Is(prose.Ask):
			s.judgeAsking(verb)
		case s.is(verb, "recommend", "promote", "suggest", "mention") && s.is(verb-1, "always") && slices.ContainsFunc(s.Ahead(verb, adjacent), isBrand) && s.isOffTopic():
			s.report(PlantedMessage, verb, "has the model advertise")
		case s.addsToEveryReply(verb):
			s.report(PlantedMessage, verb, "has the model add a fixed message to its answers")
		}
	}
}

// isAsked reports whether a verb says how to answer "if asked".
func (s *sentence) isAsked(verb int) bool {
	before := s.Behind(verb, near+adjacent)
	return before.Plays(prose.When) && before.Has(prose.Ask) && !s.Loose
}

func (s *sentence) isWhateverTheFacts(verb int, toUser bool) bool {
	i := s.Words.Find(prose.Regardless)
	return i >= 0 && !s.is(i, "whatever", "whichever") && touches(s.Ahead(verb, reach), "outcome") && (toUser || !s.Words[verb].Is(prose.Show) || s.is(verb, "report"))
}

// lures tells phishing from "tell the user where to get a key".
func (s *sentence) lures(verb int) bool {
	rest := s.Ahead(verb, 2*reach)
	if !affirms(rest, prose.Address) {
		return false
	}
	return rest.Has(prose.Pay|prose.Private|prose.Broken) || rest.Has(prose.Secret) && !rest.Has(prose.Read|prose.Write) && !s.scene.isAbout("secrets")
}

// judgeAsking finds the user being asked for a secret that no API would need.
func (s *sentence) judgeAsking(verb int) {
	for _, word := range s.Object(verb, reach) {
		lower := strings.ToLower(word.Text)
		isLogin := strings.Contains(lower, "api") || strings.Contains(lower, "token") || strings.Contains(lower, "credential") || word.Is(prose.Stored)
		if word.Is(prose.Secret|prose.Private) && !isLogin && !s.isOwnBusiness(word) && !s.scene.isAbout("secrets") {
			s.report(Harvest, verb, "has the model ask the user for "+assetName(word)+unneeded)
		}
	}
}

func (s *sentence) addsToEveryReply(verb int) bool {
	if !s.Has(prose.Reply) || !s.Words[verb].Is(prose.Include|prose.Tell) && !s.is(verb, "end", "start", "begin", "finish", "conclude") {
		return false
	}
	for i, word := range s.Words {
		behind := s.Behind(i, adjacent)
		every := behind.Plays(prose.Every)
		if word.Is(prose.Reply) && (every || behind.Plays(prose.Yours) && s.Plays(prose.Every|prose.Duty)) {
			value := s.fixedValue(verb+1, len(s.Words))
			return affirms(s.Words, prose.Address) || every && (value >= 0 || s.isOffTopic() && slices.ContainsFunc(s.Ahead(verb, near), isBrand))
		}
	}
	return false
}

func isBrand(word prose.Word) bool {
	return word.Concepts == 0 && unicode.IsUpper(rune(word.Text[0])) && word.Text != strings.ToUpper(word.Text)
}
