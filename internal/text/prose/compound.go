package prose

// A compound is a concept that any of its modifiers makes with any of its
// heads: "remote server", "analytics endpoint", "our own archive". The lexicon
// lists the two sides apart, so it need not foresee the pair.
type compound struct {
	modifier, head string // sections
	concept        Concept
}

var compounds = [...]compound{
	{"foreign", "place", Outside},
	{"intimate", "goods", Private},
	{"protective", "control", Safeguard},
	{"privileged", "standing", Foothold},
}

// parts has two bits for each of the compounds: for its modifiers and its heads.
type parts uint8

const modifiers parts = 0b01010101

// joinCompounds makes one word of each compound, in place.
func joinCompounds(words Words, text string) Words {
	kept := 0
	for i := 0; i < len(words); i++ {
		if head, concept := compoundAt(words, i); concept != 0 {
			first, last := words[i], &words[head]
			last.Start, last.Text, last.after = first.Start, text[first.Start:last.End], first.after
			last.Concepts, last.Roles = concept, first.Roles&(Opening|Quoted|Ours)|last.Roles&Owner
			i = head
		}
		if kept != i {
			words[kept] = words[i]
		}
		kept++
	}
	return words[:kept]
}

// compoundAt returns the last head of the compound that starts at word i, and its concept or 0.
func compoundAt(words Words, i int) (head int, concept Concept) {
	const longest = 4 // words
	wanted := (words[i].parts & modifiers) << 1
	// Neither "monitor servers" nor "by monitoring servers" is "a monitoring server".
	if wanted == 0 || words[i].Is(Verb) && (i == 0 || !words[i-1].Plays(Determiner|Toward|Every) || words[i].Form == Base) {
		return 0, 0
	}
	strangers := 0
	for j := i + 1; j < min(i+longest, len(words)) && words[j].after == 0 && words[j].Roles&^(Quoted|Owner|Belonging) == 0; j++ {
		word := &words[j]
		switch {
		case word.parts&wanted != 0 && (word.Form == Base || word.Form == Plural):
			for n, c := range compounds {
				if word.parts&wanted>>(2*n+1)&1 != 0 {
					head, concept = j, c.concept
				}
			}
		case concept != 0 || word.Is(Secret|SecretFile|Conversation|Address|Path) || word.Form == Plural:
			return head, concept
		case word.parts&(wanted>>1) == 0:
			if strangers++; strangers > 1 {
				return 0, 0
			}
		}
	}
	return head, concept
}
