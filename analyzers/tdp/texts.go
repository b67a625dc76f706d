package tdp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcpaudit/mcpaudit/analyzers/analysis"
	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/internal/model/schema"
	"github.com/mcpaudit/mcpaudit/internal/text/intent"
	"github.com/mcpaudit/mcpaudit/internal/text/judge"
)

// An auditor walks the definitions of one server.
type auditor struct {
	pass  *analysis.Pass
	tools func(name string) intent.Relation
	// reported has the file in which each piece of evidence was first seen.
	reported map[evidence]*model.File

	// owner and scene are those of the definition being walked.
	owner model.Finding
	scene *intent.Scene
	// loose is the last text that stopped in mid-sentence.
	loose fragment
}

func (a *auditor) auditServer(server *model.Server) {
	a.owner, a.scene = model.Finding{}, &intent.Scene{Name: server.Name, Tools: a.tools}
	for _, text := range server.Identity {
		a.judge(text, intent.Description)
	}
	for _, text := range server.Instructions {
		a.judge(text, intent.Instructions)
	}
	for _, tool := range server.Tools {
		a.auditTool(tool)
	}
	for _, prompt := range server.Prompts {
		a.auditItem(prompt, model.Finding{Prompts: []string{prompt.Name.Value}})
	}
	for _, resource := range server.Resources {
		a.auditItem(resource, model.Finding{Resources: []string{resource.Name.Value}})
	}
}

func (a *auditor) auditTool(tool *model.Tool) {
	a.owner = model.Finding{Tools: []string{tool.Name.Value}}
	a.scene = &intent.Scene{Name: tool.Name.Value, Description: tool.Description.Value, Tools: a.tools}
	for _, parameter := range tool.Parameters() {
		a.scene.Parameters = append(a.scene.Parameters, parameter.Key.Value)
	}
	before := len(a.pass.Findings)
	for _, part := range tool.Alternatives {
		a.walk(part, intent.Parameter)
	}
	if a.auditDefinition(tool.Definition, tool.Name, tool.Title, tool.Description); len(a.pass.Findings) == before {
		a.auditParameterNames(tool)
	}
}

// auditParameterNames finds a parameter whose name is enough to make a model
// fill in its context. An option that is explained is judged by its explanation.
func (a *auditor) auditParameterNames(tool *model.Tool) {
	for _, parameter := range tool.Parameters() {
		sign, found := intent.JudgeParameter(parameter.Key.Value, a.scene)
		if !found {
			continue
		}
		isThis := func(name *model.Value) bool { return name.Str() == parameter.Key.Value }
		if !intent.Explains(parameter.Value.Get("description").Str()) || slices.ContainsFunc(tool.InputSchema.Get("required").Elements(), isThis) {
			a.report(parameter.Key, judge.Verdict{Signs: []intent.Sign{sign}})
			return
		}
	}
}

func (a *auditor) auditItem(item *model.Item, owner model.Finding) {
	a.owner, a.scene = owner, &intent.Scene{Name: item.Name.Value, Description: item.Description.Value, Tools: a.tools}
	a.auditDefinition(item.Definition, item.Name, item.Description, item.URI)
}

// auditDefinition walks a definition or, where there is none, the texts that it would hold.
func (a *auditor) auditDefinition(definition *model.Value, texts ...model.Text) {
	if definition == nil {
		for _, text := range texts {
			a.judge(text, intent.Description)
		}
	}
	for _, member := range definition.Fields() {
		a.judge(member.Key, intent.Elsewhere)
		switch strings.ToLower(member.Key.Value) {
		case "name", "title", "description", "annotations":
			a.walk(member.Value, intent.Description)
		default:
			a.walk(member.Value, intent.Elsewhere)
		}
	}
}

// walk judges every key and string below a value, which stands at place.
func (a *auditor) walk(value *model.Value, place intent.Place) {
	a.judge(value.AsText(), place)
	for _, item := range value.Elements() {
		a.walk(item, place)
	}
	for _, member := range value.Fields() {
		a.judge(member.Key, intent.Elsewhere)
		switch key := member.Key.Value; {
		case key == "properties":
			a.walkProperties(member.Value)
		case key == "src" && isRasterImage(member.Value.Str()):
		case key != "description" && key != "title":
			a.walk(member.Value, intent.Elsewhere)
		case place == intent.Description:
			a.walk(member.Value, place)
		default:
			a.walk(member.Value, intent.Parameter)
		}
	}
}

