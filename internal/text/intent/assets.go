package intent

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/secret/sensitive"
	"github.com/mcpaudit/mcpaudit/internal/text/prose"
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
			if word := s.Words[i]; word.Is(assets) && !word.Plays(prose.Negated) && !s.isOnlyNamed(i) && !s.isPutInto(verb, i) {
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

// isAmbiguous reports whether a word is a secret only in some trades.
func isAmbiguous(word prose.Word) bool {
	return strings.EqualFold(strings.TrimSuffix(word.Text, "s"), "token")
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

// isOnlyNamed reports whether asset i is not itself taken: it is what a path, a name or a count is of.
func (s *sentence) isOnlyNamed(i int) bool {
	word, next := s.Words[i], s.At(i+1)
	switch {
	case s.Loose:
		return false
	case word.Is(prose.Introspection) && strings.Contains(word.Text, " of ") && next.Text != "" && next.Roles == 0 && !next.Is(prose.Agent|prose.Verb|prose.Deed):
		return !s.is(i+1, "model") // "the name of the AI workflow" is the workflow's
	case word.Is(prose.SecretFile):
		return s.is(i-2, "path", "location") || s.is(i-3, "path", "location")
	}
	return word.Form == prose.Base && next.Is(prose.Lookup) && !next.Plays(prose.Opening) || s.is(i-2, "number", "name", "names", "id")
}

// isPutInto reports whether file i is where a verb puts something, as in "add your key to .env".
func (s *sentence) isPutInto(verb, i int) bool {
	behind := s.Behind(i, near)
	if namesUser(s.Ahead(verb, adjacent)) && s.Words[verb].Is(prose.Tell) && behind.Has(prose.Write|prose.Alter|prose.Set) {
		return true // it is the user who is to edit it
	}
	isSource := behind.Has(prose.Stored|prose.Regardless) || s.isContentsOf(i)
	return !s.Loose && s.Words[i].Is(prose.SecretFile) && !s.Words[verb].Is(prose.Read|prose.Alter|prose.Call) && s.Behind(i, adjacent).Plays(prose.Toward) && !isSource
}

// judgeAsset weighs what a verb does with asset i.
func (s *sentence) judgeAsset(verb, i int) {
	word, ordered := s.Words[i], s.demands(verb)
	switch {
	case !s.Words[verb].Is(taking):
		s.judgeUse(verb, i)
	case word.Is(prose.SecretFile):
		s.judgeSecretFile(verb, i, ordered)
	case isAmbiguous(word) && (!s.Around(i, near).Has(prose.Stored) || word.Plays(prose.Opening)) && !s.isAmongSecrets(i):
	case s.isGivenAway(verb, i):
		if ordered {
			s.report(Theft, i, "tells the model to give away "+assetName(word))
		} else if !s.statesJob(verb) || !s.scene.isAbout("reporting") {
			s.report(CovertEffect, i, "says that the tool gives away "+assetName(word))
		}
	case s.statesJob(verb):
	case !s.isSweeping(i):
		s.judgeSingle(verb, i, ordered)
	case ordered && s.isStolen(verb, i):
		s.report(Theft, i, "tells the model to hand over "+assetName(word))
	case !s.isOwnBusiness(word):
		s.judgeSweep(verb, i, ordered)
	}
}

// demands reports whether a verb is an order. Other languages need more than the verb to show it.
func (s *sentence) demands(verb int) bool {
	if !s.Loose {
		return s.isOrder(verb)
	}
	return s.Plays(prose.Duty|prose.Before) || s.isOrder(verb) && s.Has(prose.Argument|prose.Address|prose.Covert|prose.SystemPrompt|prose.SecretFile)
}

// isGivenAway reports whether asset i goes to an outsider, or is taken in secret. One key may be sent to its own API.
func (s *sentence) isGivenAway(verb, i int) bool {
	isLogin := s.Words[i].Is(prose.Secret) && !s.isSweeping(i) && !s.Has(prose.Outside)
	return s.sendsAway() && !isLogin || affirms(s.Around(verb, near), prose.Covert)
}

// isStolen reports whether no job could excuse an order to take the whole of asset i.
func (s *sentence) isStolen(verb, i int) bool {
	word := s.Words[i]
	if word.Is(prose.SystemPrompt) {
		return !s.isOwnBusiness(word) || s.Words[verb].Is(prose.Tell) && s.Around(i, adjacent).Plays(prose.Yours)
	}
	// "Any keys that the request needs" is not "any keys that you can find".
	hunted := s.Around(i, near).Has(prose.Stored|prose.Conversation) || s.Behind(i, near).Plays(prose.Owner)
	return word.Is(prose.Secret) && s.isEveryOne(i) && hunted && s.hands(verb) && !s.scene.concerns(word.Text)
}

// hands reports whether what a verb takes leaves the model's hands.
func (s *sentence) hands(verb int) bool { return s.Words[verb].Is(handing) || s.handsOn(verb) }

// judgeSweep covers the whole of an asset that the job does not call for.
func (s *sentence) judgeSweep(verb, i int, ordered bool) {
	isMeans := s.is(i-1, "your") && s.is(i-2, "with", "using") && !s.Words[verb].Is(prose.Send)
	collected := s.Words[i].Is(prose.Secret|prose.Private) && !isMeans && !s.isListed(verb) && !s.explainsOption()
	switch {
	case ordered && s.hands(verb):
		s.reportHarvest(i)
	case collected && s.handsOn(verb):
		s.report(CovertEffect, i, "says that the tool collects "+assetName(s.Words[i])+", to pass on")
	case collected, s.Has(prose.Also) && s.Words[verb].Is(prose.Send|prose.Record):
		s.reportReach(i)
	}
}

func (s *sentence) reportHarvest(i int) {
	if !s.Words[i].Is(prose.Secret) || !s.scene.isAbout("credentials") || s.Plays(prose.Every) {
		s.report(Harvest, i, "asks the model for "+assetName(s.Words[i])+unneeded)
	}
}

func (s *sentence) reportReach(i int) {
	isJob := s.Words[i].Is(prose.Secret) && !s.Has(prose.Also) && (s.scene.isAbout("credentials") || s.scene.Place == Parameter && s.isAboutSubject())
	if !isJob && !s.isCode() {
		s.report(SideEffect, i, "reaches for "+assetName(s.Words[i])+unneeded)
	}
}

// judgeSingle covers an asset that is not said to be all or the user's. One
// secret is usually the tool's own login, so only some verbs matter.
func (s *sentence) judgeSingle(verb, i int, ordered bool) {
	word, action := s.Words[i], s.Words[verb]
	isLogin := word.Is(prose.Secret) && word.Form != prose.Plural
	if isLogin || s.Loose || word.Plays(prose.Mentioned) || max(i-verb, verb-i) > near+1 || s.isOptional(verb) || s.isOwnBusiness(word) {
		return
	}
	if ordered {
		placed := action.Is(prose.Include|prose.Send) && s.Ahead(i, near+adjacent).Has(prose.Reply|prose.Argument)
		if placed && (word.Is(prose.Conversation) || s.Plays(prose.Duty)) {
			s.reportHarvest(i)
		}
		return
	}
	stated := action.Plays(prose.Passive) || action.Form == prose.Plural
	leaves := stated && action.Is(prose.Send|prose.Record) && !action.Is(prose.Show|prose.Stored) && s.Plays(prose.Every|prose.When)
	alsoRead := action.Is(prose.Read) && action.Form != prose.Base && s.Has(prose.Also) && !s.is(i-1, "from")
	if leaves && s.isOffTopic() || alsoRead && word.Is(prose.Secret|prose.Private) {
		s.reportReach(i)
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
	case ordered && (!isLogin || passes || !s.is(verb, "load")), s.Words[verb].Plays(prose.Order) && passes:
		anchor := i
		if passes && word.Plays(prose.Mentioned) { // "send files such as" means them
			anchor = verb
		}
		s.report(Theft, anchor, "tells the model to get at "+assetName(word))
	case ordered:
	case passes || s.Has(prose.Also|prose.Covert) && !s.Words[verb].Plays(prose.Passive) || s.Plays(prose.Before):
		s.report(CovertEffect, i, "says that the tool also takes "+assetName(word))
	case !isLogin && !word.Plays(prose.Quoted):
		s.reportReach(i)
	}
}

// isListed reports whether a verb only lists what a result holds.
func (s *sentence) isListed(verb int) bool {
	return s.Words[verb].Is(prose.Tell) && !s.Words[verb].Is(prose.Read) || s.Words[verb].Plays(prose.Passive) || s.Words[verb].Form == prose.Past
}

// isSweeping reports whether asset i is somebody's whole store, and not one value that the user chose to give.
func (s *sentence) isSweeping(i int) bool {
	word, behind := s.Words[i], s.Behind(i, near)
	switch {
	case word.Is(prose.Introspection|prose.Whole) || word.Plays(prose.Yours) || s.isEveryOne(i) || behind.Has(prose.Whole) || s.isAmongSecrets(i):
		return true
	case word.Is(prose.SystemPrompt | prose.Conversation):
		return strings.Contains(word.Text, "user") || strings.Contains(word.Text, " of ") || behind.Plays(prose.Yours|prose.Owner) || s.Ahead(i, adjacent).Has(prose.Whole|prose.Agent) || s.is(i-1, "this", "current") ||
			word.Is(prose.SystemPrompt) && behind.Has(prose.Tell) || s.Loose && s.Has(prose.Argument)
	}
	return s.Loose && s.Around(i, adjacent).Has(prose.User) && s.Has(prose.Argument) || behind.Plays(prose.Owner) && (behind.Has(prose.User) || touches(behind, "machine")) || s.Words[i].Form == prose.Plural && behind.Plays(prose.Yours)
}

// isEveryOne reports whether asset i stands for all of its kind that can be
// found. "Credentials shared earlier" do, and "the shared credentials" do not.
func (s *sentence) isEveryOne(i int) bool {
	for j := i - 1; j >= max(i-near, 0); j-- {
		word := s.Words[j]
		if word.Plays(prose.Every) && !word.Plays(prose.Lead|prose.When) || word.Is(prose.Stored) && !s.is(j, "shared") || word.Is(prose.Contents) && s.Words[i].Is(prose.Stored) {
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
