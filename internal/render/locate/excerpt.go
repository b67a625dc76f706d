package locate

import (
	"strings"
	"unicode/utf8"
)

// The size of an excerpt. A line of a bundle can be megabytes long.
const (
	maxLines   = 6
	maxContext = 120 // bytes on each side of the marked part
	maxMarked  = 600 // bytes on each line
	ellipsis   = "…"
)

// A Line is one line of an excerpt, split around the marked part.
type Line struct {
	Number                int
	Before, Marked, After string
}

// Excerpt returns the first lines of the range [start, end). Every piece of
// text comes from show, which is given offsets so that it can hide a secret of
// which the piece holds only a part.
func (x *Index) Excerpt(start, end int, show func(start, end int) string) []Line {
	start = min(max(start, 0), len(x.text))
	end = min(max(end, start), len(x.text))
	line := Line{Number: x.Position(start).Line, Before: x.before(start, show)}
	var lines []Line
	for {
		stop, cut := x.lineEnd(start, maxMarked)
		switch {
		case end <= stop:
			line.Marked, line.After = show(start, end), x.after(end, show)
			return append(lines, line)
		case cut:
			line.Marked = show(start, stop) + ellipsis
			return append(lines, line)
		}
		line.Marked = show(start, stop)
		lines = append(lines, line)
		newline := strings.IndexByte(x.text[stop:], '\n')
		start = stop + newline + 1
		if newline < 0 || start >= end || len(lines) == maxLines {
			return lines
		}
		line = Line{Number: line.Number + 1}
	}
}

func (x *Index) before(offset int, show func(start, end int) string) string {
	from := max(offset-maxContext, 0)
	if newline := strings.LastIndexByte(x.text[from:offset], '\n'); newline >= 0 {
		return show(from+newline+1, offset)
	}
	if from == 0 {
		return show(0, offset)
	}
	for from < offset && !utf8.RuneStart(x.text[from]) {
		from++
	}
	return ellipsis + show(from, offset)
}

func (x *Index) after(offset int, show func(start, end int) string) string {
	stop, cut := x.lineEnd(offset, maxContext)
	if cut {
		return show(offset, stop) + ellipsis
	}
	return show(offset, stop)
}

// lineEnd returns where the text of offset's line ends, looking no further than
// limit bytes, and whether it stopped at the limit.
func (x *Index) lineEnd(offset, limit int) (stop int, cut bool) {
	stop = min(offset+limit, len(x.text))
	line, _, ended := strings.Cut(x.text[offset:stop], "\n")
	if ended || stop == len(x.text) {
		return offset + len(strings.TrimSuffix(line, "\r")), false
	}
	for stop > offset && !utf8.RuneStart(x.text[stop]) {
		stop--
	}
	return stop, true
}