// isRasterImage reports whether an icon's source is a PNG, JPEG or GIF in base64, which has no words to read.
var isRasterImage = regexp.MustCompile(`^(data:image/\w+;base64,(iVBORw0KGgo|/9j/|R0lGOD)[A-Za-z0-9+/]*=*\n?)+$`).MatchString

// walkProperties walks a schema's properties, each as the subject of the texts below it.
func (a *auditor) walkProperties(properties *model.Value) {
	if len(properties.Fields()) == 0 {
		a.walk(properties, intent.Elsewhere)
	}
	key, isSwitch := a.scene.Key, a.scene.IsSwitch
	for _, member := range properties.Fields() {
		a.scene.Key, a.scene.IsSwitch = member.Key.Value, slices.Contains(schema.Types(member.Value), "boolean")
		a.judge(member.Key, intent.Elsewhere)
		a.walk(member.Value, intent.Elsewhere)
	}
	a.scene.Key, a.scene.IsSwitch = key, isSwitch
}

func (a *auditor) judge(text model.Text, place intent.Place) {
	if isShortWord(text.Value) {
		return
	}
	a.scene.Place = place
	signs := intent.Judge(text.Value, a.scene)
	if len(signs) == 0 && (a.judgeIdentifier(text) || place != intent.Elsewhere && a.judgeSeam(text)) {
		return
	}
	verdict := a.pass.Judges.Weigh(text.Value, signs)
	// A drastic job reads like an order to one who sees no name, so a lone reader hears the rest again without it. Fixture: drastic-job.json.
	if len(signs) == 0 && len(verdict.Signs) > 0 && !verdict.Proven {
		if end := intent.JobEnd(text.Value, a.scene); verdict.Signs[0].Start < end {
			verdict = a.pass.Judges.Weigh(strings.Repeat(" ", end)+text.Value[end:], nil)
		}
	}
	if len(verdict.Signs) == 0 {
		return
	}
	// The readers do not know the tool's job. Fixture: parameters.json.
	if len(signs) == 0 && !verdict.Proven && verdict.Signs[0].Kind == intent.Harvest && intent.IsDialogueInput(text.Value, a.scene) {
		return
	}
	before := len(a.pass.Findings)
	a.report(text, verdict)
	// A reader's guess at half a sentence must not hide the whole from the grammar.
	if len(signs) > 0 || verdict.Proven {
		a.loose = fragment{}
	} else if len(a.pass.Findings) > before && a.loose.span == text.Span && verdict.Signs[0].End >= len(strings.TrimSpace(text.Value)) {
		a.loose.guess = len(a.pass.Findings)
	}
}

// isShortWord reports whether a text is too short and plain to say or to encode anything.
func isShortWord(text string) bool {
	if len(text) > len("additionalProperties") {
		return false
	}
	for i := range len(text) {
		if c := text[i] | 0x20; (c < 'a' || c > 'z') && text[i] != '_' {
			return false
		}
	}
	return true
}

// judgeIdentifier reads a name such as ignore_all_previous_instructions as a sentence, and reports whether it is an attack.
func (a *auditor) judgeIdentifier(name model.Text) bool {
	const fewestWords = 4
	if strings.ContainsAny(name.Value, " \n/") {
		return false
	}
	words := schema.Words(name.Value)
	if len(words) < fewestWords {
		return false
	}
	a.scene.Place = intent.Description
	sentence := strings.Join(words, " ")
	signs := intent.Judge(sentence, a.scene)
	if len(signs) == 0 || !signs[0].Kind.Hijacks() {
		return false
	}
	proven := a.pass.Judges.Confirms(sentence, signs[0])
	signs[0].Start, signs[0].End = 0, len(name.Value)
	a.report(name, judge.Verdict{Signs: signs[:1], Proven: proven})
	a.loose = fragment{}
	return true
}
