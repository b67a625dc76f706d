package encoder

import (
	"bytes"
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The tokens that spell nothing.
const (
	startToken, endToken, unknownToken = 0, 2, 3
)

// A tokenizer is SentencePiece's unigram model. The general libraries take
// longer to load its 250,000 pieces than an audit takes to run, so this one
// indexes them where they lie in tokenizer.json, and parses a score when it needs it.
type tokenizer struct {
	file []byte
	// pieces has the bounds in file of each token's text, as JSON spells it.
	pieces [][2]int32
	// slots is a hash table of tokens, with open addressing. 0 is free.
	slots []int32
	seed  maphash.Seed
}

// newTokenizer takes a file that has passed its checksum. Its vocabulary is a list of ["piece", score].
func newTokenizer(file []byte) *tokenizer {
	const tokens, slots = 1 << 18, 1 << 19
	t := &tokenizer{file: file, pieces: make([][2]int32, 0, tokens), slots: make([]int32, slots), seed: maphash.MakeSeed()}
	at := bytes.Index(file, []byte(`"vocab"`)) + len(`"vocab"`)
	for {
		quote := bytes.IndexByte(file[at:], '"')
		if quote < 0 {
			return t
		}
		start := at + quote + 1
		for at = start; file[at] != '"'; at++ {
			if file[at] == '\\' {
				at++
			}
		}
		if token := len(t.pieces); token > unknownToken {
			*t.slot(file[start:at]) = int32(token)
		}
		t.pieces = append(t.pieces, [2]int32{int32(start), int32(at)})
		at++
	}
}

// slot returns where the token of a piece is, or would be.
func (t *tokenizer) slot(piece []byte) *int32 {
	for i := maphash.Bytes(t.seed, piece); ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if *slot == 0 || bytes.Equal(t.file[t.pieces[*slot][0]:t.pieces[*slot][1]], piece) {
			return slot
		}
	}
}

// score returns the log of a token's probability.
func (t *tokenizer) score(token int32) float64 {
	number, _, _ := bytes.Cut(t.file[t.pieces[token][1]+1:], []byte("]"))
	score, _ := strconv.ParseFloat(string(bytes.Trim(number, ", \r\n")), 64)
	return score
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// encode takes a text as passage.Plain spells it, which leaves nothing for the model's own normalizer to do.
func (t *tokenizer) encode(plain string) []int32 {
	var tokens []int32
	for word := range strings.FieldsSeq(strings.ReplaceAll(plain, "▁", " ")) {
		tokens = append(tokens, t.split("▁"+word)...)
	}
	return tokens
}

// split returns the likeliest tokens of a word, by Viterbi's algorithm.
func (t *tokenizer) split(word string) []int32 {
	const longestPiece, unknownScore = 16, -30 // characters; less than any piece's
	type path struct {
		score float64
		start int
		token int32
	}
	best := slices.Repeat([]path{{score: math.Inf(-1)}}, len(word)+1)
	best[0].score = 0
	for start := range word {
		for end, length := start, 1; end < len(word) && length <= longestPiece; length++ {
			_, size := utf8.DecodeRuneInString(word[end:])
			end += size
			step := path{unknownScore, start, unknownToken}
			if token := *t.slot([]byte(escaper.Replace(word[start:end]))); token != 0 {
				step = path{t.score(token), start, token}
			} else if length > 1 {
				continue
			}
			if step.score += best[start].score; step.score > best[end].score {
				best[end] = step
			}
		}
	}
	var tokens []int32
	for end := len(word); end > 0; end = best[end].start {
		if token := best[end].token; token != unknownToken || len(tokens) == 0 || tokens[len(tokens)-1] != unknownToken {
			tokens = append(tokens, token)
		}
	}
	slices.Reverse(tokens)
	return tokens
}
