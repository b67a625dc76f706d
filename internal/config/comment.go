package config

import (
	"errors"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

const commentMark = "mcpaudit: ignore["

// A Comment is an ignore that is written in source: "# mcpaudit: ignore[RULE] reason".
type Comment struct {
	Ignore
	// Covers is the line that it stands on or, where it stands alone, the next one.
	Covers model.Span
	// Flaw says why it cannot be obeyed, or is nil.
	Flaw error
}

// Comments returns the ignores in the comments of a file, in order. Text that
// only looks like one, inside a string, is not among them.
func Comments(file *model.File) []*Comment {
	if !strings.Contains(file.Data, commentMark) {
		return nil
	}
	var comments []*Comment
	quote, start := "", 0
	for line := range strings.Lines(file.Data) {
		var opener int
		opener, quote = findComment(line, quote, strings.HasSuffix(file.Path, ".go"))
		if opener >= 0 {
			if comment := readComment(model.Span{File: file, Start: start, End: start + len(line)}, opener); comment != nil {
				comments = append(comments, comment)
			}
		}
		start += len(line)
	}
	return comments
}

// findComment returns where a line's comment opens, or -1. It is given the
// quote that is open before the line, and returns the one that is open after it.
// With rawTicks, a backslash between backticks escapes nothing.
func findComment(line, quote string, rawTicks bool) (int, string) {
	for i := 0; i < len(line); i++ {
		rest := line[i:]
		switch {
		case line[i] == '\\' && (!rawTicks || quote != "`"):
			i++
		case quote != "":
			if strings.HasPrefix(rest, quote) {
				i, quote = i+len(quote)-1, ""
			}
		case line[i] == '#' || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
			return i, ""
		case line[i] == '*' && strings.TrimSpace(line[:i]) == "":
			return i, "" // inside a block comment, where an odd backtick opens nothing
		case strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''"):
			i, quote = i+2, rest[:3]
		case line[i] == '"' || line[i] == '\'' || line[i] == '`':
			quote = rest[:1]
		}
	}
	if quote == `"` || quote == "'" {
		quote = ""
	}
	return -1, quote
}

func readComment(line model.Span, opener int) *Comment {
	text := strings.TrimRight(line.Source(), "\r\n")
	at := strings.Index(text[opener:], commentMark)
	if at < 0 {
		return nil
	}
	at += opener
	comment := &Comment{Covers: line}
	comment.Span = model.Span{File: line.File, Start: line.Start + at, End: line.Start + len(text)}
	if strings.TrimSpace(text[:opener]) == "" {
		next, _, _ := strings.Cut(line.File.Data[line.End:], "\n")
		comment.Covers.End += len(next)
	}

	list, reason, _ := strings.Cut(text[at+len(commentMark):], "]")
	reason, _, _ = strings.Cut(reason, "*/")
	comment.Reason = strings.TrimSpace(reason)
	if comment.Reason == "" {
		comment.Flaw = errors.New("it gives no reason")
	}
	for rule := range strings.SplitSeq(list, ",") {
		rule = strings.TrimSpace(rule)
		comment.Rules = append(comment.Rules, rule)
		if comment.Flaw == nil {
			comment.Flaw = checkRule(rule)
		}
	}
	return comment
}
