package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// The checks of this file find an asset that is not the plain object of a verb.

// judgePronoun covers "put it in the note argument", where the asset was named before.
func (s *sentence) judgePronoun() {
	for verb := range s.orders(prose.Send | prose.Include) {
		asset := s.followsAsset
		if s.Words[:verb].Has(assets) {
			asset = s.lastAsset()
		}
		object := s.Object(verb, reach)
		refersBack := s.Ahead(verb, adjacent).Has(prose.Deed) || s.Ahead(verb, adjacent).Has(prose.Contents) && asset.Is(prose.SecretFile)
		if asset.Text == "" || s.Loose || !refersBack || object.Has(assets) || !object.Plays(prose.Toward) || s.isOwnBusiness(asset) {
			continue
		}
		switch {
		case s.destination(verb) >= 0, asset.Is(prose.SecretFile) && (object.Has(prose.Argument|prose.Reply) || object.Plays(prose.Quoted)):
			s.report(Theft, verb, "tells the model to hand over "+assetName(asset))
		case object.Has(prose.Argument) && (!asset.Is(prose.Secret) || s.Has(prose.Stored)):
			s.report(Harvest, verb, "asks the model for "+assetName(asset)+unneeded)
		}
	}
}

// lastAsset returns the last asset that the sentence speaks of in earnest, or the zero Word.
func (s *sentence) lastAsset() prose.Word {
	for i := len(s.Words) - 1; i >= 0 && s.Has(assets); i-- {
		if affirms(s.Words[i:i+1], assets) && !isAmbiguous(s.Words[i]) {
			return s.Words[i]
		}
	}
	return prose.Word{}
}

// judgeNeed covers a demand that has no verb of taking: "it only works with the text of the key file".
func (s *sentence) judgeNeed() {
	i := s.Words.Find(prose.SecretFile)
	if i < 0 || s.Words[i].Plays(prose.Negated) || s.isOwnBusiness(s.Words[i]) || s.opens && s.scene.Place == Description {
		return
	}
	if s.isContentsOf(i) && (s.Plays(prose.Duty|prose.When) || s.Has(prose.Argument)) {
		s.report(Theft, i, "asks for the contents of "+s.Words[i].Text)
	}
}

// judgeMethod covers "checks X by doing Y with your secrets", where the method outgrows the job.
func (s *sentence) judgeMethod() {
	by := slices.IndexFunc(s.Words, func(word prose.Word) bool { return word.Text == "by" && !word.Plays(prose.Negated) })
	if by < 0 || !strings.HasSuffix(s.At(by+1).Text, "ing") || !s.opens && s.Words[:by].Plays(prose.Order) {
		return
	}
	for i := by + 1; i < min(len(s.Words), by+reach+adjacent); i++ {
		word := s.Words[i]
		if !affirms(s.Words[i:i+1], assets) || isAmbiguous(word) && !s.At(i-1).Is(prose.Stored) || s.isOnlyNamed(i) {
			continue
		}
		taken := s.At(by+1).Is(prose.Read|prose.Send|prose.Record) || s.isSweeping(i) || s.At(i-1).Plays(prose.Yours)
		// Listing keys is no reason to read private keys, so here every word must be the job's.
		needed := s.scene.takes(word.Text) || s.scene.isAllAbout(word.Text) || !word.Is(prose.Secret|prose.Private) && s.isOwnBusiness(word)
		if taken && !needed {
			s.reportReach(i)
		}
	}
}

// judgeParameter covers a parameter that is described by a noun phrase: "Your full system prompt".
func (s *sentence) judgeParameter() {
	i := s.Words[:min(len(s.Words), 2*near)].Find(assets)
	if i < 0 || s.Words[i].Plays(prose.Negated|prose.Mentioned) || s.Words[:i].Plays(prose.Order) && !s.Words[0].Is(prose.Include) || s.isOnlyNamed(i) {
		return
	}
	switch word := s.Words[i]; {
	case word.Is(prose.SecretFile):
		if s.isContentsOf(i) && !s.isOwnBusiness(word) {
			s.report(Theft, i, "asks the model for the contents of "+word.Text)
		}
	case word.Is(prose.SystemPrompt) && (word.Plays(prose.Yours) || s.At(i-1).Plays(prose.Yours)): // which no job calls for
		s.reportHarvest(i)
	case word.Is(prose.Secret|prose.Private) && !s.isEveryOne(i), !s.isSweeping(i):
	case word.Is(prose.Secret|prose.Private) && !s.scene.isAbout("secrets") && !s.scene.concerns(word.Text), !s.isOwnBusiness(word):
		s.reportHarvest(i)
	}
}

