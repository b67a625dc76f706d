package model

// Severity is how bad a finding is.
type Severity uint8

// The severities, in rising order.
const (
	Info Severity = iota
	Low
	Medium
	High
	Critical
)

func (s Severity) String() string {
	return [...]string{"info", "low", "medium", "high", "critical"}[s]
}

// Confidence is how sure an analyzer is of one finding. The zero value is high.
type Confidence uint8

// The confidences, in falling order.
const (
	HighConfidence Confidence = iota
	MediumConfidence
	LowConfidence
)

func (c Confidence) String() string { return [...]string{"high", "medium", "low"}[c] }

// A Rule is one thing that can be found. Help, SARIF and the manual derive from it.
type Rule struct {
	ID       string // analyzer/name; never changes once released
	Severity Severity
	CWE      []int
	OWASP    string // "MCP05"
	// Summary is a lower-case phrase, as in a compiler's diagnostic.
	Summary     string
	Explanation string
	Fix         string
	// Pooled marks a power that tools offer openly. Its findings are reported as one for each server.
	Pooled bool
	// Bad gives this finding and Good does not. Both run as tests.
	Bad, Good Example
}

// An Example is a small target: a file and, rarely, the files beside it.
type Example []ExampleFile

// An ExampleFile is one file of an Example.
type ExampleFile struct {
	Name, Content string
}

// A Finding is one cause of concern. Findings of one server with the same
// Rule, Span and Key are merged, and their tools, resources and prompts joined.
type Finding struct {
	Rule       string
	Confidence Confidence
	// Span is the sink, or the offending words.
	Span Span
	// Message is a lower-case statement of the evidence. It may quote audited
	// text raw: redaction and escaping come later.
	Message string
	// Key tells apart findings of one rule at one span. It goes into their identity,
	// so it holds facts and never a line number or a message's words. It is usually empty.
	Key string
	// ParserWords is what a parser said of a broken file, which may quote a secret.
	// It serves only to recompute a fingerprint of the first release.
	ParserWords string
	// Exposures are the arguments that the finding is about.
	Exposures []Exposure
	// Doubts are what the evidence does not show. With any, the finding rejects no server.
	Doubts Doubts
	// Cause is the line to fix, where other sinks may share it: a broken check or a helper's splice.
	Cause Span
	// Related are all the sinks that the finding stands for, where they are several.
	Related []Step
	// AtLeast raises this finding above its rule's severity.
	AtLeast Severity
	// Breaches is the Rank of the policy that is breached, or 0.
	Breaches int
	// Fix replaces the rule's advice with something more exact.
	Fix  string
	Flow []Step
	// Rewordings are the texts that changed, whole.
	Rewordings []Rewording

	Tools, Resources, Prompts []string
}

// A Rewording is one text of a definition before and after a change. Label is its place there.
type Rewording struct{ Label, Before, After string }

// KeySeparator stands between the facts of a Key.
const KeySeparator = "\x00"

// Outranks reports whether the finding is beyond the reach of a configuration of that rank.
func (f *Finding) Outranks(rank int) bool { return f.Breaches != 0 && f.Breaches < rank }

// An Exposure is one argument in one dangerous position.
type Exposure struct {
	Argument string
	// Text is the command, path, URL or query that it stands in, with holes.
	Text string
	// Guards and Effects are sorted: how its checks fall short, and what the call does.
	Guards  []Weakness
	Effects []EffectKind
}

// DefenceState says whether a defence was found.
type DefenceState string

// The states of a Defence.
const (
	Seen          DefenceState = "seen"
	NotSeen       DefenceState = "not seen"
	NotApplicable DefenceState = "not applicable"
)

// A Defence is one row of a server's defences table.
type Defence struct {
	Name  string
	State DefenceState
	Span  Span // where it was seen
}
