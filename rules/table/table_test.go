package table

import (
	"slices"
	"testing"
)

func TestExpand(t *testing.T) {
	for word, want := range map[string][]string{
		"plain":      {"plain"},
		"a{b,c}{,d}": {"ab", "abd", "ac", "acd"},
		"open{ended": {"open{ended"},
	} {
		if got := Expand(word); !slices.Equal(got, want) {
			t.Errorf("Expand(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestSetMatchesWholeWordsAndPairs(t *testing.T) {
	set := Set{"token": true, "api_key": true}
	if !set.HasAny([]string{"my", "api", "key", "file"}) || set.HasAny([]string{"max", "tokens"}) {
		t.Error("HasAny must match a pair of words, and no part of a word")
	}
	if !set.Ends([]string{"my", "api", "key"}) || set.Ends([]string{"token", "count"}) {
		t.Error("Ends must look only at the last words")
	}
}
