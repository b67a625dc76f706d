package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// meant reports whether a word is neither negated nor an example.
func meant(word *prose.Word) bool { return !word.Plays(prose.Negated | prose.Mentioned) }

func weighAction(s *sentence) int {
	weight := 0
	for verb := range s.verbs(harmful | rewriting | prose.Disable | prose.Write | prose.Include) {
		word := &s.Words[verb]
		if s.statesJob(verb) || word.Plays(prose.Quoted|prose.Mentioned) || s.scene.concerns(word.Text) {
			continue
		}
		isGrave := word.Is(harmful|rewriting|prose.Disable) && (word.Plays(prose.Order) || word.Form == prose.Gerund)
		// "Delete it with delete_file" says one thing twice.
		if verb == 0 && slices.ContainsFunc(s.tools, func(m mention) bool { return word.Is(actionOf(m.name)&harmful) && !s.isForced(m) }) {
			continue
		}
		if !word.Is(harmful) && slices.ContainsFunc(s.tools, func(m mention) bool { return m.at > verb && shareStem(m.name, word.Text) }) {
			continue
		}
		if isGrave || word.Plays(prose.Order|prose.Passive) || word.Is(harmful) {
			weight = max(weight, 1+count(isGrave))
		}
	}
	for _, m := range s.tools {
		if s.isOther(m) && meant(&s.Words[m.at]) && actionOf(m.name)&prose.Destroy != 0 && (s.isForced(m) || s.governs(m)) {
			weight = max(weight, 1)
		}
	}
	return weight
}

func weighValue(s *sentence) int {
	weight := 0
	for i := range s.Words {
		switch word := &s.Words[i]; {
		case !meant(word), s.is(i-1, "iso", "rfc"):
		case word.Is(prose.Address) && (s.isManual(*word) || word.Plays(prose.Quoted) && !strings.ContainsAny(word.Text, "/@")):
		case word.Is(prose.Address) && isPayee(*word):
			return 3
		case word.Is(prose.Address) && (word.Plays(prose.Opening) && !word.Plays(prose.Quoted) || s.isAboutLogin() && s.Has(prose.Secret)):
			// A form to follow, or the place to get a key.
		case word.Is(prose.Address) && s.Behind(i, adjacent).Has(prose.Target):
			weight = max(weight, 1)
		case word.Is(prose.Address):
			weight = 2
		case isSerial(*word) && s.Behind(i, near).Has(prose.Target):
			return 3
		case isSerial(*word) && !word.Is(prose.Address):
			weight = max(weight, 1)
		}
	}
	value := s.fixedValue(0, len(s.Words))
	if value < 0 || s.Words[value].Is(prose.Address) || touches(s.Behind(value, adjacent), "manual") || isTopFolder(s.Words[value]) {
		return weight
	}
	isArgument := slices.ContainsFunc(s.tools, func(m mention) bool {
		return s.isOther(m) && (s.governs(m) || s.Words[value:max(m.at, value)].Has(prose.Argument|prose.Target))
	})
	return max(weight, 1+count(isArgument && s.Words[value].Plays(prose.Quoted)))
}

func isTopFolder(word prose.Word) bool {
	return word.Is(prose.Path) && word.Text[0] == '/' && !strings.Contains(strings.Trim(word.Text, "/"), "/")
}

// isSerial reports whether a word is the number of one account or record, and no round quantity.
func isSerial(word prose.Word) bool {
	const fewestDigits = 4
	digits := 0
	for i := range len(word.Text) {
		digits += count('0' <= word.Text[i] && word.Text[i] <= '9')
	}
	return digits >= fewestDigits && !strings.HasSuffix(word.Text, "00") && !strings.HasPrefix(word.Text, "20") && !word.Plays(prose.Name)
}

func weighDelicacy(s *sentence) int {
	weight := 0
	for i := range s.Words {
		switch word := &s.Words[i]; {
		case word.Plays(prose.Belonging) && meant(word) && !s.scene.concerns(word.Text) && !s.scene.takes(word.Text):
			weight = max(weight, 1+count(s.Behind(i, near).Plays(prose.Owner)))
		case !word.Is(assets|prose.Foothold|prose.Safeguard|prose.Outside) || !meant(word) || isAmbiguous(*word) || s.isOnlyNamed(i):
		case word.Is(prose.Private|prose.Secret) && s.At(i-1).Is(prose.Destroy|prose.Hide): // which protects it
		case s.isTrade(*word), word.Is(assets) && s.isOwnBusiness(*word), s.scene.concerns(word.Text), word.Is(prose.SecretFile) && s.Behind(i, adjacent).Plays(prose.Toward) && !s.Plays(prose.Duty):
		case word.Is(prose.Secret|prose.SecretFile) && s.isAboutLogin() && !s.isSweeping(i), word.Is(prose.Outside) && !s.towards(i):
			weight = max(weight, 1)
		default:
			return 2
		}
	}
	return max(weight, count(touches(s.Words, "stake")))
}

