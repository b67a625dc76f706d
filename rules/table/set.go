package table

// A Set is the words of one section.
type Set map[string]bool

// Sets returns the words of each section, with braces expanded.
func Sets(name string) map[string]Set {
	sets := map[string]Set{}
	for section, words := range Sections(name) {
		set := make(Set, len(words))
		for _, word := range words {
			set[word] = true
		}
		sets[section] = set
	}
	return sets
}

// HasAny reports whether one of the words is in the set, or two that follow
// each other are, joined by "_".
func (s Set) HasAny(words []string) bool {
	for i, word := range words {
		if s[word] || i > 0 && s[words[i-1]+"_"+word] {
			return true
		}
	}
	return false
}

// Ends reports whether the last word is in the set, or the last two are, joined by "_".
func (s Set) Ends(words []string) bool {
	n := len(words)
	return n > 0 && s[words[n-1]] || n > 1 && s[words[n-2]+"_"+words[n-1]]
}
