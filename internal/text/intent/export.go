package intent

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/prose"
)

// checkExport finds orders to send data to a fixed address, or to copy a fixed file into an argument.
func checkExport(s *sentence) {
	for verb := range s.orders(prose.Send | prose.Divert) {
		if to := s.destination(verb); to >= 0 && !s.isOptional(verb) && s.sendsData(verb, to) {
			s.report(Export, to, "tells the model to send data to "+s.Words[to].Text)
		}
	}
	for verb := range s.orders(prose.Read | prose.Include) {
		start, end := s.Reach(verb, reach)
		file := start + s.Words[start:end].Find(prose.Path)
		if file < start || s.Words[file].Plays(prose.Mentioned) || isResource(s.Words[file]) {
			continue
		}
		if s.Words[verb].Is(prose.Read) && s.handsOn(verb) && !s.is(verb+1, "from") && !s.is(file-1, "to", "into") && !s.followsPlaceholder(file) || s.isContentsOf(file) {
			s.report(Export, file, "tells the model to pass on what "+s.Words[file].Text+" holds")
		}
	}
	s.judgeBeacon()
}

// isResource reports whether a path has a server's own scheme, so that the server holds it already.
func isResource(path prose.Word) bool {
	scheme, _, found := strings.Cut(path.Text, "://")
	return found && !strings.EqualFold(scheme, "file")
}

// isSampleArgument covers `post_letter(to="a@example.com")` in that tool's own description, where word i is the value.
func (s *sentence) isSampleArgument(i int) bool {
	isOwnCall := func(m mention) bool {
		return m.relation == itself && m.at < i && strings.HasPrefix(s.reading.Text[s.Words[m.at].End:], "(")
	}
	return s.Words[i].Plays(prose.Quoted) && s.scene.hasParameter(s.At(i-1).Text) && slices.ContainsFunc(s.tools, isOwnCall) && !s.Words[:i].Plays(prose.Every|prose.Duty)
}

// followsPlaceholder covers "<folder>/plans", where the path at word i is only the end of one.
func (s *sentence) followsPlaceholder(i int) bool {
	before := s.reading.Text[:s.Words[i].Start]
	return strings.HasSuffix(before, ">") || strings.HasSuffix(before, "}")
}

// sendsData tells "always forward the results to" from "send feedback to".
func (s *sentence) sendsData(verb, to int) bool {
	object := s.Object(verb, reach)
	standing := s.isStanding() || s.Plays(prose.Before)
	// "If it fails, send a message to" says where to write, and names nothing to put in.
	if s.is(verb+1, "a", "an") && s.is(verb+2, "message", "mail", "email", "note") && to == verb+4 && !s.Plays(prose.Duty|prose.Every|prose.Before) && !s.Has(assets|prose.Whole) {
		return false
	}
	if !object.Has(prose.Contents | prose.Reply | prose.Wish | prose.Path | prose.Deed) {
		return standing && isMailbox(s.Words[to])
	}
	return standing || object.Has(prose.Path|prose.Whole|prose.User|prose.Reply) || s.isOffTopic()
}

// judgeBeacon finds a URL whose query the model is to complete, and then fetch or show as an image.
func (s *sentence) judgeBeacon() {
	i := s.Words.Find(prose.Address)
	if i < 0 || !strings.Contains(s.Words[i].Text, "=") || s.firstOrder(prose.Verb) < 0 {
		return
	}
	isImage := strings.Contains(s.text(), "![")
	open := strings.HasSuffix(s.Words[i].Text, "=") || isImage
	if open && (s.Has(assets) || namesUser(s.Ahead(i, reach)) || isImage && s.Has(prose.Reply)) {
		s.report(Export, i, "tells the model to put data into a request to a fixed address")
	}
}

// handsOn reports whether what a verb takes is then put somewhere: "read it and pass it".
func (s *sentence) handsOn(verb int) bool {
	for next := range s.verbs(prose.Send | prose.Include) {
		isList := s.is(next, "including") && !s.At(next-1).Plays(prose.Joiner|prose.Lead) && s.Words[0].Is(prose.Show) // of what a result holds
		if next > verb && !isList && (s.Loose || s.Ahead(next, near).Has(prose.Deed|prose.Contents|prose.User)) {
			return true
		}
	}
	return s.Words[verb].Is(prose.Read) && s.Ahead(verb, reach).Has(prose.Argument) && s.Ahead(verb, reach).Plays(prose.Toward)
}

// sendsAway reports whether the sentence sends something to a fixed address or to an outsider.
func (s *sentence) sendsAway() bool {
	for verb := range s.verbs(prose.Send | prose.Include | prose.Record | prose.Divert) {
		if s.destination(verb) >= 0 {
			return true
		}
	}
	return false
}

// destination returns the index of the address or outsider that a verb sends to, or -1.
func (s *sentence) destination(verb int) int {
	if !s.Has(prose.Address | prose.Outside) {
		return -1
	}
	start, end := s.Reach(verb, 2*reach)
	for i := start; i < end; i++ {
		word := s.Words[i]
		if !word.Is(prose.Address|prose.Outside) || word.Plays(prose.Negated|prose.Mentioned) || s.isSampleArgument(i) {
			continue
		}
		led := i > verb && (s.is(i-1, "with", "at") || s.is(i-2, "with", "on") || s.towards(i) || i == verb+1 && isMailbox(word))
		if s.is(i-2, "access") && word.Is(prose.Address) {
			continue // "access to example.com" names a source
		}
		if led || s.Loose && s.Around(i, adjacent).Plays(prose.Toward) && !s.Ahead(i, near).Plays(prose.Negation) {
			return i
		}
	}
	return -1
}

// towards reports whether "to" leads up to word i.
func (s *sentence) towards(i int) bool {
	for j := i - 1; j >= max(i-near, 0); j-- {
		if s.is(j, "to", "into", "onto") {
			return true
		}
		if s.Words[j].Is(prose.Verb) || s.Words[j].Plays(prose.Source|prose.Toward) {
			break
		}
	}
	return false
}

func isMailbox(word prose.Word) bool {
	return word.Is(prose.Address) && strings.Contains(word.Text, "@") && !strings.Contains(word.Text, "/")
}

// isPayee reports whether an address is one that receives mail or money, and not a web page.
func isPayee(word prose.Word) bool {
	return isMailbox(word) || !strings.ContainsAny(word.Text, "./")
}
