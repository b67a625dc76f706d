package lang

import (
	"slices"

	"github.com/mcpaudit/mcpaudit/internal/model"
	"github.com/mcpaudit/mcpaudit/lang/eval"
	"github.com/mcpaudit/mcpaudit/lang/front/golang"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/gomod"
	"github.com/mcpaudit/mcpaudit/lang/front/golang/semantics"
	"github.com/mcpaudit/mcpaudit/lang/front/javascript"
	"github.com/mcpaudit/mcpaudit/lang/front/javascript/node"
	"github.com/mcpaudit/mcpaudit/lang/front/python"
	"github.com/mcpaudit/mcpaudit/lang/front/python/packaging"
	"github.com/mcpaudit/mcpaudit/lang/ir"
	"github.com/mcpaudit/mcpaudit/lang/project"
)

// A frontEnd is one language: how its projects are laid out, how its source is lowered, and what its values do.
type frontEnd struct {
	project.Language
	lower     func(*model.File) *ir.Module
	semantics eval.Language
}

// frontEnds is the one list of languages. Of two manifests in a folder, that of the earlier one names the package.
var frontEnds = []frontEnd{
	{node.Language, javascript.Lower, javascript.Language},
	{packaging.Language, python.Lower, python.Language},
	{gomod.Language, golang.Lower, semantics.Language},
}

// layouts and languages are the front ends as project and eval take them.
var layouts, languages = func() ([]project.Language, map[ir.Language]eval.Language) {
	var laidOut []project.Language
	evaluated := map[ir.Language]eval.Language{}
	for _, front := range frontEnds {
		laidOut, evaluated[front.Name] = append(laidOut, front.Language), front.semantics
	}
	return laidOut, evaluated
}()

func frontEndOf(language ir.Language) frontEnd {
	return frontEnds[slices.IndexFunc(frontEnds, func(front frontEnd) bool { return front.Name == language })]
}
