package decide

import (
	"strings"

	"github.com/mcpaudit/mcpaudit/internal/model"
)

// doubtWords complete "not proven:".
var doubtWords = [...]struct {
	doubt model.Doubts
	words string
}{
	{model.UnknownStep, "the value passes through a function that was not read"},
	{model.UnknownGuard, "a function that was not read gets the value first, and may refuse it"},
	{model.UnknownSink, "what the receiving function does with the text is not known"},
	{model.GuardOnSomePaths, "the path that skips the check may never be taken"},
	{model.KeptValue, "the value comes through the server's state, where it may have been checked"},
	{model.OnlyOnWindows, "a shell reads it only on Windows"},
	{model.MixedValues, "several values meet here, and this one may never take this path"},
	{model.UnknownWords, "the tool that this code answers for was not found, and may offer it openly"},
	{model.UnknownText, "a part of the query is computed, and may hold the filter"},
	{model.NoCallers, "the server is not seen to have more than one user"},
	{model.StatedOpenly, "the description announces it, and what is lost at the service is not known"},
	{model.MayBeMarker, "the file has a fixed name, and may only mark the state of the work"},
	{model.FilteredValue, "the names are tested first, which may leave the secrets out"},
	{model.RecipientMayOwn, "only a part of the file is sent, and it may be this service's own key"},
	{model.UnloadedFile, "the server does not load this file, and the value has no provider's prefix"},
	{model.MayBePublic, "keys of this kind are often restricted and public by design"},
	{model.TestData, "the file is test data that the server does not load"},
	{model.OpenElsewhere, "only files with a fixed extension are read, and another tool already opens any path"},
	{model.GatewayMaySet, "a gateway in front of the server may set the header"},
	{model.OneJudge, "the trained readers do not confirm it"},
}

// grade sets a finding's severity. This is the one place where a finding on code
// becomes high or critical: it has its rule's severity only with no doubt left.
// Otherwise it asks for a review, and says what is unsure.
func (f *Finding) grade(rule model.Severity) {
	f.Severity = max(rule, f.AtLeast)
	if f.Severity < model.High || f.Doubts == 0 {
		return
	}
	var unsure []string
	for _, known := range doubtWords {
		if f.Doubts&known.doubt != 0 {
			unsure = append(unsure, known.words)
		}
	}
	f.Severity, f.Confidence = model.Medium, max(f.Confidence, model.MediumConfidence)
	f.Message += " (not proven: " + strings.Join(unsure, "; ") + ")"
}

// isSurer reports whether the evidence of one finding is better than that of another.
func isSurer(a, b *model.Finding) bool {
	if proven := a.Doubts == 0; proven != (b.Doubts == 0) {
		return proven
	}
	return a.Confidence < b.Confidence
}
