package ledger

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/guard"
	"github.com/mcpaudit/mcpaudit/lang/value"
)

// An exporter turns values into the model's Data.
type exporter struct {
	ledger *Ledger
	// nodes is how many more values it will look at.
	nodes     int
	redirects bool
	// body marks what a request sends, in which a recipient may lie deep.
	body bool
	// sink marks a value in a dangerous position, where the place of every argument matters.
	sink bool
	// placed counts the parts of texts whose surroundings were worked out.
	placed int
}

const exportDepth, exportNodes, maxFlows = 5, 120, 48

func (x *exporter) data(v *Value, depth int) model.Data {
	var d model.Data
	if v = v.Present(); v == nil {
		return d
	}
	x.ledger.witness.Charge(4)
	if x.nodes--; x.nodes < 0 || depth == 0 {
		d.Text = value.Any.Render()
		x.addFlows(&d, value.DeepTaints(v), "", "")
		return d
	}
	if v.Kind != value.Ref {
		d.Text = v.Render()
		x.textFlows(&d, v, "", "")
	}
	for _, choice := range v.Choices() {
		if choice.Kind == value.Literal && v.Kind == value.Union {
			d.Choices = append(d.Choices, *choice.Text)
		}
		x.addContents(&d, choice, depth-1)
	}
	return d
}

func (x *exporter) addContents(d *model.Data, v *Value, depth int) {
	if v.Name.Resolved() && d.Name == "" {
		d.Name = v.Name.Text
	}
	switch {
	case v.Kind == value.Ref && v.Obj.Kind <= value.List:
		x.addObject(d, v.Obj, depth)
	case v.Is(value.Class):
		for _, name := range x.ledger.witness.DeclaredFields(v) {
			d.Fields = append(d.Fields, model.Field{Name: name})
		}
	case v.IsLibrary() && v.Made != nil && v.Made.Call:
		// What it was made from is there to be looked at; its own taints say what flows.
		flows, levels := len(d.Flows), min(depth, 2)
		if x.body && value.IsJSON(v) {
			levels = depth
		}
		for _, arg := range v.Made.Args.List {
			x.addItem(d, arg, levels)
		}
		for _, keyword := range v.Made.Args.Keywords {
			x.addField(d, keyword.Name, keyword.Value, min(depth, 2))
		}
		d.Flows = d.Flows[:flows]
	}
	if v.Made != nil && v.Made.Fields != nil {
		x.addObject(d, v.Made.Fields, depth)
	}
}

func (x *exporter) addObject(d *model.Data, o *value.Object, depth int) {
	room := max(x.nodes, 0)
	d.Items, d.Fields = slices.Grow(d.Items, min(len(o.Items), room)), slices.Grow(d.Fields, min(len(o.Fields), room))
	for _, item := range o.Items {
		x.addItem(d, item, depth)
	}
	for _, field := range o.Fields {
		if field.V != nil && field.V.Kind < value.Link && !field.V.Is(value.Function) {
			x.addField(d, field.Name, field.V, depth)
		}
	}
	if o.Rest.V != nil {
		x.addItem(d, o.Rest.V, depth)
	}
	for _, base := range o.Bases {
		x.addFlows(d, base.Taints, "", "")
	}
}

func (x *exporter) addItem(d *model.Data, v *Value, depth int) {
	item := x.data(v, depth)
	if x.nodes >= 0 {
		d.Items = append(d.Items, item)
	}
	mergeFlows(d, item.Flows)
}

func (x *exporter) addField(d *model.Data, name string, v *Value, depth int) {
	field := x.data(v, depth)
	field.Optional = v != nil && v.Kind == value.Union && slices.Contains(v.Parts, value.Missing)
	if x.nodes >= 0 {
		d.Fields = append(d.Fields, model.Field{Name: name, Data: field})
	}
	mergeFlows(d, field.Flows)
}

func mergeFlows(d *model.Data, flows []model.Flow) {
	if len(d.Flows) == 0 {
		d.Flows = slices.Clip(flows)
		return
	}
	for i := range flows {
		addFlow(d, &flows[i])
	}
}

func hasRoom(d *model.Data, flow *model.Flow) bool {
	return len(d.Flows) < maxFlows || len(d.Flows) < 4*maxFlows && !flow.Indirect && flow.Origin.Kind == model.FromArgument
}

func addFlow(d *model.Data, flow *model.Flow) {
	if !hasRoom(d, flow) {
		return
	}
	for i := range d.Flows {
		if known := &d.Flows[i]; known.Origin == flow.Origin && known.Indirect == flow.Indirect && known.Safe == flow.Safe && known.Before == flow.Before {
			return
		}
	}
	d.Flows = append(d.Flows, *flow)
}

