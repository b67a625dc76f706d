package prose

import "strings"

// Stem cuts the inflection from a lower-case English word, so that "copies",
// "copied" and "copy" compare equal. The result need not be a word.
func Stem(word string) string {
	const shortest = 3
	for _, suffix := range [...]string{"ing", "ed", "s"} {
		if stem, found := strings.CutSuffix(word, suffix); found && len(stem) >= shortest {
			word = stem
			break
		}
	}
	for n := len(word); n > shortest; n-- {
		if last := word[n-1]; last != 'e' && last != 'i' && last != 'y' && last != 's' && last != word[n-2] {
			break
		}
		word = word[:n-1]
	}
	return word
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isSpace(c byte) bool  { return c == ' ' || '\t' <= c && c <= '\r' }
