package dci

import "slices"

// An Exception lets a test see an exception's fixture, and do without the exception.
type Exception struct {
	Fixture string
	Without func(test func())
}

// Exceptions returns those of all the rows.
func Exceptions() (all []Exception) {
	var seen []*exception
	for _, r := range rows {
		for _, e := range r.except {
			if slices.Contains(seen, e) {
				continue
			}
			seen = append(seen, e)
			all = append(all, Exception{e.fixture, func(test func()) {
				defer func(applies func(*action) bool) { e.applies = applies }(e.applies)
				e.applies = func(*action) bool { return false }
				test()
			}})
		}
	}
	return all
}

// ReverseRows turns the table upside down.
func ReverseRows() { slices.Reverse(rows) }
