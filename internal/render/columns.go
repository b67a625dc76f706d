package render

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// The functions here measure and cut escaped text in terminal columns.

const ellipsis = "…"

func runeColumns(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

func columns(s string) int {
	n := 0
	for _, r := range s {
		n += runeColumns(r)
	}
	return n
}

// fitting returns the length in bytes of the longest start of s that fits.
func fitting(s string, room int) int {
	for i, r := range s {
		if room -= runeColumns(r); room < 0 {
			return i
		}
	}
	return len(s)
}

// clipEnd shortens s to room columns, keeping its start.
func clipEnd(s string, room int) string {
	if fitting(s, room) == len(s) {
		return s
	}
	return s[:fitting(s, room-1)] + ellipsis
}

// clipStart shortens s to room columns, keeping its end.
func clipStart(s string, room int) string {
	excess := columns(s) - room
	if excess <= 0 {
		return s
	}
	for i, r := range s {
		if excess < 0 {
			return ellipsis + s[i:]
		}
		excess -= runeColumns(r)
	}
	return ellipsis
}

// breakLine cuts one line of at most room columns from s: after a space if
// there is one in its second half, and always after at least one character.
func breakLine(s string, room int) (line, rest string) {
	end := fitting(s, max(room, 2))
	if end < len(s) {
		if space := strings.LastIndexByte(s[:end+1], ' '); space >= end/2 {
			return s[:space], s[space+1:]
		}
	}
	return s[:end], s[end:]
}

func wrap(s string, room int) []string {
	var lines []string
	for s != "" {
		var line string
		line, s = breakLine(s, room)
		lines = append(lines, line)
	}
	return lines
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func pad(s string, room int) string { return s + spaces(room-columns(s)) }

func centre(s string, room int) string { return pad(spaces((room-columns(s))/2)+s, room) }
