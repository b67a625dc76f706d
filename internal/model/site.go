package model

// A Site is a sensitive call in the source that ships, whether or not anything reaches it.
type Site struct {
	Span Span
	// Name is that of the library's function, or of a method of an unknown receiver.
	Name  string
	Grade Grade
	// Unindexed marks one that evaluation met and the index did not foresee.
	// It counts like any other, and shows that the index lacks a mechanism.
	Unindexed bool
}

// A Grade says what accounts for a site.
type Grade uint8

// The grades.
const (
	Attributed   Grade = iota // a handler reaches it
	AtStartup                 // importing, starting, installing or a hook of the protocol does
	Unreferenced              // nothing names its function
	Unexplained               // something can call it, and no way in was shown to
)
