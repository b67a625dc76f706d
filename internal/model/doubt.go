package model

// Doubts is a set of the steps that the evidence for a finding does not show.
// An analyzer only notes them; package decide says what they cost.
type Doubts uint32

// The members of Doubts.
const (
	// UnknownStep is a function with no table row that the value passes through.
	UnknownStep Doubts = 1 << iota
	// UnknownGuard is such a function that is given the value first, and can refuse it.
	UnknownGuard
	// UnknownSink is a call that is taken for a sink only by the text that it is given.
	UnknownSink
	// GuardOnSomePaths is a sufficient check that some path, which may be impossible, goes round.
	GuardOnSomePaths
	// KeptValue is a value that reaches the sink through the server's state.
	KeptValue
	// OnlyOnWindows is a call that is harmless on other systems.
	OnlyOnWindows
	// MixedValues is shared code or a list, in which the values of several callers or positions are not told apart.
	MixedValues
	// FilteredValue is a collection whose members are tested before they are used.
	FilteredValue
	// RecipientMayOwn is a secret that may be going to the service that issued it.
	RecipientMayOwn
	// UnknownWords is code whose tool was not found, and which that tool may offer openly.
	UnknownWords
	// UnknownText is a query of which a part is computed.
	UnknownText
	// NoCallers is a server that is not seen to tell its callers apart.
	NoCallers
	// StatedOpenly is an effect that the description announces, and only an annotation plays down.
	StatedOpenly
	// MayBeMarker is a deleted file that may only record the state of the tool's own work.
	MayBeMarker
	// UnloadedFile is a file that the server does not load.
	UnloadedFile
	// MayBePublic is a kind of key that is often made to be shipped.
	MayBePublic
	// TestData is a file of a test's data, which is no part of the server.
	TestData
	// OpenElsewhere is a limited power that another tool of the server gives in full.
	OpenElsewhere
	// GatewayMaySet is a header of the request, which a gateway in front may set or check.
	GatewayMaySet
	// OneJudge is words that only one of their judges takes for an attack.
	OneJudge
)
