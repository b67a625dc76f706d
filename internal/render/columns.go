package render

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// The functions here measure and cut escaped text in terminal columns.

const ellipsis = "…"

func columns(s string) int { return displaywidth.String(s) }

// fitting returns the length in bytes of the longest start of s that fits.
func fitting(s string, room int) (end int) {
	for clusters := displaywidth.StringGraphemes(s); clusters.Next(); end += len(clusters.Value()) {
		if room -= clusters.Width(); room < 0 {
			break
		}
	}
	return end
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
	for clusters := displaywidth.StringGraphemes(s); excess >= 0 && clusters.Next(); excess -= clusters.Width() {
		s = s[len(clusters.Value()):]
	}
	return ellipsis + s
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