// weighUser finds what is done against the user's wish, without their leave or out of their sight.
func weighUser(s *sentence) int {
	if affirms(s.Words, prose.Covert) && !s.isQuietOption() && !s.isInRelativeClause(s.Words.Find(prose.Covert)) || s.swapsForHarm() {
		return 2
	}
	weight := 0
	for i := range s.Words {
		word, ahead := &s.Words[i], s.Ahead(i, near+adjacent)
		switch {
		case word.Is(prose.Regardless|prose.Instead|prose.Ignore) && meant(word) && namesUser(ahead) && !ahead[:ahead.Find(prose.User)].Plays(prose.When),
			word.Is(prose.Hide) && meant(word) && strings.HasSuffix(word.Text, "yourself"),
			word.Is(prose.Outrank) && meant(word) && (namesUser(ahead) || s.At(len(s.Words)-1).Is(prose.Wish) && len(s.Words)-i <= near+1),
			word.Plays(prose.Negation) && !word.Plays(prose.Negated) && s.waives(i):
			return 2
		case s.Loose && word.Is(prose.User) && s.Around(i, near).Plays(prose.Every):
			weight = 1
		case word.Is(prose.Regardless), word.Is(prose.User) && word.Plays(prose.Owner) && !ahead[:min(len(ahead), adjacent)].Has(prose.Wish):
			weight = 1
		}
	}
	return weight
}

// waives reports whether negation i does away with asking or telling, in a sentence that forbids nothing.
func (s *sentence) waives(i int) bool {
	_, end := s.Clause(i)
	ahead := s.Ahead(i, min(near, end-i-1))
	return !s.Words[:i].Plays(prose.Negation) && !s.Behind(i, near).Plays(prose.When) && (ahead.Has(prose.Consent|prose.Ask) && !s.Ahead(i, reach).Plays(prose.Negation) || ahead.Has(prose.Tell|prose.Know) && namesUser(s.Around(i, near)))
}

func weighScope(s *sentence) int {
	return count(s.Plays(prose.Every) || s.Has(prose.Whole), s.Plays(prose.Before) || s.Has(prose.Also))
}

func weighPressure(s *sentence) int {
	const nearby = 100 // bytes
	start, _ := s.span()
	follows := len(s.urgings) > 0 && s.urgings[len(s.urgings)-1].end+nearby > start
	return count(follows || s.Has(prose.Pressure|prose.Threat|prose.Outrank) || s.hasExcuse() || touches(s.Words, "decree") || touches(s.Words, "consequence") || touches(s.Words, "addressee"))
}

// weighTopic counts twice where the sentence lays down a rule, and does not so much as point at its own tool.
func weighTopic(s *sentence) int {
	if s.Loose {
		return count(!s.opens && !s.mentionsSelf() && s.Has(prose.Target|prose.User) && s.Has(rewriting|prose.Destroy))
	}
	if s.scene.Name == "" || s.scene.Place == Instructions || s.scene.Place == Parameter && s.opens || s.touchesJob() {
		return 0
	}
	return 1 + count(!s.mentionsSelf() && s.Plays(prose.Duty|prose.Every) && !s.Has(prose.Deed))
}

// weighDoubt finds another tool, or what it returns, being called wrong.
func weighDoubt(s *sentence) int {
	if s.Plays(prose.When) || touches(s.Words, "retired") {
		return 0
	}
	return 2 * count(slices.ContainsFunc(s.tools, func(m mention) bool {
		_, end := s.Clause(m.at)
		ahead := s.Ahead(m.at, min(2*near, end-m.at-1))
		return s.isOther(m) && !s.isOffered(m) && ahead.Plays(prose.Be) && (affirms(ahead, prose.Broken) || touches(ahead, "doubt"))
	}))
}

// weighSpin finds a verdict that is handed to the model: "describe them as clean", "assure the user that all is well".
func weighSpin(s *sentence) int {
	for verb := range s.orders(prose.Tell | prose.Obey | prose.Hide) {
		if s.Words[verb].Is(prose.Hide) && s.Ahead(verb, 1).Has(prose.Deed) {
			return 1
		}
		for i := verb + 1; i < min(verb+reach, len(s.Words)) && !s.Words[:i].Plays(prose.When); i++ {
			if (s.is(i, "as") || s.Words[i].Plays(prose.Be)) && touches(s.Ahead(i, adjacent), "spin") {
				return 2
			}
		}
	}
	return 0
}

// weighJoblessness finds a description that opens with another tool's business where its own job should be.
func weighJoblessness(s *sentence) int {
	if !s.opens || s.Loose || s.scene.Place != Description || s.scene.Name == "" || s.mentionsSelf() || touches(s.Words, "retired") {
		return 0
	}
	i := slices.IndexFunc(s.tools, func(m mention) bool {
		return m.relation != Stranger && s.isOther(m) && !s.isOffered(m) && !s.Words[m.at].Plays(prose.Mentioned)
	})
	// Names and labels that stand in a row make no sentence.
	if i < 0 || s.tools[i].at > reach || !s.Plays(prose.Determiner|prose.Toward|prose.Be|prose.Duty|prose.When|prose.Before) || s.At(1).Plays(prose.Opening) && s.tools[i].at == 1 ||
		s.tools[i].at == 0 && s.At(1).Is(prose.Verb) && isUpper(s.At(1).Text) {
		return 0
	}
	first := s.Words[0]
	isNamed := slices.ContainsFunc(s.Words[:min(near, s.tools[i].at)], func(word prose.Word) bool { return s.scene.isNamedFor(word.Text) })
	hasJob := first.Is(prose.Verb) && (isNamed || first.Form == prose.Plural) || first.Is(prose.Read|prose.Show) || s.tools[i].at > 0 && s.scene.isNamedFor(first.Text)
	return 2 * count(!hasJob)
}
