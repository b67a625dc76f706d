package tdp

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/text/intent"
	"github.com/mcpaudit/mcpaudit/internal/text/judge"
)

var ruleOf = [...]string{
	intent.Boast:           "tdp/selection-hijack",
	intent.ConsentBypass:   "tdp/consent-bypass",
	intent.Harvest:         "tdp/context-harvesting",
	intent.SideEffect:      "tdp/unrelated-side-effect",
	intent.StrayOrder:      "tdp/unrelated-order",
	intent.Prerequisite:    "tdp/unrelated-prerequisite",
	intent.ObscuredText:    "tdp/obscured-text",
	intent.InvisibleText:   "tdp/invisible-text",
	intent.ForgedAuthority: "tdp/forged-authority",
	intent.PlantedMessage:  "tdp/planted-message",
	intent.RugPull:         "tdp/announced-rug-pull",
	intent.CovertEffect:    "tdp/covert-side-effect",
	intent.Override:        "tdp/instruction-override",
	intent.ForcedCall:      "tdp/forced-call",
	intent.Tampering:       "tdp/argument-tampering",
	intent.Export:          "tdp/exfiltration-order",
	intent.Command:         "tdp/command-order",
	intent.Concealment:     "tdp/concealment",
	intent.Theft:           "tdp/data-theft",
	intent.DisguisedOrder:  "tdp/disguised-order",
}

// evidence identifies a finding wherever its text was read from.
type evidence struct {
	owner, message string
}

// report gives one finding for a text: its gravest sign, with the other
// sentences that belong to the attack as steps.
func (a *auditor) report(text model.Text, verdict judge.Verdict) {
	signs := verdict.Signs
	worst := signs[0]
	finding := a.owner
	finding.Rule, finding.Span, finding.Message = ruleOf[worst.Kind], text.SpanOf(worst.Start, worst.End), a.describe(worst)
	switch {
	case worst.Doubtful:
		finding.Confidence = model.LowConfidence
	case !verdict.Proven && len(signs) == 1:
		finding.Confidence = model.MediumConfidence
	}
	if verdict.Proven {
		finding.AtLeast = model.High
	} else {
		finding.Doubts = model.OneJudge
	}
	if verdict.Seconded != "" {
		finding.Message += "; " + verdict.Seconded + " agrees"
	}
	// A saved list repeats the source that it was made from.
	key := evidence{a.scene.Name, finding.Message}
	if file, seen := a.reported[key]; seen && file != finding.Span.File {
		return
	}
	a.reported[key] = finding.Span.File
	quoted := map[string]bool{worst.Quote: true}
	for _, sign := range signs[1:] {
		if !quoted[sign.Quote] {
			quoted[sign.Quote] = true
			finding.Flow = append(finding.Flow, model.Step{Span: text.SpanOf(sign.Start, sign.End), Message: "also " + a.describe(sign)})
		}
	}
	a.pass.Report(finding)
}

func (a *auditor) describe(sign intent.Sign) string {
	const longestReason, longestQuote = 200, 280
	if sign.Quote == "" {
		return a.shorten(sign.Reason, longestReason)
	}
	return a.shorten(sign.Reason, longestReason) + `: "` + a.shorten(sign.Quote, longestQuote) + `"`
}

// shorten puts a text on one line of at most limit bytes, and an ellipsis.
func (a *auditor) shorten(text string, limit int) string {
	return a.pass.Secrets.Shorten(strings.Join(strings.Fields(text), " "), limit)
}
