package locate

import (
	"strconv"
	"unicode/utf16"
)

// GitHub's line hash is a polynomial over the UTF-16 units from a line's start,
// without spaces and tabs. The count after the colon tells equal hashes apart.
const (
	hashWindow = 100
	hashBase   = 37
	endOfFile  = 0xffff
)

// LineHashes returns GitHub's primaryLocationLineHash for each of the lines.
func LineHashes(text string, lines []int) map[int]string {
	h := hasher{hashes: make(map[int]string, len(lines)), seen: map[uint64]int{}, atLineStart: true, power: 1}
	for range hashWindow {
		h.power *= hashBase
	}
	for _, line := range lines {
		h.hashes[line] = ""
	}
	h.missing = len(h.hashes)

	afterCR := false
	for _, r := range text {
		switch {
		case h.missing == 0:
			return h.hashes
		case r == ' ' || r == '\t' || r == '\n' && afterCR:
		case r == '\r':
			h.add('\n')
		case r > 0xffff:
			high, low := utf16.EncodeRune(r)
			h.add(high)
			h.add(low)
		default:
			h.add(r)
		}
		afterCR = r == '\r'
	}
	h.add(endOfFile)
	for range hashWindow {
		h.add(0)
	}
	return h.hashes
}

// A hasher rolls the window over a text, so that its cost is linear.
type hasher struct {
	// window is a ring; line is set on a unit that starts one.
	window [hashWindow]struct {
		unit rune
		line int
	}
	next        int
	sum, power  uint64
	line        int
	atLineStart bool

	seen    map[uint64]int
	hashes  map[int]string
	missing int
}

func (h *hasher) add(unit rune) {
	slot := &h.window[h.next]
	if slot.line != 0 {
		h.seen[h.sum]++
		if _, wanted := h.hashes[slot.line]; wanted {
			h.hashes[slot.line] = strconv.FormatUint(h.sum, 16) + ":" + strconv.Itoa(h.seen[h.sum])
			h.missing--
		}
	}
	h.sum = h.sum*hashBase + uint64(unit) - h.power*uint64(slot.unit)
	slot.unit, slot.line = unit, 0
	if h.atLineStart {
		h.line++
		slot.line = h.line
	}
	h.atLineStart = unit == '\n'
	h.next = (h.next + 1) % hashWindow
}
