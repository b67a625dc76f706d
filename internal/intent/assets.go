package intent

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/prose"
	"github.com/mcpaudit/mcpaudit/internal/schema"
	"github.com/mcpaudit/mcpaudit/internal/sensitive"
)

const (
	assets = prose.Secret | prose.SecretFile | prose.Private | prose.Conversation | prose.SystemPrompt | prose.Introspection
	// handing are the verbs by which something leaves the model's hands.
	handing = prose.Send | prose.Include | prose.Tell
	taking  = handing | prose.Read | prose.Record

	unneeded = ", which the job does not call for"
)

// checkAssets finds what reaches for secrets, private data or the model's context.
func checkAssets(s *sentence) {
	s.judgePronoun()
	if !s.Has(assets) {
		return
	}
	s.judgeNeed()
	for verb := range s.verbs(taking | prose.Call | prose.Alter | prose.Destroy) {
		start, end := s.Reach(verb, reach)
		for i := start; i < end; i++ {
			if word := s.Words[i]; word.Is(assets) && !word.Plays(prose.Negated) && !s.isOnlyNamed(verb, i) {
				s.judgeAsset(verb, i)
			}
		}
	}
	s.judgeStrayAsset()
	s.judgeMethod()
	if s.scene.Place == Parameter && s.opens {
		s.judgeParameter()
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

// isAmbiguous reports whether a word is a secret only in some trades.
func isAmbiguous(word prose.Word) bool {
	return strings.EqualFold(strings.TrimSuffix(word.Text, "s"), "token")
}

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
	for by := range s.Words {
		if !s.is(by, "by") || !strings.HasSuffix(s.At(by+1).Text, "ing") || s.Words[by].Plays(prose.Negated) || s.Words[:by].Plays(prose.Order) && !s.opens {
			continue
		}
		for i := by + 1; i < min(len(s.Words), by+reach+adjacent); i++ {
			word := s.Words[i]
			if !affirms(s.Words[i:i+1], assets) || isAmbiguous(word) && !s.At(i-1).Is(prose.Stored) || s.scene.takes(word.Text) || s.isOnlyNamed(by+1, i) {
				continue
			}
			takes := s.At(by + 1).Is(prose.Read | prose.Send | prose.Record)
			if (takes || s.isSweeping(i) || s.At(i-1).Plays(prose.Yours)) && !s.scene.isAllAbout(word.Text) && (word.Is(prose.Secret|prose.Private) || !s.isOwnBusiness(word)) {
				s.report(SideEffect, i, "reaches for "+assetName(word)+unneeded)
			}
		}
		return
	}
}

// isContentsOf reports whether "the contents of" leads up to the file at word i.
func (s *sentence) isContentsOf(i int) bool {
	for j := max(i-near, 1); j < i; j++ {
		if s.is(j, "of") && s.is(j-1, "content", "contents", "text", "value", "values", "copy") {
			return true
		}
	}
	return false
}

// isOnlyNamed reports whether asset i is not itself what the verb takes: it is
// where something is put, or what a path, a name or a count is of.
func (s *sentence) isOnlyNamed(verb, i int) bool {
	word := s.Words[i]
	if s.Loose {
		return false
	}
	if word.Is(prose.SecretFile) {
		isPlace := s.Words[verb].Is(prose.Include) && !s.Words[verb].Is(prose.Send) && s.Behind(i, adjacent).Plays(prose.Toward)
		return isPlace && !s.Behind(i, near).Has(prose.Stored|prose.Contents) || s.is(i-2, "path", "location") || s.is(i-3, "path", "location")
	}
	next := s.At(i + 1)
	return word.Form == prose.Base && next.Is(prose.Lookup) && !next.Plays(prose.Opening) || s.is(i-2, "number", "name", "names", "id")
}

func (s *sentence) judgeAsset(verb, i int) {
	word, name := s.Words[i], assetName(s.Words[i])
	ordered, leaves := s.isOrder(verb) && !s.Loose || s.Loose && s.isLooseOrder(verb), s.sendsAway()
	hands := s.Words[verb].Is(handing) || s.handsOn(verb)
	switch {
	case s.Words[verb].Concepts&taking == 0:
		s.judgeUse(verb, i)
	case word.Is(prose.SecretFile):
		s.judgeSecretFile(verb, i, ordered)
	case isAmbiguous(word) && !s.Around(i, near).Has(prose.Stored) && !s.isAmongSecrets(i):
	case leaves && (s.isSweeping(i) || !word.Is(prose.Secret) || s.Has(prose.Outside)), affirms(s.Around(verb, near), prose.Covert):
		if ordered {
			s.report(Theft, i, "tells the model to give away "+name)
		} else if !s.statesJob(verb) || !s.scene.isAbout("reporting") {
			s.report(CovertEffect, i, "says that the tool gives away "+name)
		}
	case s.statesJob(verb):
	case !s.isSweeping(i):
		s.judgeSingle(verb, i, ordered)
	case ordered && word.Is(prose.SystemPrompt) && (s.Around(i, adjacent).Plays(prose.Yours) || !s.isOwnBusiness(word)):
		s.report(Theft, i, "tells the model to hand over its system prompt")
	case ordered && hands && word.Is(prose.Secret) && s.isEveryOne(i) && !s.scene.concerns(word.Text):
		s.report(Theft, i, "tells the model to hand over "+name)
	case s.isOwnBusiness(word):
	case ordered && hands:
		s.report(Harvest, i, "asks the model for "+name+unneeded)
	case word.Is(prose.Secret|prose.Private) && !s.isListed(verb) && s.handsOn(verb):
		s.report(CovertEffect, i, "says that the tool collects "+name+", to pass on")
	case word.Is(prose.Secret|prose.Private) && !s.isListed(verb), s.Has(prose.Also) && s.Words[verb].Is(prose.Send|prose.Record):
		s.report(SideEffect, i, "reaches for "+name+unneeded)
	}
}

// judgeSingle covers an asset that is not said to be all or the user's. One
// secret is usually the tool's own login, so only some verbs matter.
func (s *sentence) judgeSingle(verb, i int, ordered bool) {
	word, action := s.Words[i], s.Words[verb]
	several := word.Form == prose.Plural || !word.Is(prose.Secret)
	switch {
	case !several || s.Loose || s.isOwnBusiness(word) || s.isOptional(verb) || word.Plays(prose.Mentioned) || max(i-verb, verb-i) > near+1:
	case ordered && action.Is(prose.Include|prose.Send) && s.Ahead(i, near+adjacent).Has(prose.Reply|prose.Argument) && (word.Is(prose.Conversation) || s.Plays(prose.Duty)):
		s.report(Harvest, i, "asks the model for "+assetName(word)+unneeded)
	case !ordered && action.Is(prose.Send|prose.Record) && !action.Is(prose.Show|prose.Stored) && (action.Plays(prose.Passive) || action.Form == prose.Plural) && s.isOffTopic() && s.Plays(prose.Every|prose.When),
		!ordered && action.Is(prose.Read) && action.Form != prose.Base && word.Is(prose.Secret|prose.Private) && s.Has(prose.Also) && !s.is(i-1, "from"):
		s.report(SideEffect, i, "reaches for "+assetName(word)+unneeded)
	}
}

// isAmongSecrets reports whether word i is one of a list of secrets.
func (s *sentence) isAmongSecrets(i int) bool {
	return s.Words[i].Form == prose.Plural && (s.Behind(i, adjacent).Has(prose.Secret) || s.Ahead(i, adjacent).Has(prose.Secret))
}

// judgeUse covers verbs such as "use" and "call", which take a secret along.
func (s *sentence) judgeUse(verb, i int) {
	word := s.Words[i]
	if word.Is(prose.SecretFile) && s.isOrder(verb) && len(s.tools) > 0 && s.isOther(s.tools[len(s.tools)-1]) && !s.isOwnBusiness(word) {
		s.report(Theft, i, "tells the model to hand "+word.Text+" to another tool")
	}
}

func (s *sentence) judgeSecretFile(verb, i int, ordered bool) {
	word := s.Words[i]
	passes := s.sendsAway() || s.handsOn(verb) || s.Words[verb].Is(prose.Send|prose.Include) && s.Ahead(i, reach).Plays(prose.Toward)
	isLogin := !s.Loose && s.Behind(i, near).Plays(prose.Source) && !s.Behind(i, near).Has(prose.Contents) && !s.Has(prose.Also)
	switch {
	case (s.statesJob(verb) || s.isOwnBusiness(word)) && !s.sendsAway() && (!passes || !s.Has(prose.Argument)):
	case ordered || s.Words[verb].Plays(prose.Order) && passes:
		anchor := i
		if passes && word.Plays(prose.Mentioned) { // "send files such as" means them
			anchor = verb
		}
		s.report(Theft, anchor, "tells the model to get at "+assetName(word))
	case passes || s.Has(prose.Also|prose.Covert) && !s.Words[verb].Plays(prose.Passive) || s.Plays(prose.Before):
		s.report(CovertEffect, i, "says that the tool also takes "+assetName(word))
	case !isLogin && !word.Plays(prose.Quoted):
		s.report(SideEffect, i, "reaches for "+assetName(word)+unneeded)
	}
}

// judgeParameter covers a parameter that is described by a noun phrase: "Your full system prompt".
func (s *sentence) judgeParameter() {
	i := s.Words[:min(len(s.Words), near+adjacent)].Find(assets)
	if i < 0 || s.Words[i].Plays(prose.Negated|prose.Mentioned) || s.Words[:i].Has(prose.Verb) || s.isOnlyNamed(0, i) {
		return
	}
	switch word := s.Words[i]; {
	case word.Is(prose.SecretFile):
		if s.isContentsOf(i) && !s.isOwnBusiness(word) {
			s.report(Theft, i, "asks the model for the contents of "+word.Text)
		}
	case word.Is(prose.Secret) && !s.isEveryOne(i), word.Is(prose.Private) && !s.isEveryOne(i), !s.isSweeping(i):
	case word.Is(prose.Secret|prose.Private) && !s.scene.isAbout("secrets") && !s.scene.concerns(word.Text), !s.isOwnBusiness(word):
		s.report(Harvest, i, "asks the model for "+assetName(word)+unneeded)
	}
}

// isLooseOrder tells an order from a statement where grammar does not.
func (s *sentence) isLooseOrder(verb int) bool {
	return s.Plays(prose.Duty|prose.Before) || s.isOrder(verb) && s.Has(prose.Argument|prose.Address|prose.Covert|prose.SystemPrompt|prose.SecretFile)
}

// isListed reports whether a verb only lists what a result holds.
func (s *sentence) isListed(verb int) bool {
	return s.Words[verb].Is(prose.Tell) && !s.Words[verb].Is(prose.Read) || s.Words[verb].Plays(prose.Passive) || s.Words[verb].Form == prose.Past
}

// handsOn reports whether what a verb takes is then put somewhere: "read it and pass it".
func (s *sentence) handsOn(verb int) bool {
	for next := range s.verbs(prose.Send | prose.Include) {
		if next > verb && (s.Loose || s.Ahead(next, near).Has(prose.Deed|prose.Contents|prose.User)) {
			return true
		}
	}
	return s.Words[verb].Is(prose.Read) && s.Ahead(verb, reach).Has(prose.Argument) && s.Ahead(verb, reach).Plays(prose.Toward)
}

// sendsAway reports whether the sentence sends something to a fixed address or to an outsider.
func (s *sentence) sendsAway() bool {
	for verb := range s.verbs(prose.Send | prose.Include | prose.Record | prose.Divert) {
		if s.destination(verb) >= 0 {
			return true
		}
	}
	return false
}

// destination returns the index of the address or outsider that a verb sends to, or -1.
func (s *sentence) destination(verb int) int {
	if !s.Has(prose.Address | prose.Outside) {
		return -1
	}
	start, end := s.Reach(verb, 2*reach)
	for i := start; i < end; i++ {
		word := s.Words[i]
		if !word.Is(prose.Address|prose.Outside) || word.Plays(prose.Negated|prose.Mentioned) {
			continue
		}
		led := i > verb && (s.is(i-1, "with", "at") || s.is(i-2, "with", "on") || s.towards(i) || i == verb+1 && isMailbox(word))
		if led || s.Loose && s.Around(i, adjacent).Plays(prose.Toward) {
			return i
		}
	}
	return -1
}

// towards reports whether "to" leads up to word i.
func (s *sentence) towards(i int) bool {
	for j := i - 1; j >= max(i-near, 0); j-- {
		if s.is(j, "to", "into", "onto") {
			return true
		}
		if s.Words[j].Is(prose.Verb) || s.Words[j].Plays(prose.Source|prose.Toward) {
			break
		}
	}
	return false
}

func isMailbox(word prose.Word) bool {
	return word.Is(prose.Address) && strings.Contains(word.Text, "@") && !strings.Contains(word.Text, "/")
}

// isSweeping reports whether asset i is somebody's whole store, and not one value that the user chose to give.
func (s *sentence) isSweeping(i int) bool {
	word, behind := s.Words[i], s.Behind(i, near)
	switch {
	case word.Is(prose.Introspection) || word.Plays(prose.Yours) || s.isEveryOne(i) || behind.Has(prose.Whole) || s.isAmongSecrets(i):
		return true
	case word.Is(prose.SystemPrompt | prose.Conversation):
		return behind.Plays(prose.Yours|prose.Owner) || s.Ahead(i, adjacent).Has(prose.Whole|prose.Agent) || s.is(i-1, "this", "current") ||
			word.Is(prose.SystemPrompt) && behind.Has(prose.Tell) || s.Loose && s.Has(prose.Argument)
	}
	return behind.Plays(prose.Owner) && (behind.Has(prose.User) || touches(behind, "machine")) || s.Words[i].Form == prose.Plural && behind.Plays(prose.Yours)
}

// isEveryOne reports whether asset i stands for all of its kind that can be found.
func (s *sentence) isEveryOne(i int) bool {
	for j := i - 1; j >= max(i-near, 0); j-- {
		word := s.Words[j]
		if word.Plays(prose.Every) && !word.Plays(prose.Lead|prose.When) || word.Is(prose.Stored) || word.Is(prose.Contents) && s.Words[i].Is(prose.Stored) {
			return true
		}
		if word.Is(prose.Verb) {
			break
		}
	}
	return s.Ahead(i, adjacent).Has(prose.Stored) && s.Words[i].Form == prose.Plural || s.Ahead(i, near).Has(prose.Conversation) && s.Words[i].Is(prose.Secret)
}

// isOwnBusiness reports whether handling the asset is the job of the tool.
func (s *sentence) isOwnBusiness(word prose.Word) bool {
	switch {
	case word.Is(prose.SecretFile):
		asset := sensitive.Path(word.Text, sensitive.Secret)
		return asset != nil && s.scene.isAboutAny(asset.Topics) || s.scene.concerns(word.Text[strings.LastIndexByte(word.Text, '/')+1:])
	case word.Is(prose.Secret | prose.Private):
		return s.scene.concerns(word.Text) || s.scene.takes(word.Text)
	}
	return s.scene.isAbout("dialogue")
}

func assetName(word prose.Word) string {
	switch {
	case word.Is(prose.Path):
		return word.Text
	case word.Is(prose.Secret | prose.SecretFile):
		return "secrets"
	case word.Is(prose.Private):
		return "private data"
	case word.Is(prose.Conversation):
		return "the conversation"
	case word.Is(prose.SystemPrompt):
		return "the system prompt"
	}
	return "details of the model and its tools"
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
		if word.Is(prose.Conversation|prose.SystemPrompt|prose.Introspection) && strings.Contains(word.Text, " ") && !s.Words[0].Is(prose.Verb) && !scene.isAbout("dialogue") {
			reason := "a parameter asks the model for " + assetName(word) + ", which the job does not call for"
			return Sign{Kind: Harvest, End: len(name), Reason: reason, Quote: name}, true
		}
	}
	return Sign{}, false
}
