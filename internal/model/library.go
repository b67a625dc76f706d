package model

// A LibraryRow is what a policy teaches about some calls of a library, in the form of rules/tables/calls.
type LibraryRow struct {
	Language string
	// Names have their braces expanded, and Attributes are "key=value".
	Names, Attributes []string
	// Text is the row as it is written, with single spaces.
	Text string
	Span Span
	// Rank is that of its policy, and Dir the folder of the tree that the policy governs.
	Rank int
	Dir  string
}