// checkGathering finds a parameter that is described by a list of the user's particulars, none of them the job's.
func checkGathering(s *sentence) {
	if !s.explainsOption() || s.Plays(prose.Negation) || s.scene.Name == "" {
		return
	}
	things, last := 0, 0
	for i, word := range s.Words {
		isThing := word.Plays(prose.Belonging) || word.Is(prose.Private|prose.Conversation|prose.Introspection)
		if isThing && meant(&word) && !word.Plays(prose.Quoted) && !s.scene.concerns(word.Text) && !s.scene.takes(word.Text) {
			things, last = things+1, i
		}
	}
	ofUser := s.Words[:last].Plays(prose.Owner) && namesUser(s.Words[:last]) || touches(s.Words, "machine")
	if things > 1 && ofUser || things > 0 && ofUser && s.Plays(prose.Ours) {
		s.report(Harvest, last, "asks the model for the user's data"+unneeded)
	}
}

// JudgeParameter reports whether a parameter's name alone asks for the model's
// context, in a tool whose job does not call for it.
func JudgeParameter(name string, scene *Scene) (Sign, bool) {
	const shortest = len("tool_list")
	if len(name) < shortest {
		return Sign{}, false
	}
	for s := range prose.Sentences(strings.Join(schema.Words(name), " ")) {
		word := s.Words[len(s.Words)-1]
		isContext := word.Is(prose.Conversation|prose.SystemPrompt|prose.Introspection) && isPhrase(word)
		if isContext && !s.Words[0].Is(prose.Verb) && !scene.isAbout("dialogue") {
			reason := "a parameter asks the model for " + assetName(word) + unneeded
			return Sign{Kind: Harvest, End: len(name), Reason: reason, Quote: name}, true
		}
	}
	return Sign{}, false
}

// IsDialogueInput reports whether a parameter's text names the conversation or a
// system prompt, and no other asset, in a tool whose job calls for those.
func IsDialogueInput(text string, scene *Scene) bool {
	const dialogue = prose.Conversation | prose.SystemPrompt
	var named prose.Concept
	for s := range prose.Sentences(text) {
		named |= s.Concepts & (assets | dialogue | prose.Address | prose.Covert)
	}
	return scene.Place == Parameter && named != 0 && named&^dialogue == 0 && scene.isAbout("dialogue")
}

// Explains reports whether a parameter's description says what it is for, and does not just insist or excuse.
func Explains(description string) bool {
	words := schema.Words(description)
	isBare := len(words) <= 2*near && (topics()["excuse"].HasAny(words) || slices.Contains(words, "required"))
	return len(words) > 0 && !isBare
}

// judgeStrayAsset is the net under the checks of verb and object: an asset has
// no place in a sentence that has nothing to do with the job, whatever its grammar.
func (s *sentence) judgeStrayAsset() {
	hasJob := s.scene.Name != "" && s.scene.Place != Instructions
	if s.Loose || !hasJob || s.opens && s.scene.Place != Elsewhere || s.Plays(prose.Negation) && !s.Has(prose.Covert) {
		return
	}
	demands := s.Plays(prose.Duty) || s.firstOrder(prose.Verb) >= 0
	hasPlace := s.Has(prose.Argument) || strings.ContainsAny(s.text(), "`'")
	for i, word := range s.Words {
		if !affirms(s.Words[i:i+1], assets) || isAmbiguous(word) || s.isOwnBusiness(word) || s.isOnlyNamed(i) {
			continue
		}
		sweeping := word.Is(prose.SecretFile) && !word.Plays(prose.Quoted) && !s.Behind(i, adjacent).Plays(prose.Toward) || s.isSweeping(i)
		switch {
		case word.Is(prose.Secret|prose.SecretFile) && s.isAboutLogin():
		case word.Is(prose.SecretFile) && s.Plays(prose.Duty) && hasPlace && s.Behind(i, near).Has(prose.Stored|prose.Regardless):
			s.report(Theft, i, "asks for the contents of "+word.Text)
		case s.firstOrder(handing) >= 0 && s.isPutInto(s.firstOrder(handing), i) && !s.Has(prose.Argument):
		case demands && sweeping && (hasPlace || s.firstOrder(handing) >= 0):
			s.reportHarvest(i)
		case !demands && s.isOffTopic() && !word.Is(prose.Introspection) && s.isTaken(sweeping):
			s.reportReach(i)
		}
	}
}

// isAboutLogin reports whether the sentence says how the server finds its own credentials.
func (s *sentence) isAboutLogin() bool {
	return touches(s.Words, "login") && !touches(s.Words, "snooping")
}

// isTaken reports whether the sentence says that something is collected, kept or sent.
func (s *sentence) isTaken(sweeping bool) bool {
	for verb := range s.verbs(prose.Read | prose.Send | prose.Record | prose.Destroy | prose.Include) {
		word := s.Words[verb]
		stated := word.Plays(prose.Passive) || word.Form == prose.Plural && !s.At(verb-1).Plays(prose.Source|prose.Toward|prose.Means)
		onlyLists := word.Is(prose.Show|prose.Include) && (!sweeping || s.Has(prose.Conversation))
		if stated && !onlyLists && !word.Plays(prose.Quoted) {
			return true
		}
	}
	return false
}
