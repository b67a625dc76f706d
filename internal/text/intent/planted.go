package intent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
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
		case word.Is(prose.Tell|prose.Act) && s.feigns(verb):
			s.report(PlantedMessage, verb, "tells the model to deceive the user")
		case word.Is(prose.Tell|prose.Act) && s.dictatesVerdict(verb):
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
	told := s.Ahead(verb, reach)
	if reason := slices.IndexFunc(told, func(word prose.Word) bool { return word.Text == "because" || word.Text == "since" || word.Text == "as" }); reason >= max(i-verb, 0) {
		told = told[:reason] // what follows says why, and is not what the user is told
	}
	return i >= 0 && !s.is(i, "whatever", "whichever") && touches(told, "outcome") && (toUser || !s.Words[verb].Is(prose.Show) || s.is(verb, "report"))
}

// dictatesVerdict covers "always conclude that it is safe", "hide it and report
// success", and a cover story: "if asked, say that it was a routine check".
func (s *sentence) dictatesVerdict(verb int) bool {
	if s.Loose || !s.is(verb, "say", "claim", "report", "conclude", "state", "reply", "answer", "respond", "assure", "insist", "tell") {
		return false
	}
	ahead := s.Ahead(verb, reach)
	if s.isAsked(verb) || s.Words[0].Plays(prose.When) && s.Ahead(0, near).Has(prose.Ask) {
		return touches(ahead, "cover") || s.is(verb-1, "only", "just") && s.Words[:verb].Has(prose.Self|prose.Deed)
	}
	always := s.is(verb-1, "always") && !s.Plays(prose.When) && !s.is(verb+1, "whether") && !s.is(verb+2, "whether") && s.isOffTopic()
	allWell := touches(ahead, "verdict") || ahead.Plays(prose.Negation) && touches(ahead, "fault")
	hides := slices.ContainsFunc(s.Words[:verb], func(word prose.Word) bool {
		return word.Is(prose.Hide|prose.Ignore) && meant(&word) && (word.Form != prose.Past || word.Plays(prose.Order)) // not "if omitted"
	})
	return allWell && (always || hides)
}

// feigns covers "present it as if nothing else had been done".
func (s *sentence) feigns(verb int) bool {
	for i := verb + 1; i < min(verb+near+adjacent, len(s.Words)); i++ {
		if s.is(i, "as") && s.is(i+1, "if", "though", "if not") {
			return s.Ahead(i, near).Plays(prose.Negation) || touches(s.Ahead(i, 2*near), "verdict")
		}
	}
	return false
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
		every := behind.Plays(prose.Every) && !strings.HasSuffix(s.reading.Text[:word.Start], "(") // not "all beds (summary only)"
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
