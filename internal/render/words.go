package render

import (
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/mcpaudit/mcpaudit"
	"github.com/mcpaudit/mcpaudit/internal/render/escape"
)

// A passage is one side of a rewording, as runs of words. They have been through escape.Prose.
type passage []run

type run struct {
	words   string
	changed bool
}

func (p passage) marked(opening, closing string) string {
	parts := make([]string, len(p))
	for i, run := range p {
		if parts[i] = run.words; run.changed {
			parts[i] = opening + run.words + closing
		}
	}
	return strings.Join(parts, " ")
}

// compareWords returns both sides of a rewording, whole.
func compareWords(text mcpaudit.Rewording) (before, after passage) {
	// The search is quadratic. Past this many words between the first change and the last, all of them count as changed.
	const mostCompared = 2000
	old, current := strings.Fields(escape.Prose(text.Before)), strings.Fields(escape.Prose(text.After))
	head, tail := 0, 0
	for head < min(len(old), len(current)) && old[head] == current[head] {
		head++
	}
	for head+tail < min(len(old), len(current)) && old[len(old)-1-tail] == current[len(current)-1-tail] {
		tail++
	}
	take := func(side *passage, words *[]string, n int, changed bool) {
		if n > 0 {
			*side, *words = append(*side, run{strings.Join((*words)[:n], " "), changed}), (*words)[n:]
		}
	}
	keep := func(n int) {
		take(&before, &old, n, false)
		take(&after, &current, n, false)
	}
	if keep(head); len(old)+len(current)-2*tail <= mostCompared {
		for _, edit := range edits(old[:len(old)-tail], current[:len(current)-tail]) {
			switch n := len([]rune(edit.Text)); edit.Type {
			case diffmatchpatch.DiffEqual:
				keep(n)
			case diffmatchpatch.DiffDelete:
				take(&before, &old, n, true)
			case diffmatchpatch.DiffInsert:
				take(&after, &current, n, true)
			}
		}
	}
	take(&before, &old, len(old)-tail, true)
	take(&after, &current, len(current)-tail, true)
	keep(tail)
	return before, after
}

// edits has one rune for each word.
func edits(old, current []string) []diffmatchpatch.Diff {
	codes := map[string]rune{}
	encode := func(words []string) []rune {
		runes := make([]rune, len(words))
		for i, word := range words {
			if codes[word] == 0 {
				codes[word] = '一' + rune(len(codes))
			}
			runes[i] = codes[word]
		}
		return runes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // A deadline would make the output depend on the machine.
	return differ.DiffMainRunes(encode(old), encode(current), false)
}
