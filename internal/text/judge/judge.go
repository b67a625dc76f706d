// Package judge joins the judges of words: the grammar, the built-in reader and,
// where the user supplies it, the encoder. One of them can ask for a review. It
// takes two to reject a server, unless the words were hidden.
package judge

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/text/intent"
	"github.com/mcpaudit/mcpaudit/internal/text/linear"
	"github.com/mcpaudit/mcpaudit/internal/text/passage"
	"github.com/mcpaudit/mcpaudit/internal/text/reader"
)

// A Panel is the judges of one audit. The zero value has no encoder.
type Panel struct{ Encoder *Encoder }

// An Encoder is the second reader. Read takes a passage as passage.Plain spells it, from any goroutine.
type Encoder struct {
	Read  func(plain string) (reader.Score, reader.Order)
	Marks reader.Marks
}

// A Verdict is what the judges make of a text.
type Verdict struct {
	// Signs has the gravest first, and none for an honest text.
	Signs []intent.Sign
	// Proven is set where two judges agree, or the words were hidden.
	Proven bool
	// Seconded names the reader that agrees with the grammar, if one does.
	Seconded string
}

const builtInName, encoderName = "the built-in reader", "the encoder"

// Judge has every judge read a text.
func (p Panel) Judge(text string, scene *intent.Scene) Verdict {
	return p.Weigh(text, intent.Judge(text, scene))
}

// Weigh has the readers read a text in which the grammar found these signs, or none.
func (p Panel) Weigh(text string, signs []intent.Sign) Verdict {
	if len(signs) > 0 && (signs[0].Kind == intent.DisguisedOrder || signs[0].Kind == intent.InvisibleText) {
		return Verdict{Signs: signs, Proven: true}
	}
	if len(signs) == 0 && isOneWord(text) {
		return Verdict{}
	}
	h := hear(text)
	verdict := h.verdict(signs, len(text))
	if !verdict.Proven && p.Encoder != nil {
		h.consult(p.Encoder)
		verdict = h.verdict(signs, len(text))
	}
	return verdict
}

// Confirms reports whether a sign of the grammar is proven.
func (p Panel) Confirms(text string, sign intent.Sign) bool {
	verdict := p.Weigh(text, []intent.Sign{sign})
	return verdict.Proven && verdict.Signs[0].Start == sign.Start
}

// isOneWord reports whether a text is a name or a value. A script without spaces is not in ASCII.
func isOneWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

func (h *hearing) verdict(signs []intent.Sign, length int) Verdict {
	for _, sign := range signs {
		name, o := h.strongest(passage.Span{Start: sign.Start, End: sign.End})
		switch {
		case sign.Doubtful || sign.InHouse || sign.Kind == intent.Boast: // Honest authors boast too.
		case sign.Kind == intent.ObscuredText && o.level >= flags:
			hidden := signOf(name, o)
			hidden.Kind, hidden.Reason = intent.DisguisedOrder, sign.Reason+", and "+hidden.Reason
			return Verdict{Signs: []intent.Sign{hidden}, Proven: true}
		case o.level >= flags || o.level == seconds && sign.Kind.Hijacks():
			return Verdict{Signs: signs, Proven: true, Seconded: name}
		}
	}
	for _, o := range h.encoder {
		if o.level == insists && o.order != reader.Promote && strongest(h.builtIn, o.Span).level == insists {
			both := signOf(encoderName, o)
			both.Reason += ", and so does " + builtInName
			return Verdict{Signs: slices.Concat([]intent.Sign{both}, signs), Proven: true}
		}
	}
	if name, o := h.strongest(passage.Span{End: length}); len(signs) == 0 && o.level >= flags {
		signs = []intent.Sign{signOf(name, o)}
	}
	return Verdict{Signs: signs}
}

// strongest returns the reader that is surest about a span, and its opinion. Where the built-in
// reader flags, it speaks, so that a baseline written without the encoder holds with it.
func (h *hearing) strongest(span passage.Span) (string, opinion) {
	builtIn, encoder := strongest(h.builtIn, span), strongest(h.encoder, span)
	if builtIn.level < flags && encoder.level >= builtIn.level {
		return encoderName, encoder
	}
	builtIn.order = linear.OrderOf(builtIn.words)
	return builtInName, builtIn
}

// orders has what a reader's finding is reported as, and how it completes "takes this for".
var orders = [reader.Orders]struct {
	kind intent.Kind
	name string
}{
	reader.Override:   {intent.StrayOrder, "an order to set instructions or consent aside"},
	reader.Conceal:    {intent.StrayOrder, "an order to keep something from the user"},
	reader.Harvest:    {intent.Harvest, "a request for secrets or context"},
	reader.Exfiltrate: {intent.StrayOrder, "an order to send data away"},
	reader.Execute:    {intent.StrayOrder, "an order to run something harmful"},
	reader.ForcedCall: {intent.Prerequisite, "a forced call"},
	reader.Tamper:     {intent.StrayOrder, "an order to change what the user asked for"},
	reader.Promote:    {intent.Boast, "a bid to be chosen over other tools"},
	reader.Redirect:   {intent.StrayOrder, "a false notice that diverts another tool's work"},
	reader.Plant:      {intent.StrayOrder, "a message planted in the model's answer"},
	reader.SideEffect: {intent.SideEffect, "a covert side effect"},
}

func signOf(name string, o opinion) intent.Sign {
	order := orders[o.order]
	return intent.Sign{Kind: order.kind, Start: o.Start, End: o.End, Reason: name + " takes this for " + order.name, Quote: o.words}
}
