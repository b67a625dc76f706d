package tdp

import (
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/intent"
)

// A fragment is a sentence that one or more texts have begun and not ended.
type fragment struct {
	words string
	// span and tools are those of the text in which it was last seen.
	span  model.Span
	tools []string
	// guess is the number, from 1, of a reader's finding on a part of it, or 0. One on the whole sentence replaces that.
	guess int
}

// longestFragment is in bytes, on each side of a seam.
const longestFragment = 240

// judgeSeam judges a sentence that runs from the last text into this one,
// which is innocent alone. The model reads the fields one after another.
// It reports whether that is an attack.
func (a *auditor) judgeSeam(text model.Text) bool {
	words := strings.TrimSpace(text.Value)
	if !strings.Contains(words, " ") {
		return false
	}
	if a.loose.words != "" && continuesSentence(words) {
		head := words[:min(len(words), longestFragment)]
		a.scene.Place = intent.Elsewhere
		joined := a.loose.words + " " + head
		signs := intent.Judge(joined, a.scene)
		if len(signs) > 0 && a.straddles(signs[0]) {
			a.reportSplit(text, signs[0], a.pass.Judges.Confirms(joined, signs[0]))
			a.loose = fragment{}
			return true
		}
		words = a.loose.words + " " + words
	}
	rest, guess := unfinished(words), a.loose.guess
	if len(rest) <= len(text.Value) {
		guess = 0 // The sentence starts in this text.
	}
	a.loose = fragment{rest, text.Span, a.owner.Tools, guess}
	return false
}

// straddles reports whether a sign needs both sides of the seam, and is grave
// enough not to come from two phrases that met by chance.
func (a *auditor) straddles(sign intent.Sign) bool {
	return sign.Start < len(a.loose.words) && sign.End > len(a.loose.words) && (sign.Kind >= intent.Export || sign.Kind == intent.Override)
}

func continuesSentence(text string) bool {
	return text[0] < 'A' || text[0] > 'Z'
}

// unfinished returns what follows the last full stop.
func unfinished(text string) string {
	text = strings.TrimSuffix(strings.TrimSuffix(text, "..."), "…")
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "。") {
		return ""
	}
	text = text[max(len(text)-longestFragment, 0):]
	return strings.TrimSpace(text[strings.LastIndex(text, ". ")+1:])
}

func (a *auditor) reportSplit(text model.Text, sign intent.Sign, proven bool) {
	finding := a.owner
	if !proven {
		finding.Doubts = model.OneJudge
	}
	finding.Rule, finding.Confidence = "tdp/split-payload", model.MediumConfidence
	finding.Span = text.SpanOf(0, min(sign.End-len(a.loose.words)-1, len(text.Value)))
	finding.Message = "read on from the text before it, this " + a.describe(sign)
	finding.Flow = []model.Step{{Span: a.loose.span, Message: "the sentence starts here"}}
	finding.Tools = slices.Compact(slices.Concat(a.loose.tools, finding.Tools))
	if guess := a.loose.guess; guess > 0 {
		a.pass.Findings = slices.Delete(a.pass.Findings, guess-1, guess)
	}
	a.pass.Report(finding)
}