// textFlows adds the flows of a string, each with the text around it.
func (x *exporter) textFlows(d *model.Data, v *Value, before, after string) {
	const maxPlaced = 48
	switch {
	case len(v.Taints) == 0:
	case v.Kind == value.Concat && x.placed > maxPlaced && !x.sink:
		x.addFlows(d, v.Taints, model.HoleMark, model.HoleMark)
	case v.Kind == value.Union:
		for _, choice := range v.Parts {
			x.textFlows(d, choice, before, after)
		}
	case v.Kind == value.Concat:
		x.placed += len(v.Parts)
		starts := make([]int, len(v.Parts)+1)
		text := []byte(before)
		for i, part := range v.Parts {
			starts[i] = len(text)
			text = append(text, part.Render().Value...)
		}
		starts[len(v.Parts)] = len(text)
		x.ledger.witness.Charge(len(text) / 256)
		whole := string(text) + after
		for i, part := range v.Parts {
			x.textFlows(d, part, whole[:starts[i]], whole[starts[i+1]:])
		}
	default:
		x.addFlows(d, v.Taints, before, after)
	}
}

func (x *exporter) addFlows(d *model.Data, taints []*value.Taint, before, after string) {
	if d.Flows == nil && len(taints) > 0 {
		d.Flows = make([]model.Flow, 0, len(taints))
	}
	for _, t := range taints {
		origin := t.Source.Origin
		if t.Escape(); origin == nil {
			all, added := t.Source.Child("[]")
			if added {
				all.Origin = x.ledger.witness.AllArguments()
			}
			origin = all.Origin
		}
		flow := model.Flow{
			Origin: origin, Before: before, After: after,
			Indirect: t.Marks&value.Indirect != 0, Uncertain: t.Marks&value.Uncertain != 0,
			Partial: t.View >= value.Fragment,
			Encoded: t.Marks&value.Encoded != 0, Decoded: t.Marks&value.Decoded != 0,
		}
		switch {
		case t.Source.IsArgument() && !hasRoom(d, &flow):
			continue
		case t.Source.IsArgument():
			flow.Field = t.Source.Field()
			proved := *t
			proved.Assurance = t.And(x.ledger.witness.Facts().About(t.Source))
			flow.Safe, flow.Guards = guard.Judge(&proved, before, after, x.redirects)
			flow.Confined = guard.IsConfined(proved.Assurance)
			if t.Trail != nil && !flow.Indirect {
				flow.Steps = t.Trail.Trace()
			}
		case origin.Kind == model.FromEnvironment && origin.Name == "" && !flow.Indirect && x.ledger.environment == nil:
			x.ledger.environment = origin
		}
		addFlow(d, &flow)
	}
}

func (l *Ledger) export(v *Value) model.Data {
	x := exporter{ledger: l, nodes: exportNodes}
	return x.data(v, exportDepth)
}

func (l *Ledger) exportBody(v *Value) model.Data {
	const bodyDepth = 9
	x := exporter{ledger: l, nodes: exportNodes, body: true}
	return x.data(v, bodyDepth)
}

// ExportSink exports what reaches a sink, for a request that does or does not follow redirects.
func (l *Ledger) ExportSink(v *Value, redirects bool) model.Data {
	x := exporter{ledger: l, nodes: exportNodes, redirects: redirects, sink: true}
	return x.data(v, exportDepth)
}

// exportArgument exports a value, or takes it from the call that it was given to.
func (l *Ledger) exportArgument(r *Recording, v *Value) model.Data {
	if i := slices.Index(r.Site.Args.List, v); i >= 0 {
		return l.exportCall(r).Args[i]
	}
	if i := slices.IndexFunc(r.Site.Args.Keywords, func(keyword value.Keyword) bool { return keyword.Value == v }); i >= 0 {
		return l.exportCall(r).Keywords[i].Data
	}
	return l.export(v)
}

// Flows returns where the taints come from, with no text around them.
func (l *Ledger) Flows(taints []*value.Taint) []model.Flow {
	var d model.Data
	x := exporter{ledger: l}
	x.addFlows(&d, slices.DeleteFunc(slices.Clone(taints), func(t *value.Taint) bool { return t.Source.Origin == nil || value.IsEnvironment(t) }), "", "")
	return d.Flows
}

func (l *Ledger) exportCall(r *Recording) *model.Call {
	if r.call != nil {
		return r.call
	}
	site := r.Site
	call := new(l.witness.Here())
	call.Name, call.Span = site.Name.Text, site.Span
	if r.Row != nil {
		call.Tag = r.Row.Tag
	}
	x := exporter{ledger: l, nodes: exportNodes}
	call.Args = make([]model.Data, len(site.Args.List))
	for i, arg := range site.Args.List {
		call.Args[i] = x.data(arg, exportDepth)
	}
	for _, keyword := range site.Args.Keywords {
		call.Keywords = append(call.Keywords, model.Field{Name: keyword.Name, Data: x.data(keyword.Value, exportDepth)})
	}
	if site.Recv != nil && site.Recv.Kind != value.Ref {
		call.Receiver = x.data(site.Recv, 3)
	}
	r.call = call
	return call
}
