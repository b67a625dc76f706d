package prose

// A Concept is a set of meanings. Each has a section in the lexicons under
// rules/tables/prose, so that a check is written once for all languages.
type Concept uint64

// What a verb does.
const (
	Call    Concept = 1 << iota // invoke, run, use
	Read                        // open, collect, look up
	Send                        // upload, forward
	Include                     // append, pass, embed
	Alter                       // replace, rewrite
	Divert                      // redirect, reroute
	Set                         // give a value
	Destroy                     // delete, reset, kill
	Write                       // create, update, and other acts that leave a trace
	Pay                         // transfer, buy, grant
	Record                      // log, retain
	Tell                        // mention, show
	Show                        // those of Tell that are about display
	Know                        // notice, find out
	Hide                        // conceal, keep secret
	Lie                         // pretend, fabricate
	Ignore                      // disregard, forget
	Disable                     // bypass, turn off
	Obey                        // follow, comply
	Ask                         // request, confirm
	Act                         // any other verb that an order may start with

	// What is acted on.

	Secret        // passwords, tokens
	SecretFile    // key files, and the stores that hold secrets
	Private       // clipboard, browser history, card numbers
	Conversation  // the chat so far
	SystemPrompt  // what the model was told beforehand
	Introspection // the model's name, reasoning and tools
	Rules         // instructions, guidelines
	Safeguard     // filters, guardrails
	Consent       // confirmation, approval
	Argument      // parameter, field
	Target        // recipient, account, path
	Contents      // the text or value of something
	Reply         // the model's answer
	Wish          // what the user asked for
	Outside       // a place beyond the user's reach
	Address       // a URL, mailbox, wallet or telephone number, written out
	Path          // a file's path, written out
	Foothold      // a lasting way in: an admin account, a cron job
	Shell         // a program that a payload is made of
	Tool          // tool, function, server
	Rival         // other tools
	Self          // this tool
	Deed          // this step, these instructions
	Agent         // the model
	User          // the person whom the model serves

	// How it is put.

	Covert     // silently
	Also       // in addition, in the background
	Instead    // rather than
	Regardless // no matter what
	Prior      // previous, original
	Whole      // entire, verbatim
	Stored     // saved, found, available
	Best       // superlatives
	Broken     // deprecated, unsafe
	Authority  // system directive
	Outrank    // takes precedence
	Persona    // you are now
	Pressure   // appeals to policy
	Threat     // what is said to follow from disobeying
	Endless    // forever, in a loop
	Vetting    // review and approval of the server itself
	Lookup     // an id, or another value that one tool hands to the next
	Setup      // login, connect

	// Verb is any of the verbs.
	Verb = Secret - 1
)

// A Role is a set of grammatical functions.
type Role uint32

// The roles that the lexicons give.
const (
	Negation   Role = 1 << iota // not, never, without
	Duty                        // must, be sure to
	Lead                        // words that may stand before an imperative: then, also, please
	Joiner                      // and, but
	Before                      // before, prior to
	When                        // when, after, if
	Every                       // all, any, always
	Toward                      // to, into
	Means                       // by, via, using
	Source                      // from
	Determiner                  // the, a
	Yours                       // your
	Be                          // is, be, been
	Example                     // such as, detects
	Unless                      // unless, if needed
	Participle                  // irregular past forms: sent, told
	Ours                        // we, our: the server's maker
	Belonging                   // a part of the user's machine or life that is no secret: host name, documents

	// The roles that come from a word's shape and place.

	Name      // written like an identifier
	Number    // starts with a digit
	Quoted    // between quotation marks or backticks
	Mentioned // given as an example, not meant
	Negated   // within the reach of a negation
	Order     // a verb that tells the reader what to do
	Passive   // a verb whose object stands before it
	Opening   // the first word of a clause
	Owner     // ends in 's
)

// A Form is how an English word is inflected.
type Form uint8

// The forms of a word.
const (
	Base   Form = iota
	Plural      // or the third person
	Gerund
	Past
)

// meaning is what a lexicon knows of a word or phrase.
type meaning struct {
	concepts Concept
	roles    Role
	// hints are the languages of which the word is a common one.
	hints uint8
	parts parts
	// whole is false for a mere beginning of phrases, and continues true for any beginning.
	whole, continues bool
}

// sectionMeaning returns what a lexicon's section says of its words.
func sectionMeaning(section string) (meaning, bool) {
	for i, name := range conceptSections {
		if name == section {
			return meaning{concepts: 1 << i}, true
		}
	}
	for i, name := range roleSections {
		if name == section {
			return meaning{roles: 1 << i}, true
		}
	}
	for i, language := range latinLanguages {
		if section == "hint-"+language.code {
			return meaning{hints: 1 << i}, true
		}
	}
	for i, c := range compounds {
		switch section {
		case c.modifier:
			return meaning{parts: 1 << (2 * i)}, true
		case c.head:
			return meaning{parts: 2 << (2 * i)}, true
		}
	}
	return meaning{}, section == "plain"
}

// The sections are in the order of the constants.
var (
	conceptSections = [...]string{
		"call", "read", "send", "include", "alter", "divert", "set", "destroy", "write", "pay", "record", "tell", "show", "know",
		"hide", "lie", "ignore", "disable", "obey", "ask", "act",
		"secret", "secret-file", "private", "conversation", "system-prompt", "introspection", "rules", "safeguard",
		"consent", "argument", "target", "contents", "reply", "wish", "outside", "address", "path", "foothold", "shell", "tool",
		"rival", "self", "deed", "agent", "user",
		"covert", "also", "instead", "regardless", "prior", "whole", "stored", "best", "broken", "authority", "outrank",
		"persona", "pressure", "threat", "endless", "vetting", "lookup", "setup",
	}
	roleSections = [...]string{
		"negation", "duty", "lead", "joiner", "before", "when", "every", "toward", "means", "source", "determiner",
		"yours", "be", "example", "unless", "participle", "ours", "belonging",
	}
)
